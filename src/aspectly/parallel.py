"""Spread work over the cores, and keep its order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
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


def map_groups(
    work: Callable[[ItemT], ResultT], groups: Iterable[Sequence[ItemT]], threads: int
) -> Iterator[list[ResultT]]:
    """Lazily yield each group's results. Threads share out items, so one big group uses all."""
    groups = iter(groups)
    first = list(islice(groups, 2))
    if len(first) == 1 and len(first[0]) <= 1:
        # One short text is not worth starting a thread for.
        yield [work(item) for item in first[0]]
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="aspectly")
    waiting: deque[list[Future[ResultT]]] = deque()
    ahead = 0
    try:
        for group in chain(first, groups):
            waiting.append([pool.submit(work, item) for item in group])
            ahead += len(group) or 1
            # The threads must have work while the oldest results are used and the next are made.
            while ahead - (len(waiting[0]) or 1) >= threads * _AHEAD_PER_THREAD:
                futures = waiting.popleft()
                ahead -= len(futures) or 1
                yield [future.result() for future in futures]
        for futures in waiting:
            yield [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


def map_each(
    work: Callable[[ItemT], ResultT], items: Iterable[ItemT], threads: int
) -> Iterator[ResultT]:
    """Like `map`, on threads."""
    return (result for (result,) in map_groups(work, ([item] for item in items), threads))
