"""The one place that sets up DuckDB and passes data to it."""

import base64
import errno
import glob
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from numpy.typing import NDArray

from aspectly.parallel import usable_cores

Row = tuple[Any, ...]
Parameters = Sequence[object] | Mapping[str, object]
_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
}
_DISABLED_OPTIMIZERS = (
    # With it, how a Parquet column is encoded depends on where its rows came from.
    "statistics_propagation",
    # DuckDB takes a JSON file of any size for 42 rows, and would hold it all in memory to join it.
    "join_order",
    "build_side_probe_side",
)
# Past this much memory, queries spill to disk.
_BASE_MEGABYTES, _MEGABYTES_PER_THREAD, _MOST_MEGABYTES = 250, 75, 64_000
_ROWS_PER_GROUP = 20_480
_ROWS_PER_FETCH = 2048
_LINE_BYTES = 1 << 22


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode


def literal(text: str) -> str:
    """A text as an SQL expression. Views take no parameters, so users' words go through this."""
    escaped = text.encode(errors="replace").decode().replace("'", "''")
    if "\0" in escaped:
        return "('" + escaped.replace("\0", "' || chr(0) || '") + "')"
    return f"'{escaped}'"


def identifier(name: str) -> str:
    """A column's name, quoted for SQL."""
    return '"' + name.replace("\0", " ").replace('"', '""') + '"'


def single_spaced(text: str) -> str:
    """SQL for a text without outer or repeated white space."""
    space = r"[\s\p{Z}\x{0b}\x{85}]"
    # Most texts have only single spaces, and testing for that is far quicker than replacing.
    other = r"[\t-\r\x{85}]|[^\P{Z} ]|  "
    replaced = f"regexp_replace({text}, '{space}+', ' ', 'g')"
    return f"trim(if(regexp_matches({text}, '{other}'), {replaced}, {text}))"


def json_line(record: Mapping[str, object]) -> bytes:
    """A record as one line for `read_json_lines`."""
    return (_encode(record) + "\n").encode(errors="replace")


def _exact_path(path: Path) -> str:
    # DuckDB would take `*` for a pattern, `~` for the home folder and `a=b` for a partition.
    return f"{literal(glob.escape(str(path.absolute())))}, hive_partitioning = false"


def read_parquet(path: Path) -> str:
    """SQL for the rows of a Parquet file."""
    return f"read_parquet({_exact_path(path)})"


def json_types(types: Mapping[str, str]) -> dict[str, str]:
    """The SQL types in which `json_line` writes these columns. Bytes become Base64."""
    return {name: "VARCHAR" if kind == "BLOB" else kind for name, kind in types.items()}


def decoded(types: Mapping[str, str]) -> str:
    """SQL for columns that have their `json_types`, under their own types."""
    return ", ".join(
        f"{'from_base64' * (kind == 'BLOB')}({identifier(name)}) AS {identifier(name)}"
        for name, kind in types.items()
    )


def struct_list(types: Mapping[str, str]) -> str:
    """The SQL type of a JSON list of records with these columns."""
    fields = ", ".join(f"{identifier(name)} {kind}" for name, kind in json_types(types).items())
    return f"STRUCT({fields})[]"


