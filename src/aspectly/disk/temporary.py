"""Temporary folders for users' text, which do not outlive their process for long."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from aspectly.disk.locks import LOCK, FolderBusyError, locked

_PREFIX = "aspectly-"
_CONTENT = "files"


def clear_abandoned_folders() -> None:
    """Delete the temporary folders of processes that were killed. A live one holds its lock."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, FolderBusyError):
            # The content comes after the lock, so a folder that is just being made is spared.
            is_ours = (folder / _CONTENT).is_dir() and (folder / LOCK).is_file()
            if is_ours and not folder.is_symlink():
                with locked(folder):
                    shutil.rmtree(folder / _CONTENT)
                folder.rmdir()


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Create a private folder, deleted on exit or, after a kill, by the next process to start."""
    clear_abandoned_folders()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX)))
        stack.enter_context(locked(folder))
        (folder / _CONTENT).mkdir()
        stack.callback(shutil.rmtree, folder / _CONTENT, ignore_errors=True)
        yield folder / _CONTENT
