"""Write a set of files so that a failure or a kill leaves one whole set, old or new."""

import json
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from aspectly.errors import InputError

_SCRATCH = ".partial-"
# Written once the staged files are complete. From then on, a killed swap can be finished.
_PLAN = ".plan"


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


def _keep_permissions(scratch: Path, names: Sequence[str], old: Sequence[Path]) -> None:
    """A file keeps its mode and group. One with a new name is as private as the most private."""
    earlier = {path.name: path.stat() for path in old}
    for name in names if earlier else ():
        like = earlier.get(name) or min(earlier.values(), key=lambda one: one.st_mode & 0o077)
        # Some file systems have no modes, and a user may not be in the group.
        with suppress(OSError):
            (scratch / name).chmod(stat.S_IMODE(like.st_mode))
        with suppress(OSError, AttributeError):
            shutil.chown(scratch / name, group=like.st_gid)


def _swap_in(scratch: Path, folder: Path, names: Sequence[str], obsolete: Sequence[str]) -> None:
    """Move the old files out and the new ones in, or, if one is locked, put everything back.

    The manifest leaves first and comes last, so a folder that has one is whole.
    """
    replaced = dict.fromkeys(folder / name for name in (*reversed(names), *obsolete))
    old = [path for path in replaced if path.exists()]
    _keep_permissions(scratch, names, old)
    (scratch / _PLAN).write_text(json.dumps({"names": list(names), "obsolete": list(obsolete)}))
    moves = [(path, scratch / f"old-{path.name}") for path in old]
    moves += [(scratch / name, folder / name) for name in names]
    with ExitStack() as undo:
        undo.callback((scratch / _PLAN).unlink)
        for source, target in moves:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
    (scratch / _PLAN).unlink()


def has_unfinished_swap(folder: Path) -> bool:
    """Whether a process was killed, or still is at work, between the old files and the new."""
    return any(folder.glob(f"{_SCRATCH}*/{_PLAN}"))


def finish_swap(folder: Path) -> None:
    """Finish the swap of a process that was killed. Call it while holding the folder's lock."""
    for path in folder.glob(f"{_SCRATCH}*/{_PLAN}"):
        # A plan that was cut short had moved nothing yet.
        with suppress(ValueError):
            plan, planned_at = json.loads(path.read_bytes()), path.stat().st_mtime_ns
            for name in (Path(name).name for name in (*plan["obsolete"], *plan["names"])):
                new, target = path.parent / name, folder / name
                if target.exists() and target.stat().st_mtime_ns > planned_at:
                    continue  # The user has edited it since.
                if new.exists():
                    new.replace(target)
                elif name in plan["obsolete"]:
                    target.unlink(missing_ok=True)
        shutil.rmtree(path.parent, ignore_errors=True)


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
