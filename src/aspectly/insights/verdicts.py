"""What each review says of each topic. Every figure is computed from this."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from aspectly.review import Review
from aspectly.text.markup import folded

# A verdict is a strength plus 3, or one of these.
SILENT, MIXED = 0, 6
NEUTRAL = 3
POLARITY_NAMES = (None, "negative", "negative", "neutral", "positive", "positive", "mixed")
NO_GROUP = "(blank)"
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
usual_expression = lru_cache(20_000)(folded)


@lru_cache(20_000)
def _day_number(day: date | None) -> int:
    return int(np.datetime64(day, "D").astype(np.int64))


def verdict_of(strengths: Iterable[int]) -> int:
    """Mixed if a review both praises and complains; otherwise its strongest opinion."""
    lowest, *_, highest = sorted([*strengths, 0])
    return MIXED if lowest < 0 < highest else NEUTRAL + lowest + highest


@dataclass(frozen=True)
class Verdicts:
    """A row for each review that counts. A missing rating is NaN, and a missing date NaT."""

    topics: Sequence[str]
    table: NDArray[np.int8]  # [review, topic]
    ratings: Floats
    days: NDArray[np.datetime64]
    groups: dict[str, tuple[list[str], NDArray[np.int32]]]  # column: its values, and each row's
    terms: dict[tuple[str, bool | None], Counter[str]]  # by topic, and side or `None` for any
    expressions: dict[tuple[str, bool], Counter[str]]  # by topic, and whether they praise

    def side(self, is_praise: bool) -> Flags:
        """Which reviews praise, or complain about, each topic. A mixed one does both."""
        own = "positive" if is_praise else "negative"
        return np.array([name in (own, "mixed") for name in POLARITY_NAMES])[self.table]


class VerdictCollector:
    """Gathers `Verdicts` from a stream, in a few bytes a review."""

    def __init__(self, topics: Sequence[str], by: Sequence[str]) -> None:
        self._topics, self._table = topics, bytearray()
        self._ratings, self._days = array("d"), array("q")
        self._groups = {name: (dict[str, int](), array("i")) for name in by}
        self._terms: dict[tuple[str, bool | None], Counter[str]] = defaultdict(Counter)
        self._expressions: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)

    def add(self, review: Review, topics: Sequence[str], terms: Sequence[str]) -> dict[str, int]:
        """Count a review, given each finding's topic and usual term. Returns its verdicts."""
        strengths = defaultdict(list)
        said, named = set(), set[tuple[str, bool | None, str]]()
        for finding, topic, term in zip(review.findings, topics, terms, strict=True):
            if term:
                named.add((topic, None, term))
                named.add((topic, finding.strength > 0 if finding.strength else None, term))
            strengths[topic].append(finding.strength)
            if finding.expression and finding.strength:
                said.add((topic, finding.strength > 0, usual_expression(finding.expression)))
        for topic, side, term in named:
            self._terms[topic, side][term] += 1
        for topic, is_praise, expression in said:
            self._expressions[topic, is_praise][expression] += 1
        verdicts = {topic: verdict_of(found) for topic, found in strengths.items()}
        self._table.extend([verdicts.get(topic, SILENT) for topic in self._topics])
        self._ratings.append(np.nan if review.rating is None else review.rating)
        self._days.append(_day_number(review.date))
        for name, (codes, rows) in self._groups.items():
            rows.append(codes.setdefault(review.groups.get(name) or NO_GROUP, len(codes)))
        return verdicts

    def verdicts(self) -> Verdicts:
        """All that was added."""
        return Verdicts(
            self._topics,
            np.frombuffer(self._table, np.int8).reshape(-1, len(self._topics)),
            np.array(self._ratings),
            np.array(self._days).astype("datetime64[D]"),
            {name: (list(codes), np.array(rows)) for name, (codes, rows) in self._groups.items()},
            self._terms,
            self._expressions,
        )
