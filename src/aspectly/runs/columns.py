"""Choose a stored run's rating, date and groups afresh, from the cells that it keeps."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any

from aspectly.progress import messages
from aspectly.reading.columns import name_key
from aspectly.reading.corpus import Source
from aspectly.reading.roles import Choices
from aspectly.reading.table import Table
from aspectly.runs.run import Run
from aspectly.store.database import Database, literal
from aspectly.store.schema import REVIEW_INPUT, review_record

# By a review's stored column: the options that change it, and what `run.json` says of it.
_OPTIONS = {"rating": ("rating",), "date": ("date", "date_order"), "groups": ("by",)}
_RECORDED = _OPTIONS | {"rating": ("rating", "rating_scale", "rating_question")}


def notes_on(roles: Collection[str], notes: Iterable[str]) -> list[str]:
    """Those of an input's notes that speak of its `rating` or its `date`."""
    return [note for note in notes if any(re.search(rf"\b{x}s?\b", note) for x in roles)]


def input_tables(database: Database, run: Run) -> dict[str, Table]:
    """Each input's view of the rows. If one has `Shop` and another `shop`, each sees its own."""
    alike = defaultdict[str, list[int]](list)
    for at, column in enumerate(run.columns):
        if column.strip():
            alike[name_key(column)].append(at)
    twins = [pair for places in alike.values() for pair in permutations(places, 2)]
    filled = {
        at: {
            source
            for (source,) in database.rows(
                f"SELECT DISTINCT source FROM {run.reviews} WHERE cells[{at + 1}] <> ''"
            )
        }
        for at in {at for at, _ in twins}
    }

    def table(name: str, is_transcript: bool) -> Table:
        def rows() -> Iterator[list[str]]:
            query = f"SELECT cells FROM {run.reviews} WHERE source = {literal(name)}"
            return (cells for (cells,) in database.stream(query))

        hidden = {at for at, twin in twins if name in filled[twin] - filled[at]}
        own = ["" if at in hidden else column for at, column in enumerate(run.columns)]
        return Table(Path(name), own, rows, is_transcript=is_transcript)

    return {one["path"]: table(one["path"], bool(one.get("transcript"))) for one in run.inputs}


def _choices(record: Mapping[str, Any], changes: Mapping[str, Any]) -> Choices:
    # Format 1 recorded no rating or date, so those are recognised now.
    chosen = {role: record[role] or "" for role in ("id", "rating", "date") if role in record}
    if record.get("date"):
        chosen["date_order"] = record["date_order"]
    elif "date_order" in changes:
        chosen.pop("date", None)
    return Choices(**{"text": record["text"], "by": record.get("by", ()), **chosen, **changes})


def input_sources(database: Database, run: Run, changes: Mapping[str, Any]) -> dict[str, Source]:
    """Each input's columns as the run chose them, but for `changes`, the fields of `Choices`."""
    tables = input_tables(database, run)
    return {
        one["path"]: Source.of(tables[one["path"]], _choices(one, changes), one["path"])
        for one in run.inputs
    }


def _changed_record(old: dict[str, Any], source: Source, roles: Collection[str]) -> dict[str, Any]:
    new, outdated = source.record(), notes_on(roles, old["notes"])
    notes = [note for note in old["notes"] if note not in outdated] + notes_on(roles, source.notes)
    return old | {key: new[key] for role in roles for key in _RECORDED[role]} | {"notes": notes}


def with_columns(database: Database, run: Run, changes: Mapping[str, Any]) -> Run:
    """The run with other columns as its rating, date or groups. Texts and statuses stay.

    Raises:
        InputError: A column does not exist, or does not hold what it is chosen for.
    """
    sources = input_sources(database, run, changes)
    roles = [role for role, options in _OPTIONS.items() if changes.keys() & options]
    for note in dict.fromkeys(x for one in sources.values() for x in notes_on(roles, one.notes)):
        messages.print(f"Note: {note}.")
    types = {name: REVIEW_INPUT[name] for name in ("row", *roles)}

    def records() -> Iterator[dict[str, Any]]:
        for row, name, cells in database.stream(f"SELECT row, source, cells FROM {run.reviews}"):
            record = review_record(sources[name].review(row, cells))
            yield {column: record[column] for column in types}

    chosen = database.load("chosen", types, records())
    reviews = database.view(
        "reviews",
        f"""
        FROM (SELECT * EXCLUDE ({", ".join(roles)}) FROM {run.reviews})
        JOIN {chosen} USING (row)
        """,
    )
    inputs = [_changed_record(one, sources[one["path"]], roles) for one in run.inputs]
    return replace(run, reviews=reviews, record=run.record | {"inputs": inputs})
