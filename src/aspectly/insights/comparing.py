"""Which labels grew, shrank or appeared from one set of reviews to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aspectly.insights.labels import Counts, Floats, Mask, ReviewLabels, Subject
from aspectly.insights.sides import Side
from aspectly.insights.significance import clear_gaps


class Verdicts(NamedTuple):
    """For each label, `grew`, `shrank`, `appeared` or nothing; and whether it could be tested."""

    changes: list[str]
    is_tested: Mask


class Difference(NamedTuple):
    """A subject's reviews on each side, and its verdict."""

    subject: Subject
    counts: tuple[int, int]
    change: str
    is_tested: bool


@dataclass(frozen=True)
class Contrast:
    """Two sides, compared by `label`: `issue` or `topic`. Clear, large differences come first."""

    label: str
    names: list[str]
    sizes: list[int]
    ratings: list[Floats]
    differences: list[Difference]


def compare_counts(first: Counts, first_size: int, second: Counts, second_size: int) -> Verdicts:
    """Compare how many reviews of each side have each label."""
    sign, is_tested = clear_gaps(second, second_size, first, first_size)
    cases = [sign < 0, sign == 0, first == 0]
    return Verdicts(np.select(cases, ["shrank", "", "appeared"], "grew").tolist(), is_tested)


def compare(counted: ReviewLabels, sides: Sequence[Side]) -> Contrast:
    """Compare the second side with the first, on every subject that either has."""
    subjects, masks = counted.labels.subjects, np.array([one.reviews for one in sides], np.int64)
    by_side = [masks @ counted.side(is_praise) for is_praise in (False, True)]
    counts = [by_side[is_praise][:, label] for label, is_praise in subjects]
    (first, second), sizes = np.array(counts, np.int64).reshape(-1, 2).T, masks.sum(1).tolist()
    changes, is_tested = compare_counts(first, sizes[0], second, sizes[1])
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    found = map(Difference, subjects.values(), pairs, changes, is_tested.tolist())

    def rank(one: Difference) -> tuple[bool, float]:
        return not one.change, -abs(one.counts[1] / sizes[1] - one.counts[0] / sizes[0])

    return Contrast(
        counted.labels.column,
        [one.name for one in sides],
        sizes,
        [counted.ratings[one.reviews] for one in sides],
        sorted((one for one in found if any(one.counts)), key=rank),
    )
