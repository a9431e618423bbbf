"""The most praised and most criticised aspects."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from aspectly.opinion import Opinion, Polarity
from aspectly.text.markup import folded


class Ranked(NamedTuple):
    """An aspect, the reviews that judge it one way, and what they say most."""

    term: str
    reviews: int
    expressions: list[str]


class AspectTally:
    """Counts reviews, not mentions, so that one long rant counts once."""

    def __init__(self) -> None:
        self._reviews: defaultdict[Polarity, Counter[str]] = defaultdict(Counter)
        self._expressions: defaultdict[tuple[Polarity, str], Counter[str]] = defaultdict(Counter)

    def add(self, opinions: Iterable[Opinion]) -> None:
        """Count one review's opinions."""
        said: defaultdict[tuple[Polarity, str], set[str]] = defaultdict(set)
        for opinion in opinions:
            if opinion.term:
                expressions = said[opinion.polarity, folded(opinion.term)]
                if opinion.expression:
                    expressions.add(folded(opinion.expression.text))
        for (polarity, term), expressions in said.items():
            self._reviews[polarity][term] += 1
            self._expressions[polarity, term].update(sorted(expressions))

    def top(self, polarity: Polarity, count: int = 10) -> list[Ranked]:
        """The aspects that the most reviews judge with this polarity."""
        return [
            Ranked(term, reviews, [e for e, _ in self._expressions[polarity, term].most_common(3)])
            for term, reviews in self._reviews[polarity].most_common(count)
        ]
