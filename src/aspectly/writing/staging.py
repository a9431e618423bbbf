"""Write a set of files so that a failure leaves the earlier ones as they were."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from aspectly.errors import InputError


def _is_manifest(path: Path) -> bool:
    try:
        return "format_version" in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError):
        return False


def check_output_folder(folder: Path, names: Sequence[str]) -> None:
    """Refuse to replace files that aspectly did not write. The last name is their manifest."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder to write into.")
    for path in (folder / name for name in names):
        if path.exists() and not (path.is_file() and _is_manifest(folder / names[-1])):
            raise InputError(f"{path} exists, and aspectly did not write it. Use another folder.")


def _swap_in(scratch: Path, folder: Path, names: Sequence[str]) -> None:
    """Move the old files out and the new ones in, or, if one is locked, put everything back."""
    moves = [(folder / name, scratch / f"old-{name}") for name in names if (folder / name).exists()]
    moves += [(scratch / name, folder / name) for name in names]
    with ExitStack() as undo:
        for source, target in moves:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()


@contextmanager
def staged(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """Yield a scratch folder. Only if the block succeeds do the named files move into `folder`."""
    check_output_folder(folder, names)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
            yield Path(scratch)
            _swap_in(Path(scratch), folder, names)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
