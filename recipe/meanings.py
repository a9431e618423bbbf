"""What a statement's vector should be: that of its issue's name, with some of its own words."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aspectly.evaluation.examples import StatementLabel
from aspectly.models.statements import VECTOR_SIZE
from aspectly.training.encoders import load_encoder
from aspectly.training.trainer import Hardware

# Trained on sentence similarity, so it knows what clauses mean in domains that no label covers.
ENCODER = "sentence-transformers/all-mpnet-base-v2"
_HERE = Path(__file__).parent
# Names alone would fold every unfamiliar problem into a known one.
_OWN_WORDS = 0.45
_BATCH = 128


class Entry(NamedTuple):
    """An issue of the catalogue."""

    kind: str
    topic: str
    issue: str


def catalogue() -> list[Entry]:
    """The model-written names of issues."""
    with (_HERE / "catalogue.tsv").open(encoding="utf-8", newline="") as file:
        return [Entry(**row) for row in csv.DictReader(file, delimiter="\t")]


def listed_terms(per_topic: int | None = None) -> list[str]:
    """The terms of the model-written topic lists, which span far more domains than the labels.

    With `per_topic`, only the first few of each real topic.
    """
    text = "".join(path.read_text("utf-8") for path in sorted(_HERE.glob("topics/*.txt")))
    lines = re.findall(r"^[^#:\n]+:.*", text, re.MULTILINE)
    if per_topic:
        lines = [line for line in lines if not line.startswith(("itself", "overall"))]
    return sorted({x.strip() for line in lines for x in re.split("[:,]", line)[:per_topic]} - {""})


def sentence_vectors(texts: Sequence[str], name: str = ENCODER) -> Tensor:
    """Unit vectors: the mean of each text's last states."""
    (encoder, tokenizer), hardware = load_encoder(name, ["mpnet", "bert"]), Hardware.best()
    encoder.to(hardware.device).eval()
    ids = [torch.tensor(one.ids[:64]) for one in tokenizer.encode_batch(list(texts))]
    vectors = torch.zeros(len(ids), encoder.config.hidden_size)
    with torch.no_grad(), hardware.autocast():
        for rows in torch.tensor([len(row) for row in ids]).argsort(stable=True).split(_BATCH):
            padding = encoder.config.pad_token_id
            batch = pad_sequence([ids[row] for row in rows], True, padding).to(hardware.device)
            states = encoder(input_ids=batch, attention_mask=batch != padding).last_hidden_state
            vectors[rows] = (states.float() * (batch != padding)[..., None]).sum(1).cpu()
    return functional.normalize(vectors)


@dataclass
class Meanings:
    """The pretrained encoder's vectors of names and clauses, along its main axes."""

    centre: Tensor
    axes: Tensor  # [hidden, VECTOR_SIZE]
    vectors: dict[str, Tensor]

    @classmethod
    def of(cls, names: Iterable[str]) -> "Meanings":
        """The axes along which these names, and the listed terms, differ most."""
        names, terms = sorted(set(names)), listed_terms()
        vectors = sentence_vectors([*names, *terms])
        centre = vectors[: len(names)].mean(0)
        parts = (part - centre for part in vectors.split([len(names), len(terms)]))
        moments = sum(part.T @ part / len(part) for part in parts)
        meanings = cls(centre, torch.linalg.eigh(moments)[1][:, -VECTOR_SIZE:], {})
        meanings._store([*names, *terms], vectors)
        return meanings

    def _store(self, texts: Sequence[str], vectors: Tensor) -> None:
        projected = functional.normalize((vectors - self.centre) @ self.axes)
        self.vectors |= dict(zip(texts, projected, strict=True))

    def add(self, texts: Iterable[str]) -> None:
        """Embed those that are new."""
        if new := sorted(set(texts) - self.vectors.keys()):
            self._store(new, sentence_vectors(new))

    def stacked(self, texts: Iterable[str]) -> Tensor:
        """A row for each text."""
        return torch.stack([self.vectors[text] for text in texts])

    def target(self, statement: StatementLabel) -> Tensor:
        """The vector that the statement should get."""
        both = self.vectors[statement.issue] + _OWN_WORDS * self.vectors[statement.clause]
        return functional.normalize(both, dim=0)
