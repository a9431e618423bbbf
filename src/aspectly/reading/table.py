"""What every input format is read as."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Table:
    """A file's columns, and a way to stream its rows, as often as needed.

    Cells are the file's own characters, never retyped. A row has at least one cell per column;
    it has more when it does not fit the header. Wholly empty rows are left out.
    """

    path: Path
    columns: list[str]
    rows: Callable[[], Iterator[list[str]]]
    delimiter: str = ","
    lines_above_header: int = 0
    may_lack_header: bool = False
