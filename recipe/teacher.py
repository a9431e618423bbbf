"""`joint`'s heads on MPNet. It is too slow to ship, and teaches the model that is."""

from operator import itemgetter

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import PreTrainedModel

from aspectly.models.statements import VECTOR_SIZE
from aspectly.training.encoders import load_encoder
from aspectly.training.joint_network import JointNetwork
from recipe.meanings import ENCODER

_FROZEN_LAYERS = 4


def new_teacher(tokenizer: Tokenizer) -> JointNetwork:
    """An untrained teacher that takes the ids of the student's `tokenizer`."""
    encoder, own = load_encoder(ENCODER, ["mpnet"])
    # The two have the same word pieces, in another order.
    ids = own.get_vocab() | {"[CLS]": own.token_to_id("<s>"), "[SEP]": own.token_to_id("</s>")}
    order = [ids[token] for token, _ in sorted(tokenizer.get_vocab().items(), key=itemgetter(1))]
    words = encoder.get_parameter("embeddings.word_embeddings.weight")[torch.tensor(order)]
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(words))
    encoder.config.vocab_size = len(order)
    encoder.get_submodule("encoder.relative_attention_bias").requires_grad_(False)
    return with_frozen_start(encoder, tokenizer)


def with_frozen_start(encoder: PreTrainedModel, tokenizer: Tokenizer) -> JointNetwork:
    """New heads on an encoder whose first layers do not train, which saves a third of the time."""
    for name in ("embeddings", *(f"encoder.layer.{at}" for at in range(_FROZEN_LAYERS))):
        encoder.get_submodule(name).requires_grad_(False)
    return JointNetwork(encoder, tokenizer)


@torch.no_grad()
def add_statement_head(teacher: JointNetwork, axes: Tensor) -> None:
    """Start it as the projection on `axes`, so that it begins with the encoder's own meanings."""
    reader = teacher.with_statements().statement_reader
    assert reader
    # relu(x) - relu(-x) is x.
    reader.inner.weight[: 2 * VECTOR_SIZE] = torch.cat([axes.T, -axes.T])
    reader.output.weight[-VECTOR_SIZE:] *= 0.1
    identity = torch.eye(VECTOR_SIZE)
    reader.output.weight[-VECTOR_SIZE:, : 2 * VECTOR_SIZE] = torch.cat([identity, -identity], 1)
