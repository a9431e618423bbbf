"""What a statement's vector should be: that of its issue's name, with some of its own words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aspectly.evaluation.examples import StatementLabel
from aspectly.training.encoders import load_encoder
from aspectly.training.trainer import Hardware

# Trained on sentence similarity, so it knows what clauses mean in domains that no label covers.
ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_HERE = Path(__file__).parent
# Names alone would fold every unfamiliar problem into a known one.
_OWN_WORDS = 0.45
_BATCH = 128
_RIDGE = 0.3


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
    encoder, tokenizer = load_encoder(name, ["mpnet", "bert", "xlm-roberta"])
    hardware = Hardware.best()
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


def _with_constant(vectors: Tensor) -> Tensor:
    return functional.pad(vectors, (0, 1), value=1.0)


@dataclass
class Meanings:
    """The pretrained encoder's vectors of names and clauses, along its main axes."""

    centre: Tensor
    axes: Tensor  # [hidden, VECTOR_SIZE]
    vectors: dict[str, Tensor]

    @classmethod
    def empty(cls) -> "Meanings":
        """In the space that every shipped model shares, since stored runs hold its vectors.

        Its axes are those along which the issues' names and the listed terms differ most.
        """
        with np.load(_HERE / "space.npz") as space:
            return cls(torch.tensor(space["centre"]), torch.tensor(space["axes"]).float(), {})

    def add(self, texts: Iterable[str], bridge: Tensor | None = None) -> None:
        """Embed those that are new. Any but English ones need the `bridge`."""
        if new := sorted(set(texts) - self.vectors.keys()):
            if bridge is None:
                vectors = (sentence_vectors(new) - self.centre) @ self.axes
            else:
                vectors = _with_constant(sentence_vectors(new, MULTILINGUAL_ENCODER)) @ bridge
            self.vectors |= dict(zip(new, functional.normalize(vectors), strict=True))

    def bridge(self, english: Sequence[str]) -> Tensor:
        """The map from the multilingual encoder's vectors to ours that best fits these texts."""
        self.add(english)
        theirs = _with_constant(sentence_vectors(english, MULTILINGUAL_ENCODER))
        moments = theirs.T @ theirs + _RIDGE * torch.eye(theirs.shape[1])
        return moments.inverse() @ theirs.T @ self.stacked(english)

    def stacked(self, texts: Iterable[str]) -> Tensor:
        """A row for each text."""
        return torch.stack([self.vectors[text] for text in texts])

    def target(self, statement: StatementLabel) -> Tensor:
        """The vector that the statement should get."""
        both = self.vectors[statement.issue] + _OWN_WORDS * self.vectors[statement.clause]
        return functional.normalize(both, dim=0)
