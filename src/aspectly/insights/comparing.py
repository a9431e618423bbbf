"""Which labels grew, shrank or appeared from one set of reviews to another."""

from typing import NamedTuple

import numpy as np

from aspectly.insights.labels import Counts, Mask
from aspectly.insights.significance import clear_gaps


class Verdicts(NamedTuple):
    """For each label, `grew`, `shrank`, `appeared` or nothing; and whether it could be tested."""

    changes: list[str]
    is_tested: Mask


def compare_counts(first: Counts, first_size: int, second: Counts, second_size: int) -> Verdicts:
    """Compare how many reviews of each side have each label."""
    sign, is_tested = clear_gaps(second, second_size, first, first_size)
    cases = [sign < 0, sign == 0, first == 0]
    return Verdicts(np.select(cases, ["shrank", "", "appeared"], "grew").tolist(), is_tested)
