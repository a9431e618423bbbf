"""Write the stored tables to a folder, and open them again."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from aspectly.errors import InputError
from aspectly.store.database import Database, identifier, read_parquet
from aspectly.store.schema import Table


@dataclass(frozen=True)
class Store:
    """A run's finished tables, as the names of views in `database`."""

    database: Database
    reviews: str
    opinions: str
    assignments: str


def open_table(database: Database, folder: Path, table: Table) -> str:
    """Create a view of a stored table. A column that is newer than the file is NULL.

    Raises:
        InputError: The file is missing or damaged.
    """
    path = folder / table.file
    try:
        present = {row[0] for row in database.rows(f"DESCRIBE FROM {read_parquet(path)}")}
    except (duckdb.Error, OSError) as error:
        raise InputError(f"{path} is missing or damaged. Analyse the input again.") from error
    columns = ", ".join(
        f"{identifier(name) if name in present else 'NULL'}::{kind} AS {identifier(name)}"
        for name, kind in table.types.items()
    )
    return database.view(table.name, f"SELECT {columns} FROM {read_parquet(path)}")


def save_table(database: Database, folder: Path, table: Table, query: str) -> str:
    """Write a query's rows as a stored table, and return the name of a view of it."""
    columns = ", ".join(
        f"{identifier(name)}::{kind} AS {identifier(name)}" for name, kind in table.types.items()
    )
    ordered = f"SELECT {columns} FROM ({query}) ORDER BY {table.order}"
    database.write_parquet(ordered, folder / table.file)
    return open_table(database, folder, table)
