"""Progress and time left, on standard error."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
_LOG_SECONDS = 15
ItemT = TypeVar("ItemT")


@contextmanager
def progress_bar(action: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done. A log gets a line now and then, not a bar."""
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("left"),
        console=messages,
        transient=True,
        refresh_per_second=2,
        disable=not messages.is_terminal,
    )
    task = progress.add_task(action, total=total, completed=done)
    logged_at = time.monotonic()

    def report(completed: int) -> None:
        nonlocal logged_at
        progress.update(task, completed=completed)
        if progress.disable and time.monotonic() - logged_at > _LOG_SECONDS:
            logged_at, state = time.monotonic(), progress.tasks[0]
            left = timedelta(seconds=state.time_remaining or 0)
            messages.print(f"{action}: {state.percentage:.0f}%, {left} left")

    with progress:
        yield report


def tracked(items: Sequence[ItemT], action: str) -> Iterator[ItemT]:
    """Yield the items, and show how far that has got."""
    with progress_bar(action, len(items)) as report:
        for done, item in enumerate(items):
            report(done)
            yield item


@contextmanager
def waiting(action: str) -> Iterator[None]:
    """Say what is going on, with a moving bar and a clock, when its length is unknown."""
    messages.print(f"{action}.")
    columns = BarColumn(), TimeElapsedColumn()
    hidden = not messages.is_terminal
    with Progress(*columns, console=messages, transient=True, disable=hidden) as progress:
        progress.add_task(action, total=None)
        yield
