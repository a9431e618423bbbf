"""Write an export as CSV, JSON Lines, Parquet or xlsx."""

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
        return f"{value}::VARCHAR"
    # An empty text would be written as "".
    return f"""CASE
        WHEN ascii({value}) NOT IN {tuple(map(ord, _FORMULA_STARTS))} THEN nullif({value}, '')
        WHEN regexp_full_match({value}, '{_NUMBER}') THEN {value}
        ELSE '''' || {value}
    END"""


def _csv(database: Database, export: Export, path: Path) -> None:
    # DuckDB's own header would rename columns that are blank or repeated.
    header = ", ".join(_csv_cell(literal(column.name), str) for column in export.columns)
    cells = ", ".join(_csv_cell(f"c{at}", one.kind) for at, one in enumerate(export.columns))
    query = f"SELECT {header} UNION ALL SELECT {cells} FROM ({export.query()})"
    database.copy(query, path, "FORMAT csv, HEADER false, NEW_LINE '\\r\\n'")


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
