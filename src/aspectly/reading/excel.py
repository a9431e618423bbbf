"""Find the table of reviews among a workbook's sheets."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from aspectly.errors import InputError
from aspectly.reading.columns import name_key, quoted
from aspectly.reading.header import (
    NO_HEADER,
    SAMPLE_ROWS,
    Header,
    find_header,
    refuse_data_as_header,
    starts_with_a_review,
)
from aspectly.reading.table import Table, padded
from aspectly.reading.workbooks import Workbook

_BEFORE_WORD = re.compile(r" [^\W\d]")


def _amount_of_prose(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How much prose there is, and, to break a tie, how many rows."""
    return sum(len(_BEFORE_WORD.findall(cell)) for row in rows for cell in row), len(rows)


def _keys(row: Sequence[str]) -> list[str]:
    return list(map(name_key, row))


def open_excel(path: Path, sheet: str | None, text_columns: Sequence[str]) -> Table:
    """Open an xlsx, xls or ods workbook as one table.

    Args:
        path: The file.
        sheet: The sheet to read. By default, the one with the most words, and all others that
            have its header.
        text_columns: Names that the user gave. They help to tell the header from a title.

    Raises:
        InputError: The file is damaged or empty, has no such sheet, or has no header.
    """
    book = Workbook(path)
    if sheet is not None and sheet not in book.titles:
        raise InputError(f"{path} has no sheet of cells named {sheet!r}. It has {book.titles}.")
    titles = [x for x in book.titles if x not in book.hidden] if sheet is None else [sheet]
    samples = {name: list(islice(book.rows(name), SAMPLE_ROWS)) for name in titles}
    samples = {name: rows for name, rows in samples.items() if rows}
    if not samples:
        raise InputError(f"{path} is empty.")
    found = {
        name: find_header(rows, text_columns) or Header(0, is_certain=False)
        for name, rows in samples.items()
    }
    first = max(samples, key=lambda name: _amount_of_prose(samples[name][1:]))
    header, *below = samples[first][found[first].row :]
    if not found[first].is_certain and not text_columns:
        refuse_data_as_header(path, header, below)
    alike = [
        name for name, rows in samples.items() if _keys(rows[found[name].row]) == _keys(header)
    ]
    # A note may stand beside the table further down.
    width = max(book.width(name) for name in alike)
    is_headless = width == 1 and starts_with_a_review([x[0] for x in samples[first]], text_columns)

    def rows() -> Iterator[list[str]]:
        for name in alike:
            if is_headless:
                yield from book.rows(name)
            else:
                below = islice(book.rows(name), found[name].row + 1, None)
                yield from (padded(row, width) for row in below if row != header)

    others = [x for x in (*samples, *book.hidden) if x not in alike and sheet is None]
    return Table(
        path,
        ["text"] if is_headless else padded(header, width),
        rows,
        lines_above_header=found[first].row,
        may_lack_header=not found[first].is_certain,
        notes=(f"sheet {' and '.join(map(quoted, alike))}", *[NO_HEADER] * is_headless),
        left_out=(f"sheets not read: {', '.join(map(quoted, others))} (see --sheet)",)
        if others
        else (),
    )
