"""Which shares really rose or fell."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.intervals import THIN
from aspectly.insights.periods import Periods

# The chance that a report on flat series shows any trend at all.
FALSE_ALARM = 0.02
_FEWEST_EVENTS = 10
_FEWEST_FOR_SPREAD = 4
Counts = NDArray[np.int64]


class Trend(NamedTuple):
    """A real change in one topic's share: from the periods before `split` to those from it on."""

    topic: int
    is_praise: bool
    split: int
    before: float
    after: float


def _drift_chance(counts: Counts, sizes: Counts, times: Counts) -> float:
    """Cochran and Armitage's test, widened where periods scatter more than sampling explains."""
    from scipy.special import ndtr

    share, centred = counts.sum() / sizes.sum(), times - np.average(times, weights=sizes)
    variance, inertia = share * (1 - share), sizes @ centred**2
    slope = counts @ centred / inertia
    scatter = 1.0
    if len(sizes) >= _FEWEST_FOR_SPREAD:
        residuals = counts - sizes * (share + slope * centred)
        scatter = max(1.0, (residuals**2 / sizes).sum() / variance / (len(sizes) - 2))
    return 2 * float(ndtr(-abs(slope) * np.sqrt(inertia / variance / scatter)))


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


def _change(counts: Counts, periods: Periods, level: float) -> int | None:
    """Where to split a series that drifts, or that jumps in its latest periods."""
    sizes = periods.sizes
    if min(counts.sum(), sizes.sum() - counts.sum()) < _FEWEST_EVENTS:
        return None
    earlier = np.cumsum(sizes)[:-1]
    middle = 1 + int(np.abs(earlier - sizes.sum() / 2).argmin())
    # A few stray dates far from the rest would decide a slope, so the halves must differ too.
    drifts = _drift_chance(counts, sizes, periods.numbers) < level
    if drifts and _step_chance(counts, sizes, middle) < 0.05:
        return middle
    recent = int((sizes.sum() - earlier >= THIN).sum())
    return recent if recent and _step_chance(counts, sizes, recent) < level else None


def find_trends(complaints: Counts, praise: Counts, periods: Periods, ranked: int) -> list[Trend]:
    """Trends of the first `ranked` topics, largest first. Counts are [period, topic]."""
    if len(periods.sizes) < 2 or not ranked:
        return []
    # Bonferroni's correction, for two tests of two series for each topic.
    level, sizes, trends = FALSE_ALARM / (4 * ranked), periods.sizes, []
    for is_praise, table in ((False, complaints), (True, praise)):
        for topic, counts in enumerate(table.T[:ranked]):
            if split := _change(counts, periods, level):
                parts = (slice(split), slice(split, None))
                before, after = (float(counts[x].sum() / sizes[x].sum()) for x in parts)
                trends.append(Trend(topic, is_praise, split, before, after))
    return sorted(trends, key=lambda trend: -abs(trend.after - trend.before))
