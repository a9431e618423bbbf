"""Each group's share of complaints and praise, beside that of all other reviews."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.intervals import THIN, Estimate, counts_by, difference, share
from aspectly.insights.labels import Flags, Memberships

MOST_GROUPS = 500
POOLED = "(all smaller groups)"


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
    """The groups of one column, largest first."""

    column: str
    names: list[str]
    sizes: NDArray[np.int64]
    complaints: Comparison
    praise: Comparison


def _compare(members: Memberships, sizes: NDArray[np.int64], flags: Flags) -> Comparison:
    counts = counts_by(members.codes, flags[members.reviews], len(sizes))
    others = flags.shape[0] - sizes
    own, rest = share(counts, sizes[:, None]), share(flags.sum(0) - counts, others[:, None])
    gap = difference(own, rest)
    return Comparison(
        counts, own, rest, gap, gap.sign * (np.minimum(sizes, others) >= THIN)[:, None]
    )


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


def compare_groups(column: str, members: Memberships, complaints: Flags, praise: Flags) -> Groups:
    """Compare each group of a column with all the reviews that are not in it."""
    members = _largest_first(members)
    sizes = np.bincount(members.codes, minlength=len(members.names))
    sides = (_compare(members, sizes, flags) for flags in (complaints, praise))
    return Groups(column, members.names, sizes, *sides)
