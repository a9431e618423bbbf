"""All of a run's figures for one kind of label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.changes import RatingChanges, rating_changes
from aspectly.insights.groups import Groups, compare_groups
from aspectly.insights.intervals import Estimate, Interval, counts_by, share
from aspectly.insights.labels import MIXED, ReviewLabels
from aspectly.insights.periods import Periods, cut_periods
from aspectly.insights.ratings import RatingCosts, rating_costs
from aspectly.insights.trends import Trend, can_test, find_trends


@dataclass(frozen=True)
class Timeline:
    """Counts of [period, label], and what they show."""

    periods: Periods
    complaints: NDArray[np.int64]
    praise: NDArray[np.int64]
    trends: list[Trend]
    changes: RatingChanges | None

    def is_tested(self, label: int) -> bool:
        """Whether a trend in a label could have been found."""
        sides = (self.complaints, self.praise)
        return any(can_test(counts[:, label], self.periods.sizes) for counts in sides)


class Figures:
    """Arrays follow `labels`, of which the first `ranked` are ranked."""

    def __init__(self, counted: ReviewLabels) -> None:
        self.counted, self.reviews = counted, len(counted.ratings)
        self.labels = list(counted.labels.names)
        self.ranked = len(self.labels) - len(counted.labels.unranked)
        self._complains, self._praises = counted.side(False), counted.side(True)
        # "Terrible product" restates a rating and explains none. Nor does a request.
        self._causes = self._complains[:, : counted.labels.causes]
        self._are_issues = counted.labels.kinds is not None
        # [label, sentiment], from very negative to very positive, then mixed.
        self.split = np.zeros((len(self.labels), MIXED), np.int64)
        np.add.at(self.split, (counted.sentiments.indices, counted.sentiments.data - 1), 1)
        self.mentions = self.split.sum(1)
        self.complaints, self.praise = self._complains.sum(0), self._praises.sum(0)
        self.ratings = counted.ratings[~np.isnan(counted.ratings)]

    def share(self, counts: NDArray[np.int64]) -> Estimate:
        """Of all the reviews that count."""
        return share(counts, self.reviews)

    def top(self, is_praise: bool, count: int) -> list[int]:
        """The ranked labels that the most reviews praise, or complain about."""
        counts = (self.praise if is_praise else self.complaints)[: self.ranked]
        return [i for i in np.argsort(-counts, kind="stable")[:count].tolist() if counts[i]]

    def terms(
        self, label: int, count: int, is_praise: bool | None = None
    ) -> Sequence[tuple[str, int]]:
        """A label's commonest terms, on one side or on any, with their reviews."""
        return self.counted.terms.get((self.labels[label], is_praise), [])[:count]

    def expressions(self, label: int, is_praise: bool, count: int) -> Sequence[tuple[str, int]]:
        """What is said most about a label, with its reviews."""
        return self.counted.expressions.get((self.labels[label], is_praise), [])[:count]

    @cached_property
    def costs(self) -> RatingCosts | None:
        """For the labels that may explain a rating."""
        return rating_costs(self._causes, self.counted.ratings, pools_rare=self._are_issues)

    def cost(self, label: int) -> Interval | None:
        """A ranked label's cost in rating, if it has an estimate."""
        if not self.costs or label >= min(self.ranked, self._causes.shape[1]):
            return None
        return None if np.isnan(self.costs.cost.value[label]) else self.costs.cost.at(label)

    @property
    def rating_unit(self) -> str:
        """What the ratings count."""
        return "stars" if self.ratings.max(initial=0) <= 5 else "points"

    @cached_property
    def costliest(self) -> int | None:
        """The label whose complaints take most off the mean rating, among clearly costly ones."""
        if not self.costs:
            return None
        cost, rated = self.costs.cost, self._complains[~np.isnan(self.counted.ratings)].sum(0)
        clear = [i for i, low in enumerate(cost.low[: self.ranked]) if low > 0]
        return max(clear, key=lambda i: cost.value[i] * rated[i], default=None)

    @cached_property
    def groups(self) -> list[Groups]:
        """One comparison for each column that groups the reviews."""
        return [
            compare_groups(column, members, self._complains, self._praises)
            for column, members in self.counted.groups.items()
            if members.names
        ]

    @property
    def is_tested_for_trends(self) -> bool:
        """Whether any ranked label has the dated reviews that a test needs."""
        return bool(self.timeline and any(map(self.timeline.is_tested, range(self.ranked))))

    @cached_property
    def timeline(self) -> Timeline | None:
        """`None` without dates."""
        periods = cut_periods(self.counted.days)
        if periods is None:
            return None
        complaints, praise = (
            counts_by(periods.codes, flags[periods.dated], len(periods.starts))
            for flags in (self._complains, self._praises)
        )
        ratings, costs = self.counted.ratings, None if self._are_issues else self.costs
        changes = rating_changes(self._causes, ratings, periods, costs) if costs else None
        trends = find_trends(complaints, praise, periods, self.ranked)
        return Timeline(periods, complaints, praise, trends, changes)
