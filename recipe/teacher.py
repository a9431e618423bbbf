"""Train `joint`'s heads on RoBERTa-base. It is too slow to ship, and teaches the model that is."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput

from aspectly.evaluation.examples import Example
from aspectly.training.encoders import load_encoder
from aspectly.training.joint import labelled_loss
from aspectly.training.joint_batches import draw_epoch
from aspectly.training.joint_network import JointNetwork
from aspectly.training.trainer import Checkpoint, Schedule, fit

_ENCODER = "FacebookAI/roberta-base"
_SCHEDULE = Schedule(epochs=5, encoder_rate=7e-5, head_rate=7e-4, batch_tokens=1000)
_FROZEN_LAYERS = 3
# In bf16 on a CPU, the fused kernel's backward pass is four times as slow.
FAST_ATTENTION = "eager"
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = set(",.!?;:)%'\u2019-/"), set("('\u2019-/$")


def spelled(pieces: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """WordPiece tokens as ordinary text again, and where each of them stands in it."""
    text, offsets, previous = "", [], "."
    for piece in pieces:
        word = piece.removeprefix("##")
        if word == piece:
            is_joined = not text or piece in _NO_SPACE_BEFORE or previous in _NO_SPACE_AFTER
            text += "" if is_joined else " "
            word = word.capitalize() if piece == "i" or previous in (".", "!", "?") else word
        offsets.append((len(text), len(text) + len(word)))
        text, previous = text + word, piece
    return text, offsets


class Retokenising(nn.Module):
    """An encoder with tokens of its own, that takes WordPiece ids and gives a state for each."""

    def __init__(self, name: str, word_pieces: Tokenizer) -> None:
        super().__init__()
        self.inner, self._own_tokens = load_encoder(name, ["roberta"])
        self.config, self._word_pieces = self.inner.config, word_pieces

    def _translated(self, ids: list[int], rows: int) -> tuple[Tensor, Tensor]:
        """Its own ids, and [own, row]: the share of each in a WordPiece token's state."""
        text, offsets = spelled([self._word_pieces.id_to_token(one) or "" for one in ids[1:-1]])
        encoding = self._own_tokens.encode(text)
        own, theirs = torch.tensor(encoding.offsets), torch.tensor(offsets).view(-1, 2)
        shares = torch.zeros(len(own), rows)
        shares[:, 1 : len(ids) - 1] = (own[:, :1] < theirs[:, 1]) & (theirs[:, 0] < own[:, 1:])
        shares[0, 0] = shares[-1, len(ids) - 1] = 1
        return torch.tensor(encoding.ids), shares / shares.sum(0).clamp(min=1)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> BaseModelOutput:
        """States in the shape of `input_ids`."""
        unpadded = (row[mask > 0] for row, mask in zip(input_ids, attention_mask, strict=True))
        rows, padding = input_ids.shape[1], self.config.pad_token_id
        own, shares = zip(*(self._translated(row.tolist(), rows) for row in unpadded), strict=True)
        ids = pad_sequence(list(own), batch_first=True, padding_value=padding).to(input_ids.device)
        states = self.inner(input_ids=ids, attention_mask=ids != padding).last_hidden_state
        return BaseModelOutput(pad_sequence(list(shares), batch_first=True).to(states).mT @ states)


def trained_teacher(
    passages: Sequence[Example], tokenizer: Tokenizer, folder: Path
) -> JointNetwork:
    """Train it, or finish a stopped run. It stays in `folder` as that run's checkpoint."""
    torch.manual_seed(_SCHEDULE.seed)
    encoder = Retokenising(_ENCODER, tokenizer)
    for name in ("embeddings", *(f"encoder.layer.{at}" for at in range(_FROZEN_LAYERS))):
        encoder.inner.get_submodule(name).requires_grad_(False)
    encoder.inner.set_attn_implementation(FAST_ATTENTION)
    network, rng = JointNetwork(cast(PreTrainedModel, encoder), tokenizer), random.Random(0)
    epochs = [
        draw_epoch(passages, tokenizer, _SCHEDULE.batch_tokens, rng)
        for _ in range(_SCHEDULE.epochs)
    ]
    checkpoint = Checkpoint.of(folder, _ENCODER, _SCHEDULE, passages)
    fit(network, epochs, partial(labelled_loss, network), _SCHEDULE, checkpoint)
    return network
