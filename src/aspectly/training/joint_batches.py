"""From labelled passages to the tensors that train `joint`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from aspectly.evaluation.examples import Coverage, Example, StatementLabel
from aspectly.models.tokens import NO_SPAN, WINDOW, tokens_under
from aspectly.opinion import POLARITIES
from aspectly.training.augmentation import varied
from aspectly.training.batching import repeats, shuffled_batches
from aspectly.training.cutting import excerpt

UNKNOWN = -100
# Examples this near in the data are most likely of the same domain.
_NEIGHBOURS = 100


@dataclass(frozen=True, slots=True)
class Encoded:
    """A sentence as token ids. A label row is two token spans, polarity and strong.

    The spans of its `statements` are token spans too.
    """

    ids: list[int]
    labels: list[list[int]]
    coverage: Coverage
    statements: list[StatementLabel] | None = None
    column_polarity: int = 0


def encode(example: Example, tokenizer: Tokenizer) -> Iterator[Encoded]:
    """The example in tokens: in halves, if it is too long for one window."""
    encoding = tokenizer.encode(example.text)
    offsets = encoding.offsets
    if len(offsets) > WINDOW + 2:
        middle = offsets[len(offsets) // 2][0]
        space = example.text.rfind(" ", middle // 2, middle)
        cut = space if space > 0 else middle
        for half in ((0, cut), (cut, len(example.text))):
            yield from encode(excerpt(example, half), tokenizer)
        return
    rows = []
    for label in example.labels:
        aspect = label.aspect and tokens_under(label.aspect, offsets)
        expression = label.expression and tokens_under(label.expression, offsets)
        if label.spans and not (aspect or expression):
            continue
        polarity = POLARITIES.index(label.polarity) if label.polarity else UNKNOWN
        is_graded = label.strong is not None and label.polarity != "neutral"
        strong = int(bool(label.strong)) if is_graded else UNKNOWN
        rows.append([*(aspect or NO_SPAN), *(expression or NO_SPAN), polarity, strong])
    coverage = example.coverage
    if Coverage.MENTIONS in coverage and not rows:
        # Where no aspect is named, no expression judges a named one.
        coverage |= Coverage.EXPRESSIONS
    statements = [
        one._replace(span=tokens)
        for one in example.statements or ()
        if (tokens := tokens_under(one.span, offsets))
    ]
    known = None if example.statements is None else statements
    yield Encoded(encoding.ids, rows, coverage, known, example.column_polarity)


def draw_epoch(
    examples: Sequence[Example],
    tokenizer: Tokenizer,
    batch_tokens: int,
    rng: random.Random,
    multiple: int = 1,
) -> list[list[Encoded]]:
    """One epoch's batches, each of about `batch_tokens` tokens when padded to a `multiple`."""
    drawn = [
        encoded
        for at, example in enumerate(examples)
        for _ in repeats(example.weight, rng)
        for piece in varied(example, examples[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS], rng)
        for encoded in encode(piece, tokenizer)
    ]
    return shuffled_batches(drawn, lambda x: len(x.ids) + -len(x.ids) % multiple, batch_tokens, rng)


@dataclass(frozen=True, slots=True)
class Batch:
    """Padded tensors. Labels are padded with empty spans and unknown classes."""

    ids: Tensor
    mask: Tensor
    columns: Tensor
    aspects: Tensor
    expressions: Tensor
    polarities: Tensor
    strong: Tensor
    covers: dict[Coverage, Tensor]

    @classmethod
    def of(cls, sentences: Sequence[Encoded], device: torch.device, multiple: int = 1) -> "Batch":
        """Stack sentences on a device. Their tokens and labels are padded to a `multiple`."""
        ids = [torch.tensor(sentence.ids, device=device) for sentence in sentences]
        most = max(1, *(len(sentence.labels) for sentence in sentences))
        most, padding = most + -most % multiple, (0, -max(map(len, ids)) % multiple)
        filler = [*NO_SPAN, *NO_SPAN, UNKNOWN, UNKNOWN]
        labels = torch.tensor(
            [s.labels + [filler] * (most - len(s.labels)) for s in sentences], device=device
        )
        return cls(
            ids=pad(pad_sequence(ids, batch_first=True), padding),
            mask=pad(
                pad_sequence([torch.ones_like(row) for row in ids], batch_first=True), padding
            ),
            columns=torch.tensor([s.column_polarity for s in sentences], device=device),
            aspects=labels[..., 0:2],
            expressions=labels[..., 2:4],
            polarities=labels[..., 4],
            strong=labels[..., 5],
            covers={
                kind: torch.tensor([kind in s.coverage for s in sentences], device=device)
                for kind in Coverage
            },
        )

    @property
    def inputs(self) -> tuple[Tensor, ...]:
        """What the network takes, with the gold spans among its candidates."""
        return self.ids, self.mask, self.columns, self.aspects, self.expressions
