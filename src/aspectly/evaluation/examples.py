"""Labelled texts, in one shape for every format."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from typing import NamedTuple

from aspectly.opinion import POLARITIES, Offsets, Polarity, polarity_of


class Coverage(Flag):
    """What a set labels exhaustively. Only there does a missing label mean "no"."""

    NOTHING = 0
    MENTIONS = auto()
    EXPRESSIONS = auto()
    UNNAMED = auto()


@dataclass(frozen=True, slots=True)
class Label:
    """A gold opinion. A span that is not in its text has negative offsets, and matches nothing.

    `polarity` is `None` for SemEval's "conflict"; `strong` is `None` where no strength is given.
    `term` is set for an aspect that is asked about and has no place in the text.
    """

    aspect: Offsets | None
    expression: Offsets | None
    polarity: Polarity | None
    strong: bool | None = None
    term: str | None = None
    mentioned: bool = True

    @classmethod
    def graded(
        cls, strength: int, aspect: Offsets | None = None, expression: Offsets | None = None
    ) -> "Label":
        """A label with a strength from -2 to 2."""
        return cls(aspect, expression, polarity_of(strength), strong=abs(strength) > 1)

    @property
    def strengths(self) -> tuple[int, ...]:
        """The strengths that agree with the label: two, when it gives only a polarity."""
        sign = POLARITIES.index(self.polarity or "neutral") - 1
        if sign and self.strong is None:
            return sign, 2 * sign
        return (2 * sign if self.strong else sign,)

    @property
    def spans(self) -> list[Offsets]:
        """The aspect and the expression, where present."""
        return [span for span in (self.aspect, self.expression) if span]

    @property
    def aligned(self) -> bool:
        """Whether every span was found in the text."""
        return all(start >= 0 for start, _ in self.spans)

    def moved(self, move: Callable[[Offsets], Offsets]) -> "Label":
        """The same label after an edit of its text."""
        return replace(
            self,
            aspect=self.aspect and move(self.aspect),
            expression=self.expression and move(self.expression),
        )


class StatementLabel(NamedTuple):
    """A gold clause that says something concrete: a `problem`, `praise` or a `request`.

    `clause` is its words as they were labelled, whatever edits its text has had since.
    """

    span: Offsets
    kind: str
    issue: str
    clause: str


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled text.

    `weight` is how often an epoch of training shows it, on average. `asked` holds the labels of
    aspects that have no place in the text, and `place` says where in its file the text stands.
    `statements` is `None` where a set does not label them.
    """

    text: str
    labels: tuple[Label, ...]
    coverage: Coverage
    tokenised: bool = False
    weight: float = 1.0
    asked: tuple[Label, ...] = ()
    statements: tuple[StatementLabel, ...] | None = None
    column_polarity: int = 0
    place: str = field(default="", compare=False, repr=False)

    def edited(self, text: str, move: Callable[[Offsets], Offsets]) -> "Example":
        """The example with another text, whose offsets `move` gives."""
        labels = tuple(label.moved(move) if label.aligned else label for label in self.labels)
        statements = self.statements and tuple(
            one._replace(span=move(one.span)) for one in self.statements
        )
        return replace(self, text=text, labels=labels, statements=statements)
