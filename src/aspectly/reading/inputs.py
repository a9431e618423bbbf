"""From what the user typed to files: a folder gives its files, and `-` is standard input."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple, cast

from aspectly.disk.temporary import temporary_folder
from aspectly.errors import InputError
from aspectly.progress import messages
from aspectly.reading.formats import ENDINGS, ending
from aspectly.text.markup import encodable

STANDARD_INPUT = Path("-")
_GZIP = b"\x1f\x8b"
_SIGNATURES = {
    _GZIP: ".gz",
    b"PK\x03\x04": ".xlsx",
    b"PAR1": ".parquet",
    b"\xd0\xcf\x11\xe0": ".xls",
}


class Input(NamedTuple):
    """A file to read, and what to call it in the results."""

    path: Path
    name: str


def _files_in(folder: Path, output: Path) -> list[Path]:
    def is_ours(parent: Path) -> bool:
        return (parent / "run.json").exists() or parent.resolve() == output.resolve()

    if is_ours(folder):
        raise InputError(f"{folder} is a folder for results. Keep the inputs in another.")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not any(is_ours(folder / parent) for parent in path.relative_to(folder).parents)
    ]
    usable = dict.fromkeys(x for x in files if ending(x) in ENDINGS and x.stat().st_size)
    if others := [path.name for path in files if path not in usable]:
        messages.print(f"{folder}: {len(others):,} empty or other files not read: {others[:5]}")
    if not usable:
        raise InputError(f"{folder} holds no file that aspectly reads ({', '.join(ENDINGS)}).")
    return list(usable)


def _copy(source: BufferedIOBase, target: BufferedIOBase) -> None:
    # `shutil.copyfileobj` waits for a full buffer, and until then would leave a signal unhandled.
    while chunk := source.read1():
        target.write(chunk)


def _spooled(pipe: Path, copy: Path) -> Path:
    """A pipe can be read only once, and finding a table's layout takes several looks."""
    with copy.open("w+b") as file:
        if pipe == STANDARD_INPUT:
            _copy(cast(BufferedIOBase, sys.stdin.buffer), file)
        else:
            with pipe.open("rb") as source:
                _copy(source, file)
        file.seek(0)
        start = file.read(4)
    known = (suffix for mark, suffix in _SIGNATURES.items() if start.startswith(mark))
    return copy.replace(copy.with_suffix(next(known, pipe.suffix)))


@contextmanager
def input_files(given: Sequence[Path], output: Path) -> Iterator[list[Input]]:
    """Each file once, in the order given. Earlier results inside a folder are passed over."""
    inputs: dict[Path, Input] = {}
    with temporary_folder() as scratch:
        for number, path in enumerate(given):
            if path == STANDARD_INPUT or path.is_fifo():
                copy = _spooled(path, Path(scratch, f"standard-input-{number}"))
                inputs[copy] = Input(copy, "stdin" if path == STANDARD_INPUT else str(path))
            else:
                for file in _files_in(path, output) if path.is_dir() else [path]:
                    inputs.setdefault(file.resolve(), Input(file, encodable(str(file))))
        yield list(inputs.values())
