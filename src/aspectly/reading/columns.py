"""Find a column by the name that a user typed, and list names so that they can be typed."""

import re
import shlex
from collections.abc import Iterable
from difflib import get_close_matches

from aspectly.errors import InputError
from aspectly.reading.table import Table
from aspectly.review import LANGUAGE_COLUMN

_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def _one_line(name: str) -> str:
    return " ".join("".join(x if x.isprintable() else " " for x in name).split())


def name_key(name: str) -> str:
    """What names share that differ only in case, spacing and unseen characters."""
    return _one_line(name).casefold()


def is_language_column(name: str) -> bool:
    """Whether a name that the user gave means the column that the analysis adds."""
    return name_key(name) == LANGUAGE_COLUMN


def quoted(name: str) -> str:
    """A whole name on one line, quoted so that it can be pasted into a shell."""
    name = _one_line(name)
    if "'" not in name:
        return f"'{name}'"
    return shlex.quote(name) if _SPECIAL_IN_DOUBLE_QUOTES.search(name) else f'"{name}"'


def listed(table: Table, columns: Iterable[int]) -> str:
    """The quoted names of some columns, each with a survey's question if it has one."""
    return ", ".join(
        quoted(table.columns[i])
        + (f" ({_one_line(table.questions[i])})" if i in table.questions else "")
        for i in columns
    )


def find_column(table: Table, name: str) -> int:
    """Find a column that the user named.

    Args:
        table: The table to look in.
        name: The column's name, or the question that a survey tool wrote below it.

    Returns:
        The column's position.

    Raises:
        InputError: No column has the name, or several have.
    """
    key = name_key(name)
    found = (
        [i for i, column in enumerate(table.columns) if column == name]
        or [i for i, column in enumerate(table.columns) if name_key(column) == key]
        or [i for i, question in table.questions.items() if name_key(question) == key]
    )
    if len(found) > 1:
        raise InputError(f"{table.path} has {len(found)} columns named {name!r}. Rename one.")
    if not found:
        close = get_close_matches(name, table.columns, n=1)
        hint = f" Did you mean {quoted(close[0])}?" if close else ""
        names = listed(table, range(len(table.columns)))
        raise InputError(f"{table.path} has no column {name!r}.{hint} It has {names}.")
    return found[0]
