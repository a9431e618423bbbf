"""All of a run's figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.changes import RatingChanges, rating_changes
from aspectly.insights.groups import Groups, compare_groups
from aspectly.insights.intervals import Estimate, counts_by, share
from aspectly.insights.periods import Periods, cut_periods
from aspectly.insights.ratings import RatingCosts, rating_costs
from aspectly.insights.trends import Trend, find_trends
from aspectly.insights.verdicts import MIXED, Verdicts
from aspectly.topics.tally import commonest_first
from aspectly.topics.topics import OTHER, OVERALL


@dataclass(frozen=True)
class Timeline:
    """Counts of [period, topic], and what they show."""

    periods: Periods
    complaints: NDArray[np.int64]
    praise: NDArray[np.int64]
    trends: list[Trend]
    changes: RatingChanges | None


def _in_order(verdicts: Verdicts) -> Verdicts:
    """Topics by their complaints, then Other, then Overall."""
    complaints, mentions = verdicts.side(False).sum(0), (verdicts.table > 0).sum(0)
    names = verdicts.topics
    order = sorted(
        range(len(names)),
        key=lambda i: (names[i] == OVERALL, names[i] == OTHER, -complaints[i], -mentions[i]),
    )
    return replace(verdicts, topics=[names[i] for i in order], table=verdicts.table[:, order])


class Figures:
    """Arrays follow `topics`. The first `ranked` are ranked; Other and Overall come last."""

    def __init__(self, verdicts: Verdicts) -> None:
        self.verdicts = verdicts = _in_order(verdicts)
        self.topics, self.reviews = list(verdicts.topics), len(verdicts.table)
        self.ranked = len(self.topics) - 2
        self._complains, self._praises = verdicts.side(False), verdicts.side(True)
        # [topic, verdict], from very negative to very positive, then mixed.
        self.split = np.array([np.bincount(x, minlength=MIXED + 1)[1:] for x in verdicts.table.T])
        self.mentions = self.split.sum(1)
        self.complaints, self.praise = self._complains.sum(0), self._praises.sum(0)
        self.ratings = verdicts.ratings[~np.isnan(verdicts.ratings)]

    def share(self, counts: NDArray[np.int64]) -> Estimate:
        """Of all the reviews that count."""
        return share(counts, self.reviews)

    def top(self, is_praise: bool, count: int) -> list[int]:
        """The ranked topics that the most reviews praise, or complain about."""
        counts = (self.praise if is_praise else self.complaints)[: self.ranked]
        return [i for i in np.argsort(-counts, kind="stable")[:count].tolist() if counts[i]]

    def terms(
        self, topic: int, count: int, is_praise: bool | None = None
    ) -> Sequence[tuple[str, int]]:
        """A topic's commonest terms, on one side or on any, with their reviews."""
        found = self.verdicts.terms[self.topics[topic], is_praise]
        return [(term, found[term]) for term in commonest_first(found)[:count]]

    def expressions(self, topic: int, is_praise: bool, count: int) -> Sequence[tuple[str, int]]:
        """What is said most about a topic, with its reviews."""
        found = self.verdicts.expressions[self.topics[topic], is_praise]
        return [(words, found[words]) for words in commonest_first(found)[:count]]

    @cached_property
    def costs(self) -> RatingCosts | None:
        """For all topics but Overall: "terrible product" restates a rating and explains none."""
        return rating_costs(self._complains[:, :-1], self.verdicts.ratings)

    @cached_property
    def costliest(self) -> int | None:
        """The topic whose complaints take most off the mean rating, among clearly costly ones."""
        if not self.costs:
            return None
        cost, rated = self.costs.cost, self._complains[~np.isnan(self.verdicts.ratings)].sum(0)
        clear = [i for i in range(self.ranked) if cost.low[i] > 0]
        return max(clear, key=lambda i: cost.value[i] * rated[i], default=None)

    @cached_property
    def groups(self) -> list[Groups]:
        """One comparison for each column that groups the reviews."""
        return [
            compare_groups(column, names, codes, self._complains, self._praises)
            for column, (names, codes) in self.verdicts.groups.items()
            if names
        ]

    @cached_property
    def timeline(self) -> Timeline | None:
        """`None` without dates."""
        periods = cut_periods(self.verdicts.days)
        if periods is None:
            return None
        complaints, praise = (
            counts_by(periods.codes, flags[periods.dated], len(periods.starts))
            for flags in (self._complains, self._praises)
        )
        ratings, costs = self.verdicts.ratings, self.costs
        changes = (
            rating_changes(self._complains[:, :-1], ratings, periods, costs) if costs else None
        )
        trends = find_trends(complaints, praise, periods, self.ranked)
        return Timeline(periods, complaints, praise, trends, changes)
