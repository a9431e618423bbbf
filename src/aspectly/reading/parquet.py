"""Parquet. Nested fields become columns such as `review.text`."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from aspectly.disk.limits import check_columns, check_unpacked
from aspectly.errors import InputError
from aspectly.reading.table import Table, cell_text, filled

# Few, because one long text in a dictionary is copied into each row that has it.
_BATCH_ROWS = 32
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "enable_external_file_cache": False,
    "temp_directory": "",
    "threads": 1,
}
# Spark's timestamps past the year 2262 then read "infinity", and do not stop the reading.
_FILE = (
    "read_parquet($path, hive_partitioning = false, int96_as = 'timestamp_ns', "
    "utf8_validation = 'replace')"
)
_SIZE = "SELECT coalesce(sum(num_values + total_uncompressed_size), 0) FROM parquet_metadata($path)"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _fields(name: str, value: str, kind: Any) -> Iterator[tuple[str, str]]:
    """Each field's name, and SQL that gives it as a CSV would hold it."""
    if kind.id == "struct":
        for child, child_kind in kind.children:
            yield from _fields(f"{name}.{child}", f"({value}).{_identifier(child)}", child_kind)
    elif kind.id == "blob":
        yield name, value
    elif kind.id in ("list", "array", "map", "variant"):
        yield name, f"to_json({value})::VARCHAR"
    elif kind.id in ("float", "double"):
        yield name, f"CASE WHEN NOT isnan({value}) THEN {value}::VARCHAR END"
    elif kind.id.startswith("timestamp"):
        yield name, rf"regexp_replace({value}::VARCHAR, ' 00:00:00(\+00)?$', '')"
    else:
        yield name, f"{value}::VARCHAR"


@contextmanager
def _connection(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        with duckdb.connect(config=_SETTINGS) as connection:
            # Parquet stores such times in UTC, and a day must not depend on the machine.
            connection.execute("SET TimeZone = 'UTC'")
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except (duckdb.Error, UnicodeError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"Cannot read {path} as Parquet: {cause}") from error


def open_parquet(path: Path) -> Table:
    """Open a Parquet file, to stream its rows as text.

    Raises:
        InputError: The file is damaged, or past a limit.
    """
    file = {"path": glob.escape(str(path.absolute()))}
    with _connection(path) as connection:
        check_unpacked(path, connection.execute(_SIZE, file).fetchall()[0][0])
        described = connection.execute(f"FROM {_FILE} LIMIT 0", file).description
        fields = [
            field
            for name, kind, *_ in described
            for field in _fields(name, f"file.{_identifier(name)}", kind)
        ]
    check_columns(path, len(fields))
    query = f"SELECT {', '.join(value for _, value in fields)} FROM {_FILE} AS file"

    def rows() -> Iterator[list[str]]:
        size = 0
        with _connection(path) as connection:
            result = connection.execute(query, file)
            while batch := [list(map(cell_text, row)) for row in result.fetchmany(_BATCH_ROWS)]:
                size += sum(len(cell) for row in batch for cell in row)
                check_unpacked(path, size)
                yield from filled(batch)

    return Table(path, [name for name, _ in fields], rows)
