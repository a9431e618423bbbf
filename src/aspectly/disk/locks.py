"""A lock on a folder, which the system frees however its process ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from aspectly.errors import InputError

LOCK = ".aspectly.lock"


class FolderBusyError(InputError):
    """Another process, or thread, holds a folder's lock."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold an existing folder's lock.

    Raises:
        FolderBusyError: It is held already.
    """
    lock = FileLock(folder / LOCK, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout as error:
        message = f"Another run is writing to {folder}. Wait, or use another -o."
        raise FolderBusyError(message) from error
    try:
        yield
    finally:
        # Windows cannot delete an open file, and there `release` deletes it.
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
