"""Find the levels and spikes of one daily series, at whatever scale they have.

This is circular binary segmentation: take the window of days whose share is most surely above the
rest's, set it aside or cut the series there, and search what is left.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aspectly.insights.labels import Counts, Floats
from aspectly.insights.periods import Days
from aspectly.insights.significance import log_p_higher

FEWEST_IN_WINDOW = 5
# In a large file, a difference can be sure and still too small to act on.
SMALLEST_ODDS_RATIO = 1.25
# For the edges of a window that has already passed the corrected test.
_EDGE_P = 0.01
# The log-likelihood that an edge must gain to move, so that a month's spike stays that month.
_GAIN_TO_MOVE = 5
# In days, and as a share of all the days that have reviews.
_LONGEST_SPIKE, _LARGEST_SPIKE = 92, 0.25
_NEARBY_DAYS, _HIGHEST_SURGE = 45, 10


class Window(NamedTuple):
    """Positions among the days that have reviews. `stop` is the first one after it."""

    start: int
    stop: int


class Windows(NamedTuple):
    """The windows to test, each with the log of its part of a series' chance of a false alarm."""

    starts: Counts
    stops: Counts
    log_weights: Floats
    days: Days
    period_of_day: Counts

    def is_brief(self, window: Window) -> bool:
        """Whether a high share in a window is a spike, and not a level."""
        first, last, periods = window.start, window.stop - 1, self.period_of_day
        is_short = (self.days[last] - self.days[first]).astype(int) < _LONGEST_SPIKE
        is_small = window.stop - window.start < _LARGEST_SPIKE * len(self.days)
        return bool(is_short and (is_small or periods[0] < periods[first] == periods[last]))


def _promise(days: Days, sizes: Counts, starts: Counts, stops: Counts) -> Floats:
    """More for a window with a surge of reviews, as an outage brings; none for one with too few.

    The tests take the number of reviews as given, so this cannot bias them.
    """
    total, numbers = np.r_[0, sizes.cumsum()], days.astype(int)
    first, last = numbers[starts], numbers[stops - 1]
    early, late = (x.clip(*numbers[[0, -1]]) for x in (first - _NEARBY_DAYS, last + _NEARBY_DAYS))
    nearby = total[numbers.searchsorted(late, "right")] - total[numbers.searchsorted(early)]
    own = total[stops] - total[starts]
    surge = own / (last - first + 1) / (nearby / (late - early + 1))
    return np.where(own >= FEWEST_IN_WINDOW, 1 + surge.clip(max=_HIGHEST_SURGE) ** 2, 0)


