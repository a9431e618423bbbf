"""Write an export as CSV, JSON Lines, Parquet or xlsx."""

import csv
import io
import re
from pathlib import Path

from aspectly.store.database import Database, identifier, literal
from aspectly.writing.columns import Export, distinct_names
from aspectly.writing.xlsx import write_xlsx

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Python and DuckDB both read this pattern.
_NUMBER = r"[-+](?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would run a cell of a CSV file."""
    return cell.startswith(_FORMULA_STARTS) and not re.fullmatch(_NUMBER, cell)


def _csv_cell(value: str, kind: type) -> str:
    if kind is bool:
        return f"CASE {value} WHEN true THEN 'True' WHEN false THEN 'False' END"
    if kind is not str:
        return value
    # An empty text would be written as "". `IN` would become a join, which loses the rows' order.
    return f"""CASE
        WHEN {value} = '' THEN NULL
        WHEN NOT list_contains({list(map(ord, _FORMULA_STARTS))}, ascii({value})) THEN {value}
        WHEN regexp_full_match({value}, '{_NUMBER}') THEN {value}
        ELSE '''' || {value}
    END"""


def _csv(database: Database, export: Export, path: Path) -> None:
    # DuckDB's own header would rename columns that are blank or repeated.
    text = io.StringIO()
    names = (column.name.replace("\0", " ") for column in export.columns)
    csv.writer(text).writerow(f"'{name}" if is_formula(name) else name for name in names)
    header = text.getvalue()
    cells = ", ".join(_csv_cell(f"c{at}", one.kind) for at, one in enumerate(export.columns))
    # With a prefix, DuckDB writes a line end between rows, and the suffix after the last.
    options = f"HEADER false, NEW_LINE '\\r\\n', PREFIX {literal(header)}, SUFFIX '\r\n'"
    if not database.copy(f"SELECT {cells} FROM ({export.query()})", path, f"FORMAT csv, {options}"):
        path.write_text(header, "utf-8", newline="")


def _json_lines(database: Database, export: Export, path: Path) -> None:
    names = distinct_names([column.name for column in export.columns])
    pairs = ", ".join(f"{literal(name)}, c{at}" for at, name in enumerate(names))
    line = f"json_object({pairs})::VARCHAR"
    # Many readers take these for the end of a line.
    for code in (0x85, 0x2028, 0x2029):
        line = f"replace({line}, chr({code}), '\\u{code:04x}')"
    options = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE '\\n'"
    database.copy(f"SELECT {line} FROM ({export.query()})", path, options)


def _parquet(database: Database, export: Export, path: Path) -> None:
    names = distinct_names([column.name or "column" for column in export.columns], str.lower)
    columns = ", ".join(f"c{at} AS {identifier(name)}" for at, name in enumerate(names))
    database.write_parquet(f"SELECT {columns} FROM ({export.query()})", path)


_WRITERS = {"csv": _csv, "jsonl": _json_lines, "parquet": _parquet, "xlsx": write_xlsx}


def write_export(database: Database, export: Export, path: Path) -> None:
    """Write a table in the format that the file's name ends with.

    Raises:
        InputError: Excel cannot hold the table.
        OSError: The file cannot be written.
    """
    _WRITERS[path.suffix[1:]](database, export, path)
