"""Each group's share of complaints and praise, beside that of all other reviews."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.intervals import THIN, Estimate, counts_by, difference, share
from aspectly.insights.labels import Flags, Mask, Memberships
from aspectly.insights.pooling import pooled_signs
from aspectly.insights.significance import FALSE_DISCOVERY_RATE, clear_gaps

MOST_GROUPS = 500
POOLED = "(all smaller groups)"
_FOR_POOLING = 0.2


@dataclass(frozen=True)
class Comparison:
    """Arrays of [group, label]. `sign` is 1 or -1 where a group is clearly above or below."""

    counts: NDArray[np.int64]
    share: Estimate
    rest: Estimate
    gap: Estimate
    sign: NDArray[np.int64]


@dataclass(frozen=True)
class Groups:
    """The groups of one column, largest first.

    A group `is_tested` if it shows a gap, or has enough reviews for showing none to say anything.
    """

    column: str
    names: list[str]
    sizes: NDArray[np.int64]
    is_tested: Mask
    complaints: Comparison
    praise: Comparison


def _largest_first(members: Memberships) -> Memberships:
    """Past `MOST_GROUPS`, the smallest are pooled."""
    names = members.names
    counted = np.bincount(members.codes, minlength=len(names))
    order = sorted(range(len(names)), key=lambda code: (-counted[code], names[code]))
    ranks = np.argsort(order).clip(max=MOST_GROUPS)[members.codes]
    kept = [names[code] for code in order[:MOST_GROUPS]] + [POOLED] * (len(names) > MOST_GROUPS)
    # A review that is in two of the pooled groups counts once in the pool.
    pairs = np.unique(members.reviews.astype(np.int64) * len(kept) + ranks)
    return Memberships(kept, *np.divmod(pairs, len(kept)))


def compare_groups(
    column: str,
    members: Memberships,
    complaints: Flags,
    praise: Flags,
    rate: float = FALSE_DISCOVERY_RATE,
) -> Groups:
    """Compare each group of a column with all the reviews that are not in it.

    A gap is clear by an exact test or by partial pooling. The two share `rate`, the chance that
    equal groups show any gap in the whole table.
    """
    members, sides = _largest_first(members), (complaints, praise)
    sizes = np.bincount(members.codes, minlength=len(members.names))
    # Arrays of [side, group, label].
    counts = np.stack([counts_by(members.codes, x[members.reviews], len(sizes)) for x in sides])
    others = np.stack([x.sum(0) for x in sides])[:, None] - counts
    size, other_size = sizes[:, None], complaints.shape[0] - sizes[:, None]
    gaps = clear_gaps(counts, size, others, other_size, rate * (1 - _FOR_POOLING))
    pooled = np.hsplit(pooled_signs(np.hstack(list(counts)), sizes, rate * _FOR_POOLING), 2)
    signs = np.where(gaps.sign, gaps.sign, pooled)

    def side(at: int) -> Comparison:
        own, rest = share(counts[at], size), share(others[at], other_size)
        return Comparison(counts[at], own, rest, difference(own, rest), signs[at])

    is_large = np.minimum(size, other_size) >= THIN
    is_tested = np.asarray(((gaps.is_tested & is_large) | (signs != 0)).any((0, 2)))
    return Groups(column, members.names, sizes, is_tested, side(0), side(1))
