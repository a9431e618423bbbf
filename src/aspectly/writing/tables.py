"""Write a table as CSV, JSON Lines, Parquet or xlsx, row by row."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from aspectly.errors import InputError
from aspectly.writing.rows import Column, Row, distinct_names

RowWriter = Callable[[Row], object]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[-+](?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_PARQUET_ROWS = 10_000
XLSX_ROWS, XLSX_CELL = 1_048_576, 32_767


def _is_formula(cell: str) -> bool:
    return cell.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell)


def unguarded(cell: str) -> str:
    """A cell of our CSV, without the `'` that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


@contextmanager
def _csv(path: Path, columns: Sequence[Column]) -> Iterator[RowWriter]:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)

        def write(row: Row) -> None:
            writer.writerow([f"'{x}" if type(x) is str and _is_formula(x) else x for x in row])

        write([column.name for column in columns])
        yield write


@contextmanager
def _json_lines(path: Path, columns: Sequence[Column]) -> Iterator[RowWriter]:
    names, encode = distinct_names(columns), json.JSONEncoder(ensure_ascii=False).encode
    # Many readers take these for the end of a line.
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}

    def line(row: Row) -> str:
        text = encode(dict(zip(names, row, strict=True)))
        return (text if text.isascii() else text.translate(breaks)) + "\n"

    with path.open("w", encoding="utf-8", newline="") as file:
        yield lambda row: file.write(line(row))


@contextmanager
def _parquet(path: Path, columns: Sequence[Column]) -> Iterator[RowWriter]:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    kinds = {str: "string", int: "int64", float: "float64", bool: "bool"}
    types = (kinds[column.kind] for column in columns)
    schema = pyarrow.schema(list(zip(distinct_names(columns), types, strict=True)))
    rows: list[Row] = []

    def flush() -> None:
        if rows:
            writer.write_batch(pyarrow.record_batch(list(zip(*rows, strict=True)), schema))
        rows.clear()

    def write(row: Row) -> None:
        rows.append(row)
        if len(rows) == _PARQUET_ROWS:
            flush()

    with ParquetWriter(path, schema) as writer:
        yield write
        flush()


@contextmanager
def _xlsx(path: Path, columns: Sequence[Column]) -> Iterator[RowWriter]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    # A fixed time, so that the same results are the same bytes.
    book.set_properties({"created": datetime(2000, 1, 1)})
    lines = count()

    def write(row: Row) -> None:
        page, line = divmod(next(lines), XLSX_ROWS)
        if not line:
            sheet = book.add_worksheet(path.stem + (f" {page + 1}" if page else ""))
            sheet.freeze_panes(1, 0)
            if page:
                put(sheet, 0, header)
                return write(row)
        return put(book.worksheets()[-1], line, row)

    def put(sheet: Workbook.worksheet_class, line: int, row: Row) -> None:
        for column, value in enumerate(row):
            if isinstance(value, str) and len(value) > XLSX_CELL:
                raise too_long_for_xlsx()
            if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
                # XlsxWriter would put such a text into the sheet as XML.
                sheet.write_rich_string(line, column, value[:1], value[1:2], value[2:])
            elif value not in (None, ""):
                (sheet.write_string if isinstance(value, str) else sheet.write)(line, column, value)

    write(header := [column.name for column in columns])
    try:
        with book:
            yield write
    except FileCreateError as error:
        raise error.args[0] from error


def too_long_for_xlsx() -> InputError:
    """The error for a cell that Excel would cut short."""
    return InputError(f"Excel holds {XLSX_CELL:,} characters in a cell. Choose another --format.")


_WRITERS = {"csv": _csv, "jsonl": _json_lines, "parquet": _parquet, "xlsx": _xlsx}


def table_writer(path: Path, columns: Sequence[Column]) -> AbstractContextManager[RowWriter]:
    """A function that writes a row, in the format that the file's name ends with."""
    return _WRITERS[path.suffix[1:]](path, columns)