def windows_over(days: Days, sizes: Counts, period_of_day: Counts) -> Windows:
    """Each period; each step up or down; the last few days; and sliding windows of every length.

    Periods and the last days weigh most, since those are what a reader asks about.
    """
    end, edges = len(days), np.flatnonzero(np.diff(period_of_day)) + 1
    families = [(0.45, np.r_[0, edges], np.r_[edges, end], np.ones(len(edges) + 1))]
    for part, at in ((0.17, edges), (0.03, np.arange(1, end))):
        starts, stops = np.r_[at, np.zeros_like(at)], np.r_[np.full_like(at, end), at]
        families.append((part, starts, stops, np.ones(len(starts))))
    lengths = np.unique((1.5 ** np.arange(np.log(end) / np.log(1.5) - 1)).astype(int))
    families.append((0.07, end - lengths, np.full_like(lengths, end), np.ones(len(lengths))))
    for length in lengths:
        stops = np.arange(end, length - 1, -max(1, length // 3))
        starts = stops - length
        families.append((0.28 / len(lengths), starts, stops, _promise(days, sizes, starts, stops)))
    keys = np.concatenate([starts * (end + 1) + stops for _, starts, stops, _ in families])
    weights = np.concatenate([part * own / max(own.sum(), 1) for part, _, _, own in families])
    distinct, same = np.unique(keys[weights > 0], return_inverse=True)
    starts, stops = np.divmod(distinct, end + 1)
    log_weights = np.log(np.bincount(same, weights[weights > 0]))
    return Windows(starts, stops, log_weights, days, period_of_day)


def _evidence(count: Counts, size: Counts, all_count: int, all_size: int) -> Floats:
    """The log-likelihood ratio for a share above the rest's. 0 if the excess is too small."""
    from scipy.special import xlogy

    def fit(hits: ArrayLike, total: ArrayLike) -> Floats:
        misses = np.subtract(total, hits)
        return np.asarray(xlogy(hits, hits) + xlogy(misses, misses) - xlogy(total, total))

    ratio, rest, rest_size = np.zeros(len(count)), all_count - count, all_size - size
    at = (count >= FEWEST_IN_WINDOW) & is_well_above(count, size, rest, rest_size)
    ratio[at] = fit(count[at], size[at]) + fit(rest[at], rest_size[at]) - fit(all_count, all_size)
    return ratio


def is_well_above(
    count: ArrayLike, size: ArrayLike, other_count: ArrayLike, other_size: ArrayLike
) -> NDArray[np.bool_]:
    """Whether a share is far enough above another to matter."""
    odds = np.multiply(count, np.subtract(other_size, other_count))
    return odds > SMALLEST_ODDS_RATIO * np.multiply(other_count, np.subtract(size, count))


class Scan:
    """One series, cut into `levels`, in order. Their `spikes` are no part of their shares."""

    def __init__(self, counts: Counts, sizes: Counts, windows: Windows, false_alarm: float) -> None:
        self._counts, self._sizes, self._windows = counts.copy(), sizes.copy(), windows
        self._false_alarm = false_alarm
        self._log_limits = windows.log_weights + np.log(false_alarm)
        self.spikes: list[Window] = []
        self._settle(self._search(Window(0, len(counts))))
        # A window that stood out at first may be no higher than the level that it ends up in.
        while low := [x for x in self.spikes if not self._stands_out(x, counts, sizes)]:
            days = slice(*low[0])
            self._counts[days], self._sizes[days] = counts[days], sizes[days]
            self.spikes.remove(low[0])
            self._settle(self.levels)

    def level_around(self, spike: Window) -> Window:
        """The level that holds a spike."""
        return next(level for level in self.levels if level.stop > spike.start)

    def usual(self, window: Window) -> tuple[int, int]:
        """The reviews that have the label, and all reviews, outside the spikes."""
        days = slice(*window)
        return int(self._counts[days].sum()), int(self._sizes[days].sum())

    def _stands_out(self, spike: Window, counts: Counts, sizes: Counts) -> bool:
        own = counts[slice(*spike)].sum(), sizes[slice(*spike)].sum()
        return bool(is_well_above(*own, *self.usual(self.level_around(spike))))

    def _exceeds(self, one: Window, other: Window, p: float = _EDGE_P) -> bool:
        table = *self.usual(one), *self.usual(other)
        return bool(is_well_above(*table) and log_p_higher(*table) < np.log(p))

    def _strongest(self, within: Window) -> Window | None:
        """The surest window that passes its test, with each edge moved to where it fits best."""
        counts, sizes = (np.r_[0, x[slice(*within)].cumsum()] for x in (self._counts, self._sizes))

        def evidence(starts: Counts, stops: Counts) -> Floats:
            count, size = counts[stops] - counts[starts], sizes[stops] - sizes[starts]
            return _evidence(count, size, counts[-1], sizes[-1])

        starts, stops = (x.clip(*within) - within.start for x in self._windows[:2])
        margins = evidence(starts, stops) + self._log_limits
        # An exact p is never far below exp(-evidence), so most windows need no test.
        (near,) = np.nonzero(margins > np.maximum(self._log_limits, -5))
        count, size = (x[stops[near]] - x[starts[near]] for x in (counts, sizes))
        log_p = log_p_higher(count, size, counts[-1] - count, sizes[-1] - size)
        if not len(passed := near[log_p <= self._log_limits[near]]):
            return None
        best = passed[margins[passed].argmax()]
        edges = np.array([starts[best], stops[best]])
        for edge in (0, 1):
            tried = np.repeat(edges[:, None], len(counts), 1)
            tried[edge] = np.arange(len(counts))
            gains = evidence(tried.min(0), tried[1])
            if gains.max() > gains[edges[edge]] + _GAIN_TO_MOVE:
                edges[edge] = gains.argmax()
        return Window(*(edges + within.start).tolist())

    def _set_aside(self, spike: Window) -> None:
        """A spike that touches or holds another is one with it."""
        self._counts[slice(*spike)] = self._sizes[slice(*spike)] = 0
        joined = [x for x in self.spikes if x.start <= spike.stop and spike.start <= x.stop]
        starts, stops = zip(spike, *joined, strict=True)
        self.spikes = [x for x in self.spikes if x not in joined]
        self.spikes.append(Window(min(starts), max(stops)))

    def _edges(self, high: Window, within: Window, p: float) -> list[int]:
        """Those at which the share steps. If neither does alone, the two do together."""
        sides = Window(within.start, high.start), Window(high.stop, within.stop)
        inner = {edge: side for edge, side in zip(high, sides, strict=True) if self.usual(side)[1]}
        return [edge for edge, side in inner.items() if self._exceeds(high, side, p)] or list(inner)

    def _search(self, within: Window) -> list[Window]:
        """The levels of a stretch. Its spikes are set aside on the way."""
        while high := self._strongest(within):
            if self._windows.is_brief(high) and high.stop in self._edges(high, within, _EDGE_P):
                self._set_aside(high)
                continue
            # Each edge will be a change of its own, so it needs more evidence than a spike's.
            cuts = within.start, *self._edges(high, within, self._false_alarm), within.stop
            return [level for piece in pairwise(cuts) for level in self._search(Window(*piece))]
        return [within]

    def _merged(self, levels: list[Window]) -> list[Window]:
        """An early cut may turn out to part two levels that are alike."""
        for at, (old, new) in enumerate(pairwise(levels)):
            if not (self._exceeds(old, new) or self._exceeds(new, old)):
                return self._merged([*levels[:at], Window(old.start, new.stop), *levels[at + 2 :]])
        return levels

    def _cut(self, old: Window, new: Window) -> int:
        """A spike between two levels belongs to the higher one."""
        for spike in self.spikes:
            if spike.start <= new.start <= spike.stop:
                return spike.start if self._exceeds(new, old) else spike.stop
        return new.start

    def _settle(self, levels: list[Window]) -> None:
        cuts = 0, *(self._cut(*pair) for pair in pairwise(self._merged(levels))), len(self._sizes)
        self.levels = [Window(*piece) for piece in pairwise(cuts)]
