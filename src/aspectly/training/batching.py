"""Group examples of like length into batches."""

import random
from collections.abc import Callable
from typing import TypeVar

ItemT = TypeVar("ItemT")
# Batches are drawn from this many examples, sorted by length: little padding, yet well mixed.
_SORTING_POOL = 1500


def repeats(weight: float, rng: random.Random) -> range:
    """How often this epoch shows an example, so that the mean is its weight."""
    return range(int(weight + rng.random()))


def shuffled_batches(
    items: list[ItemT], length: Callable[[ItemT], int], batch_tokens: int, rng: random.Random
) -> list[list[ItemT]]:
    """Batches of about `batch_tokens` tokens, padding included."""
    items = items.copy()
    rng.shuffle(items)
    batches: list[list[ItemT]] = []
    for start in range(0, len(items), _SORTING_POOL):
        batches.append([])
        for item in sorted(items[start : start + _SORTING_POOL], key=length):
            if batches[-1] and length(item) * (len(batches[-1]) + 1) > batch_tokens:
                batches.append([])
            batches[-1].append(item)
    rng.shuffle(batches)
    return batches
