"""A run's store as it was before its last added file, so that the file can be taken out."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from aspectly.disk.locks import locked
from aspectly.disk.staging import staged
from aspectly.runs.folder import STORE_FILES
from aspectly.runs.manifest import MANIFEST
from aspectly.server.records import checksum

_FOLDER, _FILES = ".undo-add", (*STORE_FILES, MANIFEST)


def _copy(source: Path, target: Path) -> None:
    for name in _FILES:
        shutil.copy(source / name, target)


class Snapshot:
    """It is named after the run that followed it, so it never takes back any later change.

    Args:
        folder: The run's.
        run: Gives a text that changes when the run's reviews do.
    """

    def __init__(self, folder: Path, run: Callable[[], str]) -> None:
        self._folder, self._run = folder, run

    def _path(self) -> Path:
        return self._folder / _FOLDER / checksum(self._run().encode())

    def exists(self) -> bool:
        """Whether there is one for the run as it is now."""
        return self._path().exists()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """If the block succeeds, the store of before it replaces the earlier snapshot."""
        arriving = self._folder / _FOLDER / "arriving"
        arriving.mkdir(parents=True, exist_ok=True)
        try:
            with locked(self._folder):
                _copy(self._folder, arriving)
            yield
            for path in {*arriving.parent.iterdir()} - {arriving}:
                shutil.rmtree(path)
            arriving.rename(self._path())
        finally:
            shutil.rmtree(arriving, ignore_errors=True)

    def restore(self) -> None:
        """Put the store back, whole or not at all. The report and the tables are then outdated."""
        path = self._path()
        with locked(self._folder), staged(self._folder, _FILES) as stage:
            _copy(path, stage)
        shutil.rmtree(path.parent, ignore_errors=True)
