"""Parquet. Nested fields become columns such as `review.text`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow
from pyarrow.parquet import ParquetFile

from aspectly.errors import InputError
from aspectly.reading.limits import check_unpacked
from aspectly.reading.table import Table, cell_text, filled

# Few, because one long text in a dictionary is copied into each row that has it.
_BATCH_ROWS = 32


def _flat(table: pyarrow.Table) -> pyarrow.Table:
    while any(pyarrow.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _values(column: pyarrow.ChunkedArray) -> list[object]:
    """As a Python float, a float32's 4.1 would be 4.099999904632568."""
    is_short = pyarrow.types.is_float32(column.type)
    return list((column.cast("string").cast("float64") if is_short else column).to_pylist())


@contextmanager
def _reading(path: Path) -> Iterator[ParquetFile]:
    try:
        with ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pyarrow.ArrowException, OSError, OverflowError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {error}") from error


def open_parquet(path: Path) -> Table:
    """Stream a file's rows as text."""
    with _reading(path) as file:
        columns, about = _flat(file.schema_arrow.empty_table()).column_names, file.metadata
        groups = map(about.row_group, range(about.num_row_groups))
        cells = about.num_rows * about.num_columns
        check_unpacked(path, cells + sum(group.total_byte_size for group in groups))

    def rows() -> Iterator[list[str]]:
        size = 0
        with _reading(path) as file:
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                table = _flat(pyarrow.Table.from_batches([batch]))
                size += table.nbytes
                check_unpacked(path, size)
                values = (map(cell_text, _values(column)) for column in table.columns)
                yield from filled(map(list, zip(*values, strict=True)))

    return Table(path, columns, rows)
