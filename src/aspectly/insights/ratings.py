"""How much lower a review is rated when it complains about a label, the others held equal."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from aspectly.insights.intervals import Estimate
from aspectly.insights.labels import Flags, Floats

FEWEST_COMPLAINTS = 10
_CHUNK_CELLS = 2_000_000


class Scale(NamedTuple):
    """The highest possible rating, and whether the question was a 0-10 "would you recommend"."""

    top: float = 5
    is_net_promoter: bool = False


STARS = Scale()


@dataclass(frozen=True)
class RatingCosts:
    """A cost for each label, and their covariance, which is zero for one that has no estimate."""

    cost: Estimate
    covariance: Floats


def _regress(flags: Flags, ratings: Floats) -> tuple[Floats, Floats]:
    """Least squares with an intercept, and the HC3 covariance: ratings are far from normal."""
    design = sparse.hstack([np.ones((len(ratings), 1)), sparse.csr_array(flags)], "csr", float)
    gram = (design.T @ design).toarray()
    inverse = np.linalg.pinv(gram, 1e-11, hermitian=True)
    slopes = inverse @ (design.T @ ratings)
    spread, step = np.zeros_like(gram), _CHUNK_CELLS // len(gram)
    for start in range(0, len(ratings), step):
        x = sparse.csr_array(design[start : start + step])
        leverage = (x * (x @ inverse)).sum(1).clip(max=0.99)
        x = x * ((ratings[start : start + step] - x @ slopes) / (1 - leverage))[:, None]
        spread += (x.T @ x).toarray()
    # Labels that always come together have no effect of their own to estimate.
    slopes[~np.isclose(np.diag(inverse @ gram), 1, atol=1e-5)] = np.nan
    return slopes[1:], (inverse @ spread @ inverse)[1:, 1:]


def _regress_pooled(flags: Flags, ratings: Floats) -> tuple[Floats, Floats]:
    """As `_regress`, but the rare labels share one slope, which is not reported."""
    is_common, size = flags.sum(0) >= FEWEST_COMPLAINTS, flags.shape[1]
    common, flags = np.flatnonzero(is_common), sparse.csr_array(flags)
    pooled = (flags @ (~is_common).astype(float))[:, None]
    own, spread = _regress(sparse.hstack([flags[:, common], sparse.csr_array(pooled)]), ratings)
    slopes, covariance = np.full(size, np.nan), np.zeros((size, size))
    slopes[common], covariance[np.ix_(common, common)] = own[:-1], spread[:-1, :-1]
    return slopes, covariance


def rating_costs(
    complaints: Flags, ratings: Floats, pools_rare: bool = False
) -> RatingCosts | None:
    """`None` if the ratings are missing or all alike.

    Give `pools_rare` for hundreds of labels, whose own slopes would use up a small file's ratings.
    """
    rated = ~np.isnan(ratings)
    complaints, ratings = complaints[rated], ratings[rated]
    if not len(ratings) or ratings.min() == ratings.max():
        return None
    from scipy.special import stdtrit

    slopes, covariance = (_regress_pooled if pools_rare else _regress)(complaints, ratings)
    counts = complaints.sum(0)
    smaller_side = np.minimum(counts, len(ratings) - counts)
    known = (smaller_side >= FEWEST_COMPLAINTS) & ~np.isnan(slopes)
    covariance *= np.outer(known, known)
    # A rare label's estimate rests on its few complaints, so those give the degrees of freedom.
    margin = stdtrit(np.maximum(smaller_side - 1, 1), 0.975) * np.sqrt(np.diag(covariance).clip(0))
    return RatingCosts(Estimate.around(np.where(known, -slopes, np.nan), margin), covariance)
