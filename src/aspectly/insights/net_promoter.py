"""The Net Promoter Score of ratings from 0 to 10."""

from typing import NamedTuple

import numpy as np

from aspectly.insights.intervals import Interval, Z
from aspectly.insights.labels import Floats

_LOWEST_PASSIVE, _LOWEST_PROMOTER = 7, 9


class NetPromoter(NamedTuple):
    """The score, from -100 to 100, and how many reviews are of each class."""

    score: Interval
    promoters: int
    passives: int
    detractors: int


def promoter_points(ratings: Floats) -> Floats:
    """100 for a promoter, -100 for a detractor and 0 for a passive. Their mean is the score."""
    points = 100.0 * np.digitize(ratings, [_LOWEST_PASSIVE, _LOWEST_PROMOTER]) - 100
    return np.where(np.isnan(ratings), np.nan, points)


def net_promoter(ratings: Floats) -> NetPromoter | None:
    """`None` if no review is rated."""
    points = promoter_points(ratings[~np.isnan(ratings)])
    if not len(points):
        return None
    # As if there were three more answers, so that a unanimous few do not give a sure score.
    values, weights = np.array([100, 0, -100]), np.array([0.75, 1.5, 0.75])
    counts = (points == values[:, None]).sum(1)
    weights += counts
    centre, score = np.average(values, weights=weights), float(points.mean())
    margin = Z * np.sqrt(np.average((values - centre) ** 2, weights=weights) / weights.sum())
    low, high = np.clip([centre - margin, centre + margin], [-100, score], [score, 100]).tolist()
    return NetPromoter(Interval(score, low, high), *counts.tolist())
