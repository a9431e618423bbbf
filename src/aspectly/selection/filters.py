"""`--where`: which rows of a stored run to keep, as SQL."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from aspectly.errors import InputError
from aspectly.reading.columns import find_column, is_language_column, name_key
from aspectly.reading.table import Table
from aspectly.store.database import Database, literal, single_spaced

_CONDITION = re.compile(r"(.*?)(!=|<=|>=|=|<|>)(.*)", re.DOTALL)


class _Condition(NamedTuple):
    name: str
    cell: str  # SQL
    sign: str
    value: str


def _parsed(condition: str, table: Table) -> _Condition:
    """A column may itself be called "Age > 18"."""
    name, sign, value = condition.partition("=")
    if not sign or name_key(name) not in map(name_key, table.columns):
        if not (found := _CONDITION.fullmatch(condition)):
            raise InputError(f"--where takes COL=VALUE, or != < <= > >=, not {condition!r}.")
        name, sign, value = found.groups()
    if is_language_column(name):
        return _Condition(name, "coalesce(language, '')", sign, value)
    column = find_column(table, name)
    return _Condition(table.columns[column], f"cells[{column + 1}]", sign, value)


def _plain(text: str) -> str:
    """5 and 5.0 are one value, but 007 and 7 are two."""
    folded = f"replace(replace(lower({single_spaced(text)}), 'ß', 'ss'), '\u03c2', '\u03c3')"
    return rf"regexp_replace({folded}, '^(\d+)\.0+$', '\1')"


def _equalities(conditions: Sequence[_Condition]) -> list[str]:
    """The `=` values of one column are alternatives."""
    listed: dict[tuple[str, str], list[str]] = {}
    for one in conditions:
        if one.sign in ("=", "!="):
            listed.setdefault((one.cell, one.sign), []).append(_plain(literal(one.value)))
    return [
        f"{_plain(cell)} {'IN' if sign == '=' else 'NOT IN'} ({', '.join(values)})"
        for (cell, sign), values in listed.items()
    ]


def _limit(condition: _Condition, is_date: bool) -> str:
    try:
        if is_date:
            return f"DATE '{date.fromisoformat(condition.value.strip())}'"
        if not math.isnan(number := float(condition.value)):
            return f"'{number}'::DOUBLE"
    except ValueError:
        pass
    wanted = "a date such as 2026-03-31" if is_date else "a number, or be the --date"
    raise InputError(f"To be compared by {condition.sign}, {condition.name!r} needs {wanted}.")


def _number(database: Database, rows: str, condition: _Condition) -> str:
    """SQL for a cell's number. It must be one, or blank, in all of these rows."""
    cell = single_spaced(condition.cell)
    number = f"try_cast({cell} AS DOUBLE)"
    if other := database.value(
        f"SELECT {cell} {rows} AND {cell} <> '' AND {number} IS NULL LIMIT 1"
    ):
        raise InputError(f"{condition.name!r} holds {other[:40]!r}, which is not a number.")
    return f"nullif({number}, 'nan'::DOUBLE)"


def row_filter(
    database: Database,
    reviews: str,
    inputs: Sequence[tuple[Mapping[str, Any], Table]],
    where: Sequence[str],
) -> str:
    """SQL for whether a review meets every condition. A missing value matches no comparison.

    Args:
        database: Where the tables are.
        reviews: The reviews of one run.
        inputs: Each input's entry in `run.json`, and its view of the run's columns.
        where: The conditions, such as `stars<=2`.

    Raises:
        InputError: A condition is malformed, names no column, or compares what is not a number.
    """
    dates = {record.get("date") for record, _ in inputs}
    alike: dict[tuple[tuple[str, ...], str | None], tuple[Table, list[str]]] = {}
    for record, table in inputs:
        key = tuple(table.columns), record.get("rating")
        alike.setdefault(key, (table, []))[1].append(literal(record["path"]))
    alternatives = []
    for (_, rating), (table, sources) in alike.items():
        conditions = [_parsed(one, table) for one in where]
        # Equalities go first, so that `age!=N/A` can clear the way for `age>25`.
        tests = [f"source IN ({', '.join(sources)})", *_equalities(conditions)]
        for one in (one for one in conditions if one.sign not in ("=", "!=")):
            limit = _limit(one, one.name in dates)
            if one.name in dates or one.name == rating:
                value = "date" if one.name in dates else "rating"
            else:
                value = _number(database, f"FROM {reviews} WHERE {' AND '.join(tests)}", one)
            tests.append(f"{value} {one.sign} {limit}")
        alternatives.append(f"({' AND '.join(tests)})")
    return f"coalesce({' OR '.join(alternatives)}, false)"
