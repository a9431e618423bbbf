"""Scores on exact spans. They know nothing of any model."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from statistics import fmean

from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.opinion import STRENGTH_NAMES, Opinion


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


@dataclass
class Confusion:
    """Counts of each gold strength with each predicted one."""

    counts: Counter[tuple[int, int]] = field(default_factory=Counter)

    def add(self, allowed: Sequence[int], predicted: int) -> None:
        """Count one answer. Of two strengths that a label allows, the nearer one is its gold."""
        self.counts[min(allowed, key=lambda gold: abs(gold - predicted)), predicted] += 1

    def matrix(self) -> list[list[int]]:
        """A row per gold strength and a column per predicted one, from -2 to 2."""
        return [[self.counts[gold, one] for one in STRENGTH_NAMES] for gold in STRENGTH_NAMES]

    @property
    def accuracy(self) -> float:
        """In percent."""
        return _percent(sum(self.counts[one, one] for one in STRENGTH_NAMES), self.counts.total())

    def to_dict(self) -> dict[str, float]:
        """Accuracy, macro-F1 over the gold classes, the commonest one's share, and mean error."""
        rows, total = self.matrix(), self.counts.total()
        classes = [
            Matches(row[i], sum(row), sum(other[i] for other in rows))
            for i, row in enumerate(rows)
            if sum(row)
        ]
        error = sum(abs(gold - one) * count for (gold, one), count in self.counts.items())
        return {
            "accuracy": self.accuracy,
            "macro_f1": round(fmean([one.f1 for one in classes] or [0]), 2),
            "majority": _percent(max(map(sum, rows)), total),
            "mean_error": round(error / max(1, total), 3),
            "gold": total,
        }


def as_label(opinion: Opinion) -> Label:
    """A prediction in the shape of a gold label."""
    spans = (span.offsets if span else None for span in (opinion.aspect, opinion.expression))
    return Label.graded(opinion.strength, *spans)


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
        predicted = [as_label(opinion) for opinion in opinions if opinion.kind == "opinion"]
        if Coverage.MENTIONS not in example.coverage:
            predicted = [label for label in predicted if label.expression]
        if Coverage.UNNAMED not in example.coverage:
            predicted = [label for label in predicted if label.aspect]
        self.term.add(_terms(example.labels), _terms(predicted))
        self.end_to_end.add(_judged_terms(example.labels), _judged_terms(predicted))
        if Coverage.EXPRESSIONS in example.coverage:
            self.triplet.add(_triplets(example.labels), _triplets(predicted))
