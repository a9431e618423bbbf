"""Partial pooling: small groups show together how much groups differ, and so which ones do."""

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.labels import Counts
from aspectly.insights.significance import log_p_higher

_FEWEST_GROUPS, _FEWEST_WITH_LABEL = 10, 30
# How many reviews the other groups' share is worth, as a beta prior for one group's.
_PRIOR_SIZES = np.geomspace(1, 1000, 13)[:, None]
# The posterior chance that a gap has the other sign.
_DOUBT = 0.025
# A gap must show in the group's own reviews too, or the likeliest of many equal groups would pass.
_OWN_P = 0.005


def _label_signs(counts: Counts, sizes: Counts, level: float) -> NDArray[np.int64]:
    from scipy.special import betainc, betaln, ndtr

    mean, misses = counts.sum() / sizes.sum(), sizes - counts
    a, b = mean * _PRIOR_SIZES, (1 - mean) * _PRIOR_SIZES
    gains = (betaln(a + counts, b + misses) - betaln(a, b)).sum(1)
    gains -= counts.sum() * np.log(mean) + misses.sum() * np.log1p(-mean)
    # The likelihood-ratio test of the beta-binomial model against equal groups.
    if ndtr(-np.sqrt(2 * gains.max(initial=0))) > level:
        return np.zeros_like(counts)
    below = np.average(betainc(a + counts, b + misses, mean), 0, np.exp(gains - gains.max()))
    own, rest = (counts, sizes), (counts.sum() - counts, sizes.sum() - sizes)
    is_higher = (below < _DOUBT) & (log_p_higher(*own, *rest) < np.log(_OWN_P))
    is_lower = (below > 1 - _DOUBT) & (log_p_higher(*rest, *own) < np.log(_OWN_P))
    return np.asarray(is_higher.astype(np.int64) - is_lower)


def pooled_signs(counts: Counts, sizes: Counts, false_alarm: float) -> NDArray[np.int64]:
    """1 or -1 where a group's share is clearly above or below the mean.

    Args:
        counts: The reviews of [group, label].
        sizes: Each group's reviews.
        false_alarm: The chance that equal groups get any sign.
    """
    signs, totals = np.zeros_like(counts), counts.sum(0)
    (common,) = np.nonzero(np.minimum(totals, sizes.sum() - totals) >= _FEWEST_WITH_LABEL)
    for label in common if len(sizes) >= _FEWEST_GROUPS else ():
        signs[:, label] = _label_signs(counts[:, label], sizes, false_alarm / len(common))
    return signs
