"""What every input format is read as."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path

from aspectly.text.markup import encodable

UNSAVED_FORMULA = "#NO_SAVED_VALUE!"


class Unreadable(list[str]):
    """A row that could not be parsed. Its cells hold it as it stood."""


class Mended(list[str]):
    """A row that was put together in spite of a stray quote or line break."""


class Carried(str):
    """A merged cell's value, in a row below its first."""


class Short(list[str]):
    """A line with fewer cells than the header. `length` is how many it had before padding."""

    def __init__(self, cells: list[str], width: int) -> None:
        super().__init__(padded(cells, width))
        self.length = len(cells)


@dataclass(frozen=True)
class Table:
    """A file's columns, and a way to stream its rows, as often as needed.

    Cells are the file's own characters, never retyped. A row has at least one cell per column;
    it has more when it does not fit the header. Wholly empty rows are left out.

    Attributes:
        may_lack_header: Whether nothing shows that `columns` are names, and not a first review.
        questions: What a survey tool wrote below a column's name, by position.
        notes: How the file was understood.
        left_out: The parts of the file that are not read, and why.
    """

    path: Path
    columns: list[str]
    rows: Callable[[], Iterator[list[str]]]
    delimiter: str = ","
    lines_above_header: int = 0
    may_lack_header: bool = False
    is_transcript: bool = False
    questions: Mapping[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    def meaning(self, column: int) -> str:
        """What a column holds: a survey's question, or else the column's name."""
        return self.questions.get(column, self.columns[column])


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else str(value)


def cell_text(value: object) -> str:
    """A typed value, as a spreadsheet would save it in a CSV."""
    match value:
        case str():
            return encodable(value)
        case None:
            return ""
        case float() | datetime() if value != value:  # NaN and NaT mark missing values.
            return ""
        case datetime():
            return str(value.date() if value.time() == time() else value)
        case bytes():
            return value.decode(errors="backslashreplace")
        case bool() | list() | dict():
            return encodable(json.dumps(value, ensure_ascii=False, default=_plain))
    return str(value)


def filled(rows: Iterable[list[str]]) -> Iterator[list[str]]:
    """The rows that are not wholly empty."""
    return (row for row in rows if any(map(str.strip, row)))


def padded(row: list[str], width: int) -> list[str]:
    """A row with its empty last cells put back."""
    return row + [""] * (width - len(row))
