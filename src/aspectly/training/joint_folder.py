"""A trainable `joint` model: made from an encoder, read from a folder, written to one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from aspectly.disk.staging import staged
from aspectly.models.calibration import Calibration
from aspectly.models.decoding import Outputs, Thresholds
from aspectly.models.folder import CONFIG, GRAPH, TOKENIZER, damaged, write_config
from aspectly.models.joint import open_joint_folder
from aspectly.models.windows import cut_windows
from aspectly.text.sentences import PASSAGE_CHARACTERS
from aspectly.training.encoders import load_encoder
from aspectly.training.int8 import export_int8, load_dequantised, measure_ranges
from aspectly.training.joint_network import JointNetwork

# For a new network. A fine-tuned one keeps those of the model that it started from.
THRESHOLDS = Thresholds(pair=0.2, unnamed=0.35, mention=0.4)
_ENCODER_SETTINGS = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "hidden_act",
    "max_position_embeddings",
    "type_vocab_size",
    "layer_norm_eps",
)


def _sentiment(logits: Tensor) -> Tensor:
    return torch.cat([logits[..., :3].softmax(-1), logits[..., 3:].sigmoid()], -1)


def tag_probabilities(network: JointNetwork, ids: Tensor, logits: Tensor) -> Tensor:
    """`Outputs.tags` for a batch."""
    continues_word = network.continues_word[ids][..., None].float()
    return torch.cat([logits[..., :-1].softmax(-1), logits[..., -1:].sigmoid(), continues_word], -1)


class Predictor(nn.Module):
    """The network as it is shipped: passages of one length in, a batch of `Outputs` out."""

    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, ids: Tensor, asked: Tensor, columns: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Probabilities for the `asked` aspects and the network's own candidates."""
        scores = self.network(ids, None, columns, asked, None)
        outputs = [
            scores.aspects,
            scores.expressions,
            scores.aspect_logits.sigmoid(),
            scores.expression_log_probabilities.exp(),
            scores.links.sigmoid(),
            _sentiment(scores.aspect_sentiment),
            _sentiment(scores.pair_sentiment),
        ]
        if self.network.statement_reader:
            outputs += [tag_probabilities(self.network, ids, scores.tags), scores.vectors]
        return tuple(outputs)


@dataclass(frozen=True)
class TrainableJoint:
    """All that a `joint` folder holds, in a form that PyTorch can train."""

    network: JointNetwork
    tokenizer: Tokenizer
    thresholds: Thresholds
    origin: str
    calibration: Calibration = field(default_factory=dict)
    languages: tuple[str, ...] = ("en",)

    @classmethod
    def from_encoder(cls, name: str) -> "TrainableJoint":
        """New heads on a BERT-type encoder from the Hugging Face Hub or a folder."""
        encoder, tokenizer = load_encoder(name, ["bert"])
        return cls(JointNetwork(encoder, tokenizer), tokenizer, THRESHOLDS, name)

    @classmethod
    def from_folder(cls, path: Path | None) -> "TrainableJoint":
        """A trained model, by default the shipped one, with its int8 weights dequantised."""
        folder, thresholds = open_joint_folder(path)
        tokenizer = folder.tokenizer()
        try:
            encoder = BertModel(BertConfig(**folder.config["encoder"]), add_pooling_layer=False)
            network = JointNetwork(encoder, tokenizer)
            if folder.config.get("statements"):
                network.with_statements()
            load_dequantised(Predictor(network), folder.graph)
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(folder.path, f"{CONFIG} does not describe the weights") from error
        calibration = folder.config.get("calibration", {})
        origin, languages = f"sha256:{folder.checksum}", folder.config.get("languages", ["en"])
        return cls(network, tokenizer, thresholds, origin, calibration, tuple(languages))

    def save(self, path: Path, training: dict[str, object], typical: Sequence[str] = ()) -> None:
        """Write the folder that `--model` loads, with a record of its `training`.

        Some hundreds of `typical` texts fix the ranges of int8, so that it can run in batches.
        """
        inputs = {
            "ids": torch.tensor([self.tokenizer.encode("any words will do for a trace").ids] * 2),
            "asked": torch.tensor([[[1, 1], [2, 3], [4, 4]]] * 2),
        }
        windows = (
            x for text in typical for x in cut_windows(text, self.tokenizer, PASSAGE_CHARACTERS)
        )
        predictor, none_asked = Predictor(self.network), inputs["asked"][:1, :0]
        ranges = measure_ranges(predictor, ((torch.tensor([x.ids]), none_asked) for x in windows))
        outputs = [name for name in Outputs._fields if name not in Outputs._field_defaults]
        if self.network.statement_reader:
            inputs["columns"], outputs = torch.tensor([0, 0]), list(Outputs._fields)
        encoder = self.network.encoder.config
        settings = {
            "thresholds": asdict(self.thresholds),
            "calibration": self.calibration,
            "passage_characters": PASSAGE_CHARACTERS,
            "statements": self.network.statement_reader is not None,
            "languages": self.languages,
            "static_ranges": bool(ranges),
            "encoder": {name: getattr(encoder, name) for name in _ENCODER_SETTINGS},
            "training": {"started_from": self.origin, **training},
        }
        with staged(path, [GRAPH, TOKENIZER, CONFIG]) as stage:
            export_int8(predictor, inputs, outputs, stage / GRAPH, ranges)
            self.tokenizer.save(str(stage / TOKENIZER), pretty=False)
            write_config(stage, "joint", settings)
