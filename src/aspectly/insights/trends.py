"""Which shares really rose or fell."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.intervals import THIN
from aspectly.insights.labels import Floats, Mask
from aspectly.insights.periods import Periods

# The chance that a report on flat series shows any trend at all.
FALSE_ALARM = 0.02
_FEWEST_EVENTS = 10
_FEWEST_FOR_SPREAD = 4
Counts = NDArray[np.int64]


class Trend(NamedTuple):
    """A real change in one label's share: from the periods before `split` to those from it on."""

    label: int
    is_praise: bool
    split: int
    before: float
    after: float

    @property
    def is_rising(self) -> bool:
        """Whether the share grew."""
        return self.after > self.before

    @property
    def direction(self) -> str:
        """`rising` or `falling`."""
        return "rising" if self.is_rising else "falling"


def _scatter(counts: Counts, sizes: Counts, fitted: Floats) -> float:
    """How many times more the periods stray from a fit than sampling explains."""
    if len(sizes) < _FEWEST_FOR_SPREAD:
        return 1.0
    share = counts.sum() / sizes.sum()
    squares = ((counts - sizes * fitted) ** 2 / sizes).sum() / (share * (1 - share))
    return max(1.0, float(squares) / (len(sizes) - 2))


def _score(counts: Counts, sizes: Counts, shape: Counts | Mask) -> tuple[float, Floats]:
    """Cochran and Armitage's z for shares that follow `shape`, and the fitted shares."""
    share, centred = counts.sum() / sizes.sum(), shape - np.average(shape, weights=sizes)
    inertia = sizes @ centred**2
    slope = counts @ centred / inertia
    return float(abs(slope) * np.sqrt(inertia / share / (1 - share))), share + slope * centred


def _chance(counts: Counts, sizes: Counts, shape: Counts | Mask) -> float:
    z, fitted = _score(counts, sizes, shape)
    return 2 * NormalDist().cdf(-z / _scatter(counts, sizes, fitted) ** 0.5)


def _step_chance(counts: Counts, sizes: Counts, split: int) -> float:
    """Fisher's exact test of the periods from `split` on against those before."""
    from scipy.special import betaln

    total, events, late = sizes.sum(), counts.sum(), sizes[split:].sum()
    outcomes = np.arange(max(0, events + late - total), min(events, late) + 1)
    ways = -betaln(outcomes + 1, events - outcomes + 1)
    ways -= betaln(late - outcomes + 1, total - events - late + outcomes + 1)
    chances, seen = np.exp(ways - ways.max()), counts[split:].sum()
    tail = min(chances[outcomes >= seen].sum(), chances[outcomes <= seen].sum())
    return 2 * float(tail / chances.sum())


def _splits(sizes: Counts) -> list[int]:
    """The periods that have enough reviews both before them and from them on."""
    before = np.cumsum(sizes) - sizes
    return [int(at) for at in np.flatnonzero(np.minimum(before, sizes.sum() - before) >= THIN)]


def can_test(counts: Counts, sizes: Counts) -> bool:
    """Whether a series has the reviews that a test for a trend needs."""
    return min(counts.sum(), sizes.sum() - counts.sum()) >= _FEWEST_EVENTS and bool(_splits(sizes))


def _change(counts: Counts, periods: Periods, level: float) -> int | None:
    """Where best to split a series that steps or drifts."""
    sizes, order = periods.sizes, np.arange(len(counts))
    if not can_test(counts, sizes):
        return None
    splits = _splits(sizes)
    best = max(splits, key=lambda at: _score(counts, sizes, order >= at)[0])
    exact = _step_chance(counts, sizes, best)
    steps = max(exact, _chance(counts, sizes, order >= best)) < level / len(splits)
    # A few stray dates far from the rest would decide a slope, so two parts must differ too.
    drifts = _chance(counts, sizes, periods.numbers) < level and exact < 0.01
    return best if steps or drifts else None


def find_trends(complaints: Counts, praise: Counts, periods: Periods, ranked: int) -> list[Trend]:
    """Trends of the first `ranked` labels, largest first. Counts are [period, label]."""
    if len(periods.sizes) < 2 or not ranked:
        return []
    # Bonferroni's correction, for two tests of two series for each label.
    level, sizes, trends = FALSE_ALARM / (4 * ranked), periods.sizes, []
    for is_praise, table in ((False, complaints), (True, praise)):
        for label, counts in enumerate(table.T[:ranked]):
            if split := _change(counts, periods, level):
                parts = (slice(split), slice(split, None))
                before, after = (float(counts[x].sum() / sizes[x].sum()) for x in parts)
                trends.append(Trend(label, is_praise, split, before, after))
    return sorted(trends, key=lambda trend: -abs(trend.after - trend.before))
