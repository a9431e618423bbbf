"""What every input format is read as."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path


class Unreadable(list[str]):
    """A row that could not be parsed. Its last cell holds it as it stood."""


@dataclass(frozen=True)
class Table:
    """A file's columns, and a way to stream its rows, as often as needed.

    Cells are the file's own characters, never retyped. A row has at least one cell per column;
    it has more when it does not fit the header. Wholly empty rows are left out. `notes` tell the
    user how the file was understood.
    """

    path: Path
    columns: list[str]
    rows: Callable[[], Iterator[list[str]]]
    delimiter: str = ","
    lines_above_header: int = 0
    may_lack_header: bool = False
    is_transcript: bool = False
    notes: tuple[str, ...] = ()


def encodable(text: str) -> str:
    """JSON can hold half an emoji, which UTF-8 cannot. One "?" for it keeps the offsets true."""
    return text if text.isascii() else text.encode(errors="replace").decode()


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
