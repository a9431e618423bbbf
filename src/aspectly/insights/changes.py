"""Which shares rose, fell, spiked or appeared, and when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from aspectly.insights.intervals import THIN
from aspectly.insights.labels import Counts, Flags
from aspectly.insights.periods import Days, Periods
from aspectly.insights.scan import FEWEST_IN_WINDOW, Scan, Window, is_well_above, windows_over

# The chance that flat series show any change at all. A report shows both kinds.
ISSUE_FALSE_ALARM, TOPIC_FALSE_ALARM = 0.04, 0.01
_FEWEST_TO_CALL_FLAT = 10
# A few earlier reviews may be the model's mistakes, so they do not make an issue old.
_MOST_BEFORE_NEW, _HIGHEST_SHARE_BEFORE_NEW = 4, 0.001


class Change(NamedTuple):
    """A real change in one label's share.

    Attributes:
        kind: `rise`, `fall`, `spike` or `new`.
        start: The first day of the spike, or of the new level.
        end: Its last day.
        reviews: How many of the `total` reviews of those days have the label.
        baseline_reviews: Likewise for the level before, or around a spike, less any spikes.
        omits_spikes: Whether the baseline has a spike left out, other than this change.
        is_current: Whether it lasts to the last review.
    """

    label: int
    is_praise: bool
    kind: str
    start: date
    end: date
    reviews: int
    total: int
    baseline_reviews: int
    baseline_total: int
    omits_spikes: bool
    is_current: bool

    @property
    def before(self) -> float:
        """The baseline's share."""
        return self.baseline_reviews / self.baseline_total

    @property
    def after(self) -> float:
        """The share from `start` to `end`."""
        return self.reviews / self.total

    @property
    def is_rising(self) -> bool:
        """Whether the share grew."""
        return self.kind != "fall"

    @property
    def direction(self) -> str:
        """`rising` or `falling`."""
        return "rising" if self.is_rising else "falling"

    @property
    def day(self) -> date:
        """The last day on which it was news."""
        return self.end if self.kind == "spike" else self.start

    @property
    def excess(self) -> float:
        """How many more or fewer reviews have the label than the baseline would give."""
        return abs(self.reviews - self.before * self.total)


@dataclass(frozen=True)
class Daily:
    """The days that have reviews. `complaints` and `praise` are sparse arrays of [day, label]."""

    days: Days
    sizes: Counts
    period_of_day: Counts
    complaints: Any
    praise: Any

    def is_enough_for(self, label: int) -> bool:
        """Whether finding no change in a label says anything."""
        total, earlier = self.sizes.sum(), self.sizes.cumsum()
        counts = (side[:, [label]].sum() for side in (self.complaints, self.praise))
        is_common = any(min(count, total - count) >= _FEWEST_TO_CALL_FLAT for count in counts)
        return is_common and bool(np.minimum(earlier, total - earlier).max() >= THIN)


def count_daily(days: Days, periods: Periods, complaints: Flags, praise: Flags) -> Daily:
    """Count the reviews that have a date."""
    (dated,) = periods.dated.nonzero()
    distinct, first, codes = np.unique(days[dated], return_index=True, return_inverse=True)
    of_day = sparse.csr_array((np.ones_like(codes), (codes, dated)), (len(distinct), len(days)))
    sides = (sparse.csc_array(of_day @ sparse.csr_array(x)) for x in (complaints, praise))
    return Daily(distinct, np.bincount(codes), periods.codes[first], *sides)


def _dates(window: Window, daily: Daily, periods: Periods) -> tuple[date, date]:
    """Whole periods are given as such, though their first days may have no reviews."""
    codes = daily.period_of_day
    first, last = codes[window.start], codes[window.stop - 1]
    if window == (codes.searchsorted(first), codes.searchsorted(last, "right")):
        start, end = periods.starts[first], periods.ends[last]
        return max(start, periods.first_day), min(end, periods.last_day)
    return daily.days[window.start].item(), daily.days[window.stop - 1].item()


def _events(scan: Scan, counts: Counts, sizes: Counts) -> Iterator[tuple[str, Window, Window]]:
    """Each change's kind, its days, and those of its baseline."""
    for spike in scan.spikes:
        yield "spike", spike, scan.level_around(spike)
    for old, new in pairwise(scan.levels):
        own = counts[slice(*new)].sum(), sizes[slice(*new)].sum()
        # Spikes count in a level's own share, so they may undo its fall.
        if is_well_above(*scan.usual(old), *own):
            yield "fall", new, old
        elif is_well_above(*scan.usual(new), *scan.usual(old)):
            strays = min(_MOST_BEFORE_NEW, _HIGHEST_SHARE_BEFORE_NEW * sizes[: new.start].sum())
            yield "new" if counts[: new.start].sum() <= strays else "rise", new, old


def find_changes(daily: Daily, periods: Periods, ranked: int, false_alarm: float) -> list[Change]:
    """The changes of the first `ranked` labels, the latest first."""
    sides = daily.complaints[:, :ranked], daily.praise[:, :ranked]
    # Bonferroni's correction. A rare label, which can show little, takes less of the chance.
    weights = np.array([side.sum(0) for side in sides]).clip(max=THIN)
    weights[weights < FEWEST_IN_WINDOW] = 0
    windows, changes = windows_over(daily.days, daily.sizes, daily.period_of_day), []
    for is_praise, label in np.argwhere(weights).tolist():
        counts = sides[is_praise][:, [label]].toarray().ravel()
        chance = false_alarm * weights[is_praise, label] / weights.sum()
        scan = Scan(counts, daily.sizes, windows, chance)
        for kind, own, baseline in _events(scan, counts, daily.sizes):
            start, end = _dates(own, daily, periods)
            reviews, total = (int(x[slice(*own)].sum()) for x in (counts, daily.sizes))
            omits = any(x != own and baseline.start <= x.start < baseline.stop for x in scan.spikes)
            figures = reviews, total, *scan.usual(baseline), omits, own.stop == len(counts)
            changes.append(Change(label, bool(is_praise), kind, start, end, *figures))
    return sorted(changes, key=lambda one: (one.day, one.excess), reverse=True)
