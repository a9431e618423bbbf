"""CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[-+](?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
RowWriter = Callable[[Iterable[object]], None]


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


@contextmanager
def csv_writer(path: Path, columns: Iterable[str]) -> Iterator[RowWriter]:
    """Yield a function that writes a row. A cell that starts like a formula gains a `'`."""
    # JSON can hold half an emoji, which UTF-8 cannot. One "?" for it keeps the offsets true.
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)

        def write(row: Iterable[object]) -> None:
            writer.writerow(map(_as_text, row))

        write(columns)
        yield write
