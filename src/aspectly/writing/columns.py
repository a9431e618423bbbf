"""An exported table, as typed columns over a query."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from aspectly.store.database import Database

SQL_TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE", bool: "BOOLEAN"}


class Column(NamedTuple):
    """A name, the type of its values, and the SQL for them. Any value may be NULL."""

    name: str
    kind: type
    sql: str


class Export(NamedTuple):
    """A table's columns, and the SQL from `FROM` on that gives its rows in order."""

    columns: Sequence[Column]
    source: str

    def query(self) -> str:
        """SQL for the typed rows. The columns are `c0`, `c1` and so on, as names may repeat."""
        values = (
            f"({column.sql})::{SQL_TYPES[column.kind]} AS c{at}"
            for at, column in enumerate(self.columns)
        )
        return f"SELECT {', '.join(values)} {self.source}"


def plain(kind: type, names: str) -> list[Column]:
    """Columns that the query has under the same names."""
    return [Column(name, kind, f'"{name}"') for name in names.split()]


def of_rows(
    database: Database, columns: Sequence[Column], rows: Iterable[Sequence[object]]
) -> Export:
    """An export of rows that were computed in Python."""
    types = {f"v{at}": SQL_TYPES[column.kind] for at, column in enumerate(columns)}
    loaded = database.load("rows", types, (dict(zip(types, row, strict=True)) for row in rows))
    columns = [column._replace(sql=name) for column, name in zip(columns, types, strict=True)]
    return Export(columns, f"FROM {loaded}")


def beside(own: Sequence[Column], fixed: Sequence[Column]) -> list[Column]:
    """The input's columns, to stand beside ours. One that has a name of ours makes way."""
    taken, names, columns = {one.name for one in fixed}, {one.name for one in own}, []
    for column in own:
        free = column.name
        while free in taken or (free != column.name and free in names):
            free += "_input"
        columns.append(column._replace(name=free))
    return columns


def distinct_names(names: Sequence[str], key: Callable[[str], str] = str) -> list[str]:
    """Names for a format that cannot repeat one, as `key` compares them. A second `x` is `x_2`."""
    seen, taken, distinct = Counter[str](), set(map(key, names)), []
    for name in names:
        seen[key(name)] += 1
        while seen[key(name)] > 1 and key(f"{name}_{seen[key(name)]}") in taken:
            seen[key(name)] += 1
        distinct.append(name if seen[key(name)] == 1 else f"{name}_{seen[key(name)]}")
    return distinct
