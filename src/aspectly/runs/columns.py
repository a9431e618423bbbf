"""Choose a stored run's rating, date and groups afresh, from the cells that it keeps."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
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


def with_columns(database: Database, run: Run, changes: Mapping[str, Any]) -> Run:
    """The run with other columns as its rating, date or groups. Texts and statuses stay.

    Raises:
        InputError: A column does not exist, or does not hold what it is chosen for.
    """
    sources = input_sources(database, run, changes)
    for note in dict.fromkeys(note for source in sources.values() for note in source.notes):
        messages.print(f"Note: {note}.")
    types = {name: REVIEW_INPUT[name] for name in ("row", "rating", "date", "groups")}

    def records() -> Iterator[dict[str, Any]]:
        for row, name, cells in database.stream(f"SELECT row, source, cells FROM {run.reviews}"):
            record = review_record(sources[name].review(row, cells))
            yield {column: record[column] for column in types}

    chosen = database.load("chosen", types, records())
    reviews = database.view(
        "reviews",
        f"""
        FROM (SELECT * EXCLUDE (rating, date, groups) FROM {run.reviews})
        JOIN {chosen} USING (row)
        """,
    )
    inputs = [one | sources[one["path"]].record() for one in run.inputs]
    return replace(run, reviews=reviews, record=run.record | {"inputs": inputs})
