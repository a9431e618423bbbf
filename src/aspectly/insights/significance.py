"""Exact tests of one share against another, alone or over a whole table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aspectly.insights.labels import Floats, Mask

FALSE_DISCOVERY_RATE = 0.05
_NEGLIGIBLE = 1e-9


class Gaps(NamedTuple):
    """`sign` is 1 or -1 where a share is clearly higher or lower, and otherwise 0."""

    sign: NDArray[np.int64]
    is_tested: Mask


def log_p_higher(
    count: ArrayLike, size: ArrayLike, other_count: ArrayLike, other_size: ArrayLike
) -> Floats:
    """The log of Fisher's one-sided p that a share is above another. It is 0 for one that is not.

    SciPy's `hypergeom` gives the same, but is too slow to import, and to run on a large table.
    """
    from scipy.special import betaln

    def log_ways(chosen: Floats, left: Floats) -> Floats:
        return np.asarray(-betaln(chosen + 1, left + 1) - np.log(chosen + left + 1))

    given = np.array(np.broadcast_arrays(count, size, other_count, other_size), float)
    is_higher = given[0] * given[3] > given[2] * given[1]
    a, n, c, m = given[:, is_higher]
    b, d = n - a, m - c
    # The tail, as a multiple of its first term. Each next table moves one review across.
    tail, term, live, moved = np.ones(len(a)), np.ones(len(a)), np.arange(len(a)), 0
    while len(live):
        term *= (b[live] - moved) * (c[live] - moved)
        moved += 1
        term /= (a[live] + moved) * (d[live] + moved)
        tail[live] += term
        live, term = live[term > _NEGLIGIBLE], term[term > _NEGLIGIBLE]
    log_p = np.zeros(is_higher.shape)
    log_p[is_higher] = log_ways(a, b) + log_ways(c, d) - log_ways(a + c, b + d) + np.log(tail)
    return log_p


def _within(p: Floats, limits: Floats) -> Mask:
    """Those up to the largest p that is within the limit for its rank."""
    ranked = np.sort(p)
    # An exact p can equal its limit, and rounding must not decide.
    return np.asarray(p <= ranked[ranked <= limits * (1 + _NEGLIGIBLE)].max(initial=-1))


def clear_gaps(
    counts: ArrayLike,
    sizes: ArrayLike,
    other_counts: ArrayLike,
    other_sizes: ArrayLike,
    rate: float = FALSE_DISCOVERY_RATE,
) -> Gaps:
    """Compare many shares, so that on average at most `rate` of the clear gaps are false.

    Each direction of each cell is a test. One that no outcome could pass is left out (Tarone), and
    the rest go through Benjamini and Hochberg's procedure.
    """
    own, size, other, other_size = np.broadcast_arrays(counts, sizes, other_counts, other_sizes)
    both_ways, both_sizes, total = np.stack([own, other]), np.stack([size, other_size]), own + other

    def p_of(seen: NDArray[np.int64]) -> Floats:
        return np.exp(log_p_higher(seen, both_sizes, total - seen, both_sizes[::-1])).ravel()

    ranks = np.arange(1, both_ways.size + 1)
    is_tested = _within(p_of(np.minimum(total, both_sizes)), rate / ranks)
    p, is_clear = p_of(both_ways)[is_tested], np.zeros(both_ways.size, np.int64)
    is_clear[is_tested] = _within(p, rate * ranks[: len(p)] / len(p))
    higher, lower = is_clear.reshape(both_ways.shape)
    return Gaps(higher - lower, np.asarray(is_tested.reshape(both_ways.shape).any(0)))
