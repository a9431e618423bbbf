"""Carry a run's choice of columns over to a file that is added to it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.disk.temporary import temporary_folder
from aspectly.reading.columns import name_key
from aspectly.reading.corpus import Source
from aspectly.reading.formats import open_table
from aspectly.reading.roles import Choices
from aspectly.reading.table import Table
from aspectly.review import LANGUAGE_COLUMN
from aspectly.runs.texts import texts_of
from aspectly.store import files
from aspectly.store.database import Database
from aspectly.store.schema import REVIEWS

SINGLE_ROLES = ("id", "rating", "date")
_TEXT_ROLES = ("text", "likes", "dislikes")


def stored_choices(run: Path, manifest: Mapping[str, Any]) -> list[Choices]:
    """The columns of each of a run's inputs, the latest first."""
    signs, found = dict[str, int](), []
    # Only the store says which were likes and dislikes.
    if (run / REVIEWS.file).exists():
        with temporary_folder() as scratch, closing(Database(scratch)) as database:
            texts = texts_of(files.open_table(database, run, REVIEWS))
            query = f"SELECT field, arg_max(column_polarity, row) FROM {texts} GROUP BY field"
            signs = dict(database.rows(query))
    for one in reversed(manifest["inputs"]):
        text, likes, dislikes = (
            [name for name in one["text"] if signs.get(name, 0) == sign] for sign in (0, 1, -1)
        )
        others = {role: one[role] for role in (*SINGLE_ROLES, "by") if role in one}
        found.append(Choices(text, likes, dislikes, **others))
    return found


def carried_over(table: Table, earlier: Sequence[Choices], *, needs_all_texts: bool) -> Choices:
    """The earlier inputs' columns that this table has, as it spells them.

    A file that lacks a column does not end its use: each role is that of the latest that had it.

    Args:
        table: The new input.
        earlier: The run's `stored_choices`.
        needs_all_texts: Take an input's text columns only if the table has every one. With nobody
            to confirm, a title alone would stand in for a review column that was renamed.
    """
    own = {name_key(name): name for name in (LANGUAGE_COLUMN, *table.columns)}

    def present(names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(own[key] for key in map(name_key, names) if key in own))

    chosen: dict[str, Any] = {"by": present(name for one in earlier for name in one.by)}
    for role in SINGLE_ROLES:
        names = (name for one in earlier if (name := getattr(one, role)))
        chosen[role] = next(iter(present(names)), None)
    for one in earlier:
        if len(present(one.texts)) >= (len(one.texts) if needs_all_texts else 1):
            chosen |= {role: present(getattr(one, role)) for role in _TEXT_ROLES}
            break
    return Choices(**chosen)


def as_run_spells(by: Iterable[str], earlier: Sequence[Choices]) -> list[str]:
    """Columns to group by, each once. Under a second spelling, one would become two."""
    known = {name_key(name): name for one in earlier for name in one.by}
    return list(dict.fromkeys(known.get(name_key(name), name) for name in by))


def open_added(path: Path, name: str, given: Choices, earlier: Sequence[Choices]) -> Source:
    """Open a file with the columns that the user gave, and otherwise with the run's own.

    Raises:
        InputError: The file cannot be read, or its columns cannot be chosen.
    """
    table = open_table(path, given.encoding, given.texts or earlier[0].texts, given.sheet)
    carried = carried_over(table, earlier, needs_all_texts=True)
    unset = [role for role in SINGLE_ROLES if getattr(given, role) is None]
    unset += () if given.texts else _TEXT_ROLES
    kept = {role: getattr(carried, role) for role in unset}
    by = as_run_spells([*carried.by, *given.by], earlier)
    return Source.of(table, replace(given, **kept, by=by), name)
