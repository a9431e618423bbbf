"""Write a set of files so that a failure leaves the earlier ones as they were."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from aspectly.errors import InputError

_SCRATCH = ".partial-"


def written_files(folder: Path, manifest: str, unlisted: Sequence[str]) -> list[str]:
    """The files that aspectly wrote here. `unlisted` are those of a manifest with no list."""
    # After a kill in the middle of a swap, the manifests are still in the scratch folder.
    paths = [folder / manifest, *folder.glob(f"{_SCRATCH}*/*{manifest}")]
    names: list[str] = []
    for path in paths:
        with suppress(OSError, ValueError, TypeError, AttributeError):
            record = json.loads(path.read_bytes())
            names += record.get("files", unlisted) if "format_version" in record else ()
    return names


def check_output_folder(
    folder: Path, names: Sequence[str], unlisted: Sequence[str] | None = None
) -> None:
    """Refuse to replace files that aspectly did not write. The last name is their manifest."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder to write into.")
    ours = written_files(folder, names[-1], unlisted or names)
    for path in (folder / name for name in names):
        if path.exists() and not (path.is_file() and path.name in ours):
            raise InputError(f"{path} exists, and aspectly did not write it. Use another folder.")


def _swap_in(scratch: Path, folder: Path, names: Sequence[str], obsolete: Sequence[str]) -> None:
    """Move the old files out and the new ones in, or, if one is locked, put everything back.

    The manifest leaves first and comes last, so a folder that has one is whole.
    """
    old = [name for name in (*reversed(names), *obsolete) if (folder / name).exists()]
    moves = [(folder / name, scratch / f"old-{name}") for name in dict.fromkeys(old)]
    moves += [(scratch / name, folder / name) for name in names]
    with ExitStack() as undo:
        for source, target in moves:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()


@contextmanager
def staged(folder: Path, names: Sequence[str], obsolete: Sequence[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder. Only if the block succeeds do the named files move into `folder`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch:
            yield Path(scratch)
            _swap_in(Path(scratch), folder, names, obsolete)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror or error}.") from error
    for abandoned in folder.glob(f"{_SCRATCH}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
