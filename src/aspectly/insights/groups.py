"""Each group's share of complaints and praise, beside that of all other reviews."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.intervals import THIN, Estimate, counts_by, difference, share
from aspectly.insights.verdicts import Flags

MOST_GROUPS = 500
POOLED = "(all smaller groups)"


@dataclass(frozen=True)
class Comparison:
    """Arrays of [group, topic]. `sign` is 1 or -1 where a group is clearly above or below."""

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


def _compare(codes: NDArray[np.integer], sizes: NDArray[np.int64], flags: Flags) -> Comparison:
    counts, others = counts_by(codes, flags, len(sizes)), sizes.sum() - sizes
    own, rest = share(counts, sizes[:, None]), share(counts.sum(0) - counts, others[:, None])
    gap = difference(own, rest)
    return Comparison(
        counts, own, rest, gap, gap.sign * (np.minimum(sizes, others) >= THIN)[:, None]
    )


def compare_groups(
    column: str, names: list[str], codes: NDArray[np.int32], complaints: Flags, praise: Flags
) -> Groups:
    """Past `MOST_GROUPS`, the smallest are pooled."""
    counted = np.bincount(codes, minlength=len(names))
    order = sorted(range(len(names)), key=lambda code: (-counted[code], names[code]))
    ranks = np.argsort(order).clip(max=MOST_GROUPS)[codes]
    kept = [names[code] for code in order[:MOST_GROUPS]] + [POOLED] * (len(names) > MOST_GROUPS)
    sizes = np.bincount(ranks, minlength=len(kept))
    return Groups(column, kept, sizes, *(_compare(ranks, sizes, x) for x in (complaints, praise)))
