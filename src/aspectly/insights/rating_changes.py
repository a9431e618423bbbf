"""Split the change in rating between two periods among the labels."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from aspectly.insights.intervals import THIN, Estimate, Z, counts_by
from aspectly.insights.labels import Flags, Floats
from aspectly.insights.periods import Periods
from aspectly.insights.ratings import RatingCosts

_MOST_PERIODS = 40


@dataclass(frozen=True)
class RatingChanges:
    """A row for each pair of periods. A label's part is its cost times the fall in its share."""

    means: Floats  # [period]
    pairs: list[tuple[int, int]]
    total: Estimate  # [pair]
    parts: Estimate  # [pair, label]
    left_over: Floats  # [pair]


def rating_changes(
    complaints: Flags, ratings: Floats, periods: Periods, costs: RatingCosts
) -> RatingChanges:
    """For every two of the latest periods that have enough ratings."""
    complaints, ratings = complaints[periods.dated], ratings[periods.dated]
    rated, count = ~np.isnan(ratings), len(periods.starts)
    codes, ratings = periods.codes[rated], ratings[rated]
    sizes = np.bincount(codes, minlength=count).astype(float)
    sizes[sizes == 0] = np.nan
    means = np.bincount(codes, ratings, count) / sizes
    mean_variances = np.bincount(codes, (ratings - means[codes]) ** 2, count) / sizes**2
    shares = counts_by(codes, complaints[rated], count) / sizes[:, None]
    share_variances = shares * (1 - shares) / sizes[:, None]

    pairs = list(combinations(np.flatnonzero(sizes >= THIN)[-_MOST_PERIODS:].tolist(), 2))
    old, new = np.array(pairs, int).reshape(-1, 2).T
    total = Estimate.around(
        means[new] - means[old], Z * np.sqrt(mean_variances[old] + mean_variances[new])
    )
    cost, fall = costs.cost.value, shares[old] - shares[new]
    variance = cost**2 * (share_variances[old] + share_variances[new])
    variance += fall**2 * np.diag(costs.covariance)
    parts = Estimate.around(cost * fall, Z * np.sqrt(variance))
    return RatingChanges(means, pairs, total, parts, total.value - np.nansum(parts.value, 1))
