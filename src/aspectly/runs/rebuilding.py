"""Rebuild the results of stored runs: other topics or groups, a filter, or several runs as one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.prediction.workers import Workers
from aspectly.progress import progress_bar
from aspectly.runs.analysis import analyze_run
from aspectly.runs.columns import input_tables, notes_on, with_columns
from aspectly.runs.combining import check_alike, check_scales, combine
from aspectly.runs.folder import TOPICS, RunFolder
from aspectly.runs.manifest import read_manifest
from aspectly.runs.predicting import Meter
from aspectly.runs.run import Run
from aspectly.runs.stored import mend, open_run
from aspectly.runs.summary import Summary
from aspectly.runs.topic_choice import TopicSettings
from aspectly.selection.filters import row_filter
from aspectly.selection.status import before_analysis
from aspectly.store.database import Database


def _selected(database: Database, run: Run, where: Sequence[str]) -> Run:
    tables = input_tables(database, run)
    test = row_filter(database, run.reviews, [(x, tables[x["path"]]) for x in run.inputs], where)
    query = f"SELECT * REPLACE ({test} AS selected) FROM {run.reviews}"
    return replace(run, reviews=database.view("reviews", query))


def _filtered(database: Database, run: Run, where: Sequence[str], keeps_all: bool) -> Run:
    """Record the filter and, unless the run `keeps_all`, leave no trace of the other rows."""
    found = database.rows(f"SELECT DISTINCT source FROM {run.reviews} WHERE selected")
    if not (sources := {source for (source,) in found}):
        raise InputError(f"No row matches --where {' '.join(where)}.")
    record = run.record | {"where": list(dict.fromkeys([*run.record["where"], *where]))}
    if keeps_all:
        return replace(run, record=record)
    # The other notes name sheets and rows that may not be among these.
    inputs = [
        one | {"notes": notes_on(("rating", "date"), one["notes"])}
        for one in run.inputs
        if one["path"] in sources
    ]
    record |= {"rows_where": record["where"], "inputs": inputs, "learned": None}
    reviews = database.view("reviews", f"FROM {run.reviews} WHERE selected")
    opinions = database.view("opinions", f"FROM {run.opinions} SEMI JOIN {reviews} USING (row)")
    return Run(reviews, opinions, run.columns, record)


def _stored_topics(output: RunFolder, paths: Sequence[Path]) -> Path | None:
    """A file that the user has edited, or else that of the latest run."""
    edited = [output.edited_topics(), *(RunFolder(path).edited_topics() for path in paths)]
    written = [path / TOPICS for path in reversed(paths)]
    return next((path for path in (*edited, *written) if path and path.exists()), None)


def rebuild_report(
    paths: Sequence[Path],
    output: Path | None,
    topics: TopicSettings,
    changes: Mapping[str, Any],
    where: Sequence[str] = (),
    table_format: str | None = None,
    workers: Workers | None = None,
    meter: Meter = progress_bar,
) -> tuple[RunFolder, Summary]:
    """Write the topics, tables and report of stored runs again.

    Args:
        paths: The run folders, oldest first.
        output: The folder to write. `None` is the run's own.
        topics: The topics to keep, or the method that finds them.
        changes: Other columns to use, as fields of `Choices`.
        where: Conditions that the rows must meet.
        table_format: Of the exported tables. `None` is the first run's.
        workers: Who analyses the stored texts again. `None` keeps the stored opinions.
        meter: Shows their progress.

    Returns:
        The folder that was written, and what it says.

    Raises:
        InputError: A folder, column or condition cannot be used, or the runs are unlike.
    """
    distinct = {path.resolve(): path for path in paths}
    paths = list(distinct.values())
    for path in paths:
        mend(path)
    records = {str(path): read_manifest(path) for path in paths}
    own_format = records[str(paths[0])].get("format", "csv")
    is_in_place = output is None or output.resolve() in distinct
    if is_in_place and (len(paths) > 1 or table_format not in (None, own_format)):
        raise InputError("To combine runs or change the format, give a new folder with -o.")
    if not workers:
        check_alike(records, paths)
    folder = RunFolder(output or paths[0], table_format or own_format)
    with folder.opened() as database:
        topics = topics.or_from(_stored_topics(folder, paths))
        runs = [open_run(database, path) for path in paths]
        if workers:
            # Only a review that counts can be superseded, and one that was not read may count now.
            runs = [replace(x, reviews=before_analysis(database, x.reviews)) for x in runs]
        if changes:
            runs = [with_columns(database, run, changes) for run in runs]
        check_scales([one for run in runs for one in run.inputs])
        if where:
            runs = [_selected(database, run, where) for run in runs]
        run = combine(database, runs)
        if where:
            run = _filtered(database, run, where, keeps_all=is_in_place)
            topics = replace(topics, drops_unused=not is_in_place)
        folder.check_fits(database, run)
        if workers:
            run = analyze_run(database, run, workers, folder.path, meter)
        summary = folder.write(database, run, topics)
        if workers:
            folder.discard_cache()
    return folder, summary