def read_json_lines(path: Path, types: Mapping[str, str], longest_line: int) -> str:
    """SQL for the rows of a JSON Lines file, given each column's SQL type."""
    columns = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in types.items())
    return (
        f"read_json({_exact_path(path)}, format = 'newline_delimited', columns = {{{columns}}}, "
        f"maximum_object_size = {max(_LINE_BYTES, longest_line + 1)})"
    )


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Let Ctrl-C and a full disk look as they do outside DuckDB."""
    try:
        yield
    except (duckdb.IOException, duckdb.PermissionException) as error:
        raise OSError(errno.EIO, str(error).rpartition(": ")[2]) from error
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt | SystemExit):
            raise error.__cause__ from None
        raise


class Database:
    """An in-memory database that uses no network, and no folder but `scratch`.

    The methods that create a table or a view return its name, for use in later queries.
    A join holds its right side in memory, so put the long texts on the left.
    """

    def __init__(self, scratch: Path) -> None:
        self.scratch, self._numbers = scratch.absolute(), itertools.count()
        threads = usable_cores()
        self._megabytes = _BASE_MEGABYTES + _MEGABYTES_PER_THREAD * threads
        config: dict[str, Any] = _OFFLINE | {
            "threads": threads,
            "memory_limit": f"{self._megabytes}MB",
            "temp_directory": str(self.scratch / "spill"),
            "secret_directory": str(self.scratch),
        }
        self._connection = duckdb.connect(config=config)
        self.execute(f"SET home_directory = {literal(str(self.scratch))}")
        self.execute("SET enable_progress_bar = false; SET enable_external_file_cache = false")
        self.execute(f"SET disabled_optimizers = '{','.join(_DISABLED_OPTIMIZERS)}'")

    def close(self) -> None:
        """Free its memory and its spilled files."""
        self._connection.close()

    def _run(
        self, cursor: duckdb.DuckDBPyConnection, sql: str, parameters: Parameters
    ) -> duckdb.DuckDBPyConnection:
        while True:
            try:
                return cursor.execute(sql, parameters or None)
            except duckdb.OutOfMemoryException:
                # Not all can spill: a few thousand very long texts must fit at once.
                if self._megabytes > _MOST_MEGABYTES:
                    raise
                self._megabytes += self._megabytes // 2
                cursor.execute(f"SET memory_limit = '{self._megabytes}MB'")

    def execute(self, sql: str, parameters: Parameters = ()) -> None:
        """Run a statement."""
        self.rows(sql, parameters)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """All rows of a query."""
        with _plain_errors():
            return self._run(self._connection, sql, parameters).fetchall()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first value of a query, or `None` if it has no rows."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def count(self, query: str) -> int:
        """How many rows a query has."""
        return int(self.value(f"SELECT count(*) FROM ({query})"))

    def arrays(self, sql: str, parameters: Parameters = ()) -> dict[str, NDArray[Any]]:
        """A query's columns, by name. They must hold no NULL."""
        with _plain_errors():
            return dict(self._run(self._connection, sql, parameters).fetchnumpy())

    def batches(self, sql: str, size: int = _ROWS_PER_FETCH) -> Iterator[list[Row]]:
        """Stream a query's rows, `size` at a time. Other queries may run meanwhile."""
        with _plain_errors(), self._connection.cursor() as cursor:
            self._run(cursor, sql, ())
            while rows := cursor.fetchmany(size):
                yield rows

    def stream(self, sql: str) -> Iterator[Row]:
        """Stream a query's rows."""
        for rows in self.batches(sql):
            yield from rows

    def _name(self, purpose: str) -> str:
        return f"{purpose}_{next(self._numbers)}"

    def view(self, purpose: str, query: str) -> str:
        """Name a query."""
        name = self._name(purpose)
        self.execute(f"CREATE VIEW {name} AS {query}")
        return name

    def table(self, purpose: str, query: str, parameters: Parameters = ()) -> str:
        """Keep a query's result. It is not compressed, so keep long texts out of it."""
        name = self._name(purpose)
        self.execute(f"CREATE TABLE {name} AS {query}", parameters)
        return name

    def from_arrays(self, purpose: str, columns: Mapping[str, NDArray[Any]]) -> str:
        """Keep arrays of numbers as a table."""
        self._connection.register("arrays", dict(columns))
        name = self.table(purpose, "FROM arrays")
        self._connection.unregister("arrays")
        return name

    def drop(self, *tables: str) -> None:
        """Free the memory of tables that are no longer needed."""
        for name in tables:
            self.execute(f"DROP TABLE {name}")

    def copy(self, query: str, path: Path, options: str) -> int:
        """Write a query's result to a file, and return the number of its rows."""
        return int(self.value(f"COPY ({query}) TO {literal(str(path.absolute()))} ({options})"))

    def write_parquet(self, query: str, path: Path) -> None:
        """Write a query's result to a Parquet file."""
        self.copy(
            query,
            path,
            f"FORMAT parquet, ROW_GROUP_SIZE {_ROWS_PER_GROUP}, WRITE_BLOOM_FILTER false",
        )

    def load(
        self, purpose: str, types: Mapping[str, str], records: Iterable[Mapping[str, object]]
    ) -> str:
        """Stream records from Python into a view, given each column's SQL type."""
        path, longest = self.scratch / f"{self._name(purpose)}.jsonl", 0
        with path.open("wb") as file:
            for record in records:
                longest = max(longest, file.write(json_line(record)))
        typed = path.with_suffix(".parquet")
        lines = read_json_lines(path, json_types(types), longest)
        self.write_parquet(f"SELECT {decoded(types)} FROM {lines}", typed)
        path.unlink()
        return self.view(purpose, f"FROM {read_parquet(typed)}")
