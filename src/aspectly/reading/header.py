"""Find a table's header among its first rows. When in doubt, no row is skipped."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from aspectly.reading.columns import is_usual_text_name, same_name

Row = Sequence[str]
_MOST_TITLE_ROWS = 20
_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d.,/:\- TZ]*")
_LONGEST_LABEL = 4


class Header(NamedTuple):
    """The header's position, and whether anything shows that it is one."""

    row: int
    is_certain: bool


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_number(cell: str) -> bool:
    return _NUMBER_OR_DATE.fullmatch(cell) is not None


def _is_statement(cell: str) -> bool:
    words = cell.split()
    return len(words) > _LONGEST_LABEL and "?" not in cell and not cell.rstrip().endswith(":")


def looks_like_data(row: Row) -> bool:
    """Whether a cell is a number, a date or a statement."""
    return any(_is_number(cell) or _is_statement(cell) for cell in row)


def _heads_numbers(row: Row, below: Sequence[Row]) -> bool:
    """A word above a column of numbers is its name."""
    if any(map(_is_number, row)):
        return False
    for column, name in enumerate(row):
        cells = [other[column] for other in below if column < len(other) and other[column].strip()]
        if name.strip() and cells and all(map(_is_number, cells)):
            return True
    return False


def _is_header(rows: Sequence[Row], index: int, wanted: Sequence[str]) -> bool:
    row = rows[index]
    # A title or a "Source: …" row fills fewer cells than the header below it.
    if len(row) == 1 or any(_filled(above) >= _filled(row) for above in rows[:index]):
        return False
    # In "Fun course, content" below the header "review", the space gives the prose away.
    if index and (any(map(_is_number, row)) or (len(rows[0]) == 1 and row[1].startswith(" "))):
        return False
    return _heads_numbers(row, rows[index + 1 : index + 6]) or any(
        is_usual_text_name(cell) or any(same_name(cell, name) for name in wanted) for cell in row
    )


def find_header(rows: Sequence[Row], wanted: Sequence[str]) -> Header | None:
    """The header of a table of several columns, or `None` if the rows form one column."""
    found = [i for i in range(min(len(rows), _MOST_TITLE_ROWS)) if _is_header(rows, i, wanted)]
    if found:
        # One filled cell, such as "Customer feedback", is a title if a fuller header follows.
        return Header(min(found, key=lambda i: _filled(rows[i]) == 1), is_certain=True)
    return Header(0, is_certain=False) if len(rows[0]) > 1 else None
