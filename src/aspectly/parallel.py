"""Spread work over the cores, and keep its order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")
_AHEAD_PER_THREAD = 16


def usable_cores() -> int:
    """The cores that this process may use, given its CPU affinity and its container's quota."""
    # Imported here, so that `--help` does not wait for it.
    from loky import cpu_count

    return int(cpu_count())


def map_each(
    work: Callable[[ItemT], ResultT], items: Iterable[ItemT], threads: int
) -> Iterator[ResultT]:
    """Like `map`, on threads."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:
        # One short text is not worth starting a thread for.
        yield from map(work, first)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="aspectly")
    waiting: deque[Future[ResultT]] = deque()
    try:
        for item in chain(first, items):
            waiting.append(pool.submit(work, item))
            # The threads must have work while the oldest result is used and the next are made.
            if len(waiting) > threads * _AHEAD_PER_THREAD:
                yield waiting.popleft().result()
        for future in waiting:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
