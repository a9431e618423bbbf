"""`--where`: which rows of a stored run to keep."""

import operator
import re
from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import Any

from aspectly.errors import InputError
from aspectly.reading.columns import find_column, name_key
from aspectly.reading.corpus import Source
from aspectly.review import Review

Test = Callable[[Review], bool]
_CONDITION = re.compile(r"(.*?)(!=|<=|>=|=|<|>)(.*)", re.DOTALL)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _plain(value: str) -> str:
    """5 and 5.0 are one value, but 007 and 7 are two."""
    return re.sub(r"^(\d+)\.0+$", r"\1", " ".join(value.split()).casefold())


def _parts(condition: str, columns: Sequence[str]) -> tuple[str, ...]:
    """A column may itself be called "Age > 18"."""
    name, equals, value = condition.partition("=")
    if equals and name_key(name) in map(name_key, columns):
        return name, equals, value
    if found := _CONDITION.fullmatch(condition):
        return found.groups()
    raise InputError(f"--where takes COL=VALUE, or != < <= > >=, not {condition!r}.")


def _comparison(source: Source, column: int, is_date: bool, sign: str, value: str) -> Test:
    """Of the date, the rating or plain numbers. A row that has none does not match."""
    name = source.table.columns[column]
    try:
        limit = date.fromisoformat(value.strip()) if is_date else float(value)
    except ValueError:
        wanted = "a date such as 2026-03-31" if is_date else "a number, or be the --date"
        raise InputError(f"To be compared by {sign}, {name!r} needs {wanted}.") from None

    def own(review: Review) -> Any:
        if is_date or column == source.rating_column:
            return review.date if is_date else review.rating
        cell = review.cells[column].strip()
        try:
            return float(cell) if cell else None
        except ValueError:
            raise InputError(f"{name!r} holds {cell[:40]!r}, which is not a number.") from None

    return lambda review: (found := own(review)) is not None and _ORDERS[sign](found, limit)


def _membership(column: int, values: set[str], is_wanted: bool) -> Test:
    return lambda review: (_plain(review.cells[column]) in values) == is_wanted


def _row_filter(source: Source, dates: set[int | None], where: Sequence[str]) -> Test:
    """Every condition must hold, except that the `=` values of one column are alternatives."""
    tests: list[Test] = []
    listed: dict[tuple[int, bool], set[str]] = {}
    for condition in where:
        name, sign, value = _parts(condition, source.table.columns)
        column = find_column(source.table, name)
        if sign in _ORDERS:
            tests.append(_comparison(source, column, column in dates, sign, value))
        else:
            listed.setdefault((column, sign == "="), set()).add(_plain(value))
    # These go first, so that `age!=N/A` can clear the way for `age>25`.
    tests[:0] = [_membership(column, values, wanted) for (column, wanted), values in listed.items()]
    return lambda review: all(test(review) for test in tests)


def row_filter(sources: Collection[Source], where: Sequence[str]) -> Test:
    """The test for the rows of one run, whose inputs may have different columns."""
    dates = {source.date_column for source in sources}
    tests = {source.name: _row_filter(source, dates, where) for source in sources}
    return lambda review: tests[review.source](review)
