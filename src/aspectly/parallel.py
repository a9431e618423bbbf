"""Spread work over the cores, and keep its order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")
_AHEAD_PER_THREAD = 16


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_groups(
    work: Callable[[ItemT], ResultT], groups: Iterable[Sequence[ItemT]], threads: int
) -> Iterator[list[ResultT]]:
    """Lazily yield each group's results. Threads share out items, so one big group uses all."""
    pool = ThreadPoolExecutor(threads, thread_name_prefix="aspectly")
    waiting: deque[list[Future[ResultT]]] = deque()
    ahead = 0
    try:
        for group in groups:
            waiting.append([pool.submit(work, item) for item in group])
            ahead += len(group) or 1
            while ahead > threads * _AHEAD_PER_THREAD:
                futures = waiting.popleft()
                ahead -= len(futures) or 1
                yield [future.result() for future in futures]
        for futures in waiting:
            yield [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
