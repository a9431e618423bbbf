"""How much lower a review is rated when it complains about a topic, the others held equal."""

from dataclasses import dataclass

import numpy as np

from aspectly.insights.intervals import Estimate
from aspectly.insights.verdicts import Flags, Floats

FEWEST_COMPLAINTS = 10
_CHUNK = 50_000


@dataclass(frozen=True)
class RatingCosts:
    """A cost for each topic, and their covariance, which is zero for one that has no estimate."""

    cost: Estimate
    covariance: Floats


def _regress(flags: Flags, ratings: Floats) -> tuple[Floats, Floats]:
    """Least squares with an intercept, and the HC3 covariance: ratings are far from normal."""
    chunks = [slice(start, start + _CHUNK) for start in range(0, len(flags), _CHUNK)]

    def design(rows: slice) -> Floats:
        return np.insert(flags[rows], 0, True, axis=1).astype(float)

    gram = np.sum([design(rows).T @ design(rows) for rows in chunks], axis=0)
    inverse = np.linalg.pinv(gram, 1e-11, hermitian=True)
    slopes = inverse @ np.sum([ratings[rows] @ design(rows) for rows in chunks], axis=0)
    spread = np.zeros_like(gram)
    for rows in chunks:
        x = design(rows)
        leverage = ((x @ inverse) * x).sum(1).clip(max=0.99)
        x *= ((ratings[rows] - x @ slopes) / (1 - leverage))[:, None]
        spread += x.T @ x
    # Topics that always come together have no effect of their own to estimate.
    slopes[~np.isclose(np.diag(inverse @ gram), 1, atol=1e-5)] = np.nan
    return slopes[1:], (inverse @ spread @ inverse)[1:, 1:]


def rating_costs(complaints: Flags, ratings: Floats) -> RatingCosts | None:
    """`None` if the ratings are missing or all alike."""
    rated = ~np.isnan(ratings)
    complaints, ratings = complaints[rated], ratings[rated]
    if not len(ratings) or ratings.min() == ratings.max():
        return None
    from scipy.special import stdtrit

    slopes, covariance = _regress(complaints, ratings)
    counts = complaints.sum(0)
    smaller_side = np.minimum(counts, len(ratings) - counts)
    known = (smaller_side >= FEWEST_COMPLAINTS) & ~np.isnan(slopes)
    covariance *= np.outer(known, known)
    # A rare topic's estimate rests on its few complaints, so those give the degrees of freedom.
    margin = stdtrit(np.maximum(smaller_side - 1, 1), 0.975) * np.sqrt(np.diag(covariance).clip(0))
    return RatingCosts(Estimate.around(np.where(known, -slopes, np.nan), margin), covariance)
