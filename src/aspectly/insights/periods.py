"""Cut dates into periods that hold enough reviews to compare."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.intervals import THIN
from aspectly.insights.labels import Mask

Days = NDArray[np.datetime64]
# Each unit in NumPy's terms, how many of those it takes, and the first one's offset from 1970.
_UNITS = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}
# The span, in days, from which each unit is used.
_SHORTEST_SPANS = {"year": 2900, "quarter": 1130, "month": 110, "week": 21, "day": 0}
_PARTIAL_SHARE = 0.15
_FEWEST_PERIODS = 3


@dataclass(frozen=True)
class Periods:
    """The periods that have reviews, in order. `codes` gives the period of each dated review."""

    unit: str
    starts: list[date]
    ends: list[date]
    numbers: NDArray[np.int64]
    partial: list[bool]
    dated: Mask
    codes: NDArray[np.int64]
    first_day: date
    last_day: date

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The reviews in each."""
        return np.bincount(self.codes)

    def index_of(self, day: date) -> int:
        """The period that holds a day."""
        return bisect_right(self.starts, day) - 1

    @property
    def labels(self) -> list[str]:
        """A short name for each."""
        if self.unit == "quarter":
            return [f"{start.year} Q{(start.month + 2) // 3}" for start in self.starts]
        return [str(start)[: {"year": 4, "month": 7}.get(self.unit, 10)] for start in self.starts]


def _numbers(days: Days, unit: str) -> NDArray[np.int64]:
    base, length, offset = _UNITS[unit]
    return np.asarray((days.astype(f"datetime64[{base}]").astype(int) - offset) // length)


def _first_days(numbers: NDArray[np.int64], unit: str) -> Days:
    base, length, offset = _UNITS[unit]
    return (numbers * length + offset).astype(f"datetime64[{base}]").astype("datetime64[D]")


def _unit(days: Days) -> str:
    """By the span of most dates; then coarser, while periods are thin and several would remain."""
    early, late = np.percentile(days.astype(int), [1, 99])
    units = list(_UNITS)
    unit = next(unit for unit, span in _SHORTEST_SPANS.items() if late - early >= span)
    for coarser in units[units.index(unit) + 1 :]:
        is_thin = len(days) < THIN * len(np.unique(_numbers(days, unit)))
        if not is_thin or len(np.unique(_numbers(days, coarser))) < _FEWEST_PERIODS:
            break
        unit = coarser
    return unit


def cut_periods(days: Days) -> Periods | None:
    """`None` if no review has a date. A period is partial if the dates begin or end well inside."""
    dated = ~np.isnat(days)
    if not dated.any():
        return None
    days, unit = days[dated], _unit(days[dated])
    numbers, codes = np.unique(_numbers(days, unit), return_inverse=True)
    starts, ends = _first_days(numbers, unit), _first_days(numbers + 1, unit) - 1
    # A stray date far from the rest does not mean that the time up to it is covered.
    early, late = np.percentile(days.astype(int), [1, 99])
    usual = days[np.abs(days.astype(int) - (early + late) / 2) <= 0.6 * (late - early) + 1]
    uncovered = np.maximum(usual.min() - starts, ends - usual.max()) / (ends - starts + 1)
    partial = (uncovered > _PARTIAL_SHARE).tolist()
    span = days.min().item(), days.max().item()
    return Periods(unit, starts.tolist(), ends.tolist(), numbers, partial, dated, codes, *span)
