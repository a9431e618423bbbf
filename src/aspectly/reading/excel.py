"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape

from aspectly.errors import InputError
from aspectly.reading.header import SAMPLE_ROWS, Header, find_header, refuse_data_as_header
from aspectly.reading.limits import check_unpacked
from aspectly.reading.table import Table, cell_text, filled, padded

_BEFORE_WORD = re.compile(r" [^\W\d]")
_ZEROS = re.compile("00+")


@contextmanager
def workbook(path: Path) -> Iterator[Workbook]:
    """A workbook whose sheets are streamed, with formulas as their saved values."""
    try:
        with ZipFile(path) as archive:
            check_unpacked(path, sum(member.file_size for member in archive.infolist()))
        # Its warnings are about styles and extensions, which do not bear on the values.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(load_workbook(path, read_only=True, data_only=True)) as book:
            yield book
    except InputError:
        raise
    except (BadZipFile, OSError, KeyError, ValueError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or has a password"
        raise InputError(f"Cannot read {path} as an Excel workbook: {cause}.") from error


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return cell_text(unescape(value))
    # An id such as 007 is often the number 7 in the format 000.
    is_padded = type(value) is int and _ZEROS.fullmatch(cell.number_format or "")
    return str(value).zfill(len(cell.number_format)) if is_padded else cell_text(value)


def sheet_rows(sheet: Any) -> Iterator[list[str]]:
    """A sheet's rows that hold anything, each up to its last filled cell."""
    # Some tools record a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    for row in filled([_shown(cell) for cell in cells] for cells in sheet.iter_rows()):
        while not row[-1]:
            row.pop()
        yield row


def _amount_of_prose(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How much prose there is, and, to break a tie, how many rows."""
    return sum(len(_BEFORE_WORD.findall(cell)) for row in rows for cell in row), len(rows)


def open_excel(path: Path, sheet: str | None, text_columns: Sequence[str]) -> Table:
    """The named sheet, or else the one with the most words and all others that have its header."""
    with workbook(path) as book:
        titles = [one.title for one in book.worksheets]
        if sheet is not None and sheet not in titles:
            raise InputError(f"{path} has no sheet of cells named {sheet!r}. It has {titles}.")
        visible = (one for one in book.worksheets if one.sheet_state == "visible")
        sheets: list[Any] = list(visible) if sheet is None else [book[sheet]]
        recorded = {one.title: one.max_column or 0 for one in sheets}
        samples = {one.title: list(islice(sheet_rows(one), SAMPLE_ROWS)) for one in sheets}
    samples = {name: rows for name, rows in samples.items() if rows}
    if not samples:
        raise InputError(f"{path} is empty.")
    found = {
        name: find_header(rows, text_columns) or Header(0, is_certain=False)
        for name, rows in samples.items()
    }
    first = max(samples, key=lambda name: _amount_of_prose(samples[name][1:]))
    header = samples[first][found[first].row]
    refuse_data_as_header(path, header, found[first].is_certain or bool(text_columns))
    alike = [name for name, rows in samples.items() if rows[found[name].row] == header]
    width = max(len(row) for name in alike for row in samples[name])
    # A note may stand beside the table further down.
    if wider := [x for x in alike if recorded[x] > width and len(samples[x]) == SAMPLE_ROWS]:
        with workbook(path) as book:
            width = max(width, *(max(map(len, sheet_rows(book[name]))) for name in wider))

    def rows() -> Iterator[list[str]]:
        with workbook(path) as book:
            for name in alike:
                below = islice(sheet_rows(book[name]), found[name].row + 1, None)
                yield from (padded(row, width) for row in below if row != header)

    notes = [f"sheet {' and '.join(map(repr, alike))}"]
    if others := [name for name in samples if name not in alike]:
        notes.append(f"sheets not read: {', '.join(map(repr, others))} (see --sheet)")
    return Table(
        path,
        padded(header, width),
        rows,
        lines_above_header=found[first].row,
        may_lack_header=not found[first].is_certain,
        notes=tuple(notes),
    )
