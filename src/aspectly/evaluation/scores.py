"""Scores on exact spans. They know nothing of any model."""

from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field

from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.opinion import Opinion


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


@dataclass
class Matches:
    """Hits among the gold and predicted items of many texts."""

    correct: float = 0
    gold: float = 0
    predicted: float = 0

    def add(self, gold: Set[Hashable], predicted: Set[Hashable]) -> None:
        """Count one text."""
        self.correct += len(gold & predicted)
        self.gold += len(gold)
        self.predicted += len(predicted)

    @property
    def f1(self) -> float:
        """F1, in percent."""
        return _percent(2 * self.correct, self.gold + self.predicted)

    def to_dict(self) -> dict[str, float]:
        """Percentages, and the counts behind them."""
        return {
            "precision": _percent(self.correct, self.predicted),
            "recall": _percent(self.correct, self.gold),
            "f1": self.f1,
            **vars(self),
        }


@dataclass
class Accuracy:
    """The share of right answers."""

    correct: int = 0
    gold: int = 0

    def add(self, is_right: bool) -> None:
        """Count one answer."""
        self.correct += is_right
        self.gold += 1

    def to_dict(self) -> dict[str, float]:
        """The percentage, and the counts behind it."""
        return {"accuracy": _percent(self.correct, self.gold), **vars(self)}


def as_label(opinion: Opinion) -> Label:
    """A prediction in the shape of a gold label."""
    aspect, expression = opinion.aspect, opinion.expression
    return Label(
        aspect.offsets if aspect else None,
        expression.offsets if expression else None,
        opinion.polarity,
        strong=abs(opinion.strength) > 1,
    )


def _terms(labels: Iterable[Label]) -> set[Hashable]:
    return {label.aspect for label in labels if label.aspect}


def _judged_terms(labels: Iterable[Label]) -> set[Hashable]:
    return {(label.aspect, label.polarity) for label in labels if label.aspect and label.polarity}


def _triplets(labels: Iterable[Label]) -> set[Hashable]:
    return {(x.aspect, x.expression, x.polarity) for x in labels if x.expression}


@dataclass
class ExtractionScores:
    """How well opinions were found in raw text."""

    term: Matches = field(default_factory=Matches)
    end_to_end: Matches = field(default_factory=Matches)
    triplet: Matches = field(default_factory=Matches)

    def add(self, example: Example, opinions: Sequence[Opinion]) -> None:
        """Count one text. A kind of opinion that its set does not label is left out."""
        predicted = [as_label(opinion) for opinion in opinions]
        if Coverage.MENTIONS not in example.coverage:
            predicted = [label for label in predicted if label.expression]
        if Coverage.UNNAMED not in example.coverage:
            predicted = [label for label in predicted if label.aspect]
        self.term.add(_terms(example.labels), _terms(predicted))
        self.end_to_end.add(_judged_terms(example.labels), _judged_terms(predicted))
        if Coverage.EXPRESSIONS in example.coverage:
            self.triplet.add(_triplets(example.labels), _triplets(predicted))
