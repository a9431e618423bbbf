"""All of a run's figures for one kind of label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.changes import (
    ISSUE_FALSE_ALARM,
    TOPIC_FALSE_ALARM,
    Change,
    Daily,
    count_daily,
    find_changes,
)
from aspectly.insights.groups import Groups, compare_groups
from aspectly.insights.intervals import Estimate, Interval, counts_by, share
from aspectly.insights.labels import MIXED, Floats, ReviewLabels
from aspectly.insights.net_promoter import NetPromoter, net_promoter, promoter_points
from aspectly.insights.periods import Periods, cut_periods
from aspectly.insights.rating_changes import RatingChanges, rating_changes
from aspectly.insights.ratings import STARS, RatingCosts, Scale, rating_costs
from aspectly.insights.significance import FALSE_DISCOVERY_RATE

_BRIEF = 0.75


@dataclass(frozen=True)
class Timeline:
    """Counts of [period, label], and what they show."""

    periods: Periods
    complaints: NDArray[np.int64]
    praise: NDArray[np.int64]
    daily: Daily
    changes: list[Change]
    rating_changes: RatingChanges | None

    @cached_property
    def trends(self) -> list[Change]:
        """The rises, falls and new labels that hold to the last review, the latest first."""
        return [one for one in self.changes if one.is_current]

    def is_brief(self, change: Change) -> bool:
        """Whether it is a spike that is too short to show in a chart of the periods."""
        at = self.periods.index_of(change.start)
        period = self.periods.ends[at] - self.periods.starts[at]
        days = (change.end - change.start).days + 1
        return change.kind == "spike" and days < _BRIEF * (period.days + 1)

    def is_tested(self, label: int) -> bool:
        """Whether a label has the dated reviews to say that it did not change."""
        return self.daily.is_enough_for(label)


class Figures:
    """Arrays follow `labels`, of which the first `ranked` are ranked."""

    def __init__(self, counted: ReviewLabels, scale: Scale = STARS) -> None:
        self.counted, self.scale, self.reviews = counted, scale, len(counted.ratings)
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

    def _estimate(self, costs: RatingCosts | None, label: int) -> Interval | None:
        if not costs or label >= min(self.ranked, self._causes.shape[1]):
            return None
        return None if np.isnan(costs.cost.value[label]) else costs.cost.at(label)

    def cost(self, label: int) -> Interval | None:
        """A ranked label's cost in rating, with the others held equal, if it has an estimate."""
        return self._estimate(self.costs, label)

    @cached_property
    def _rated_complaints(self) -> NDArray[np.int64]:
        return np.asarray(self._complains[~np.isnan(self.counted.ratings)].sum(0))

    @cached_property
    def _rating_sums(self) -> Floats:
        return np.asarray(np.nan_to_num(self.counted.ratings) @ self._complains)

    def rating_gap(self, label: int) -> float | None:
        """How much lower the reviews that complain of a label are rated than the rest, on average.

        Unlike the cost, it is not adjusted. Only a label that has a cost has one.
        """
        if not self.cost(label):
            return None
        count, own = self._rated_complaints[label], self._rating_sums[label]
        return float((self.ratings.sum() - own) / (len(self.ratings) - count) - own / count)

    @cached_property
    def net_promoter(self) -> NetPromoter | None:
        """`None` unless the ratings answer "would you recommend"."""
        return net_promoter(self.ratings) if self.scale.is_net_promoter else None

    @cached_property
    def _promoter_costs(self) -> RatingCosts | None:
        points = promoter_points(self.counted.ratings)
        return rating_costs(self._causes, points, pools_rare=self._are_issues)

    def nps_cost(self, label: int) -> Interval | None:
        """The points that a label's complaints take off the whole Net Promoter Score."""
        if not self.net_promoter or not (each := self._estimate(self._promoter_costs, label)):
            return None
        part = float(self._rated_complaints[label]) / len(self.ratings)
        return Interval(*(part * x for x in each))

    @property
    def rating_unit(self) -> str:
        """What the ratings count."""
        return "stars" if max(self.scale.top, self.ratings.max(initial=0)) <= 5 else "points"

    @cached_property
    def costliest(self) -> int | None:
        """The label whose complaints take most off the mean rating, among clearly costly ones."""
        if not self.costs:
            return None
        cost, rated = self.costs.cost, self._rated_complaints
        clear = [i for i, low in enumerate(cost.low[: self.ranked]) if low > 0]
        return max(clear, key=lambda i: cost.value[i] * rated[i], default=None)

    @cached_property
    def groups(self) -> list[Groups]:
        """One comparison for each column that groups the reviews."""
        # Each column has a table of topics and one of issues, and all of them share the rate.
        rate = FALSE_DISCOVERY_RATE / (2 * max(1, len(self.counted.groups)))
        return [
            compare_groups(column, members, self._complains, self._praises, rate)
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
        in_rating = rating_changes(self._causes, ratings, periods, costs) if costs else None
        daily = count_daily(self.counted.days, periods, self._complains, self._praises)
        false_alarm = ISSUE_FALSE_ALARM if self._are_issues else TOPIC_FALSE_ALARM
        changes = find_changes(daily, periods, self.ranked, false_alarm)
        return Timeline(periods, complaints, praise, daily, changes, in_rating)
