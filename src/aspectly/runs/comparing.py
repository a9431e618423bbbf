"""Compare two parts of a stored run. The folder is only read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aspectly.errors import InputError
from aspectly.insights.comparing import Contrast, compare
from aspectly.insights.counting import count_labels
from aspectly.insights.labels import LabelSet
from aspectly.insights.sides import choose_sides
from aspectly.issues.grouping import ISSUE_KIND
from aspectly.reading.columns import find_column, is_language_column
from aspectly.reading.table import Table
from aspectly.runs.languages import with_languages
from aspectly.runs.manifest import FORMAT_VERSION, read_manifest
from aspectly.runs.run import Run
from aspectly.runs.stored import mend
from aspectly.runs.summary import topic_labels
from aspectly.store.database import Database, literal, single_spaced
from aspectly.store.files import Store, open_table
from aspectly.store.schema import COUNTS, TABLES


def _labels(store: Store) -> LabelSet:
    """The issues as the report has them, whatever the topics file says by now; or the topics."""
    issues = store.database.rows(
        f"""
        SELECT issue, mode(topic), mode({ISSUE_KIND})
        FROM {store.opinions} JOIN {store.assignments} USING (row, number)
        WHERE issue IS NOT NULL AND row IN (SELECT row FROM {store.reviews} WHERE {COUNTS})
        GROUP BY issue ORDER BY issue
        """
    )
    if not issues:
        found = store.database.rows(f"SELECT DISTINCT topic FROM {store.assignments} ORDER BY 1")
        return topic_labels(name for (name,) in found)
    names, topics, kinds = zip(*issues, strict=True)
    return LabelSet(
        "issue",
        names,
        kinds=dict(zip(names, kinds, strict=True)),
        topics=dict(zip(names, topics, strict=True)),
    )


def _column(table: Table, name: str) -> tuple[str, str]:
    """A column's own name, and SQL for its value."""
    if is_language_column(name):
        return name, "language"
    at = find_column(table, name)
    return table.columns[at], single_spaced(f"cells[{at + 1}]")


def compare_stored(
    database: Database, folder: Path, values: Sequence[str], by: str | None, split: str | None
) -> tuple[Contrast, Run]:
    """See `choose_sides`. `by` may be any column of the input.

    Raises:
        InputError: The folder holds no current run, or the sides cannot be made.
    """
    mend(folder)
    record = read_manifest(folder)
    if record["format_version"] < FORMAT_VERSION:
        raise InputError(f"An older aspectly wrote {folder}. Run `aspectly report` on it first.")
    store = Store(database, *(open_table(database, folder, table) for table in TABLES))
    run = Run(store.reviews, store.opinions, record["columns"], record)
    if by is not None:
        by, cell = _column(Table(folder, run.columns, lambda: iter(())), by)
        reviews = with_languages(database, run.reviews) if is_language_column(by) else run.reviews
        grouped = f"SELECT * REPLACE (MAP {{{literal(by)}: {cell}}} AS groups) FROM {reviews}"
        store = replace(store, reviews=database.view("reviews", grouped))
    counted = count_labels(store, _labels(store), [] if by is None else [by])
    return compare(counted, choose_sides(counted, values, by, split)), run
