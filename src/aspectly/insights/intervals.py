"""95% intervals for shares."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aspectly.insights.labels import Flags, Floats

Z = NormalDist().inv_cdf(0.975)
# With fewer reviews than this, a share is marked as thin.
THIN = 30


class Interval(NamedTuple):
    """One value, with the ends of its interval."""

    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    """Values with their intervals. NaN stands for one that cannot be estimated."""

    value: Floats
    low: Floats
    high: Floats

    @classmethod
    def around(cls, value: Floats, margin: Floats) -> "Estimate":
        """A symmetric interval."""
        return cls(value, value - margin, value + margin)

    def at(self, index: int) -> Interval:
        """One of the values."""
        return Interval(*(float(part[index]) for part in self))

    @property
    def sign(self) -> NDArray[np.int64]:
        """1 or -1 where the whole interval lies on one side of zero, otherwise 0."""
        return np.where(self.low > 0, 1, np.where(self.high < 0, -1, 0))


def share(count: ArrayLike, total: ArrayLike) -> Estimate:
    """Wilson's interval, which stays sound for small counts."""
    size = np.where(np.asarray(total) > 0, total, np.nan)
    value = np.asarray(count) / size
    centre = (value + Z**2 / (2 * size)) / (1 + Z**2 / size)
    margin = Z * np.sqrt(value * (1 - value) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return Estimate(value, (centre - margin).clip(0, value), (centre + margin).clip(value, 1))


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Newcombe's interval for one share less another, independent one."""
    value = one.value - other.value
    below = np.hypot(one.value - one.low, other.high - other.value)
    return Estimate(
        value, value - below, value + np.hypot(one.high - one.value, other.value - other.low)
    )


def counts_by(codes: NDArray[np.integer], flags: Flags, size: int) -> NDArray[np.int64]:
    """[code, column]: how many rows with each code have each flag."""
    (rows, columns), width = flags.nonzero(), flags.shape[1]
    cells = codes[rows].astype(np.int64) * width + columns
    return np.bincount(cells, minlength=size * width).reshape(size, width)
