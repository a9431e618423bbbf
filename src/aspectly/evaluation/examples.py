"""Labelled texts, in one shape for every format."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Flag, auto

from aspectly.opinion import Offsets, Polarity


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
    """

    aspect: Offsets | None
    expression: Offsets | None
    polarity: Polarity | None
    strong: bool | None = None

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


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled text. `weight` is how often an epoch of training shows it, on average."""

    text: str
    labels: tuple[Label, ...]
    coverage: Coverage
    tokenised: bool = False
    weight: float = 1.0

    def edited(self, text: str, move: Callable[[Offsets], Offsets]) -> "Example":
        """The example with another text, whose offsets `move` gives."""
        labels = tuple(label.moved(move) if label.aligned else label for label in self.labels)
        return replace(self, text=text, labels=labels)
