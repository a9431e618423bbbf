"""Make one run of several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.reading.corpus import Columns, distinct_names
from aspectly.runs.run import Run
from aspectly.selection.status import after_combining
from aspectly.selection.superseded import find_superseded
from aspectly.store.database import Database, literal


def _method(record: Mapping[str, Any]) -> dict[str, object]:
    """What decides a run's opinions. The checksums stand for the settings that name files."""
    settings = record["settings"]
    return {
        "aspects": sorted(settings.get("aspects") or ()),
        "extractor": settings.get("extractor"),
        "pruning": settings.get("prune"),
        "model": record.get("model"),
    }


def difference(record: Mapping[str, Any], other: Mapping[str, Any]) -> str | None:
    """The first thing in which two runs were analysed differently."""
    one, two = _method(record), _method(other)
    return next((key for key in one if one[key] != two[key]), None)


def check_alike(records: Mapping[str, Mapping[str, Any]], folders: Sequence[Path]) -> None:
    """Refuse runs that were analysed differently: what differs would show as a trend.

    Args:
        records: Each run's record, by what to call it.
        folders: The folders to name in the remedy.

    Raises:
        InputError: They differ.
    """
    (first, wanted), *others = records.items()
    for name, record in others:
        if differing := difference(wanted, record):
            command = " ".join(["aspectly report", *map(str, folders), "--reanalyze"])
            raise InputError(
                f"{first} and {name} differ in their {differing}, so their figures cannot be "
                "compared. To analyse the stored texts again in one way, run this, with any "
                "--aspect or model options that you use: "
                f"{command}{' -o NEW' * (len(folders) > 1)}"
            )


def _union(views: Sequence[str]) -> str:
    return " UNION ALL BY NAME ".join(f"FROM {view}" for view in views)


def _with_distinct_inputs(database: Database, runs: Sequence[Run]) -> list[Run]:
    """Two runs may have read different files of one name, even with the same columns."""
    names = distinct_names(one["path"] for run in runs for one in run.inputs)
    distinct: list[Run] = []
    for run in runs:
        inputs = [one | {"path": next(names)} for one in run.inputs]
        cases = [
            f"WHEN {literal(old['path'])} THEN {literal(new['path'])}"
            for old, new in zip(run.inputs, inputs, strict=True)
            if old != new
        ]
        source = f"CASE source {' '.join(cases)} ELSE source END" if cases else "source"
        reviews = database.view(
            "reviews", f"SELECT * REPLACE ({source} AS source) FROM {run.reviews}"
        )
        distinct.append(replace(run, reviews=reviews, record=run.record | {"inputs": inputs}))
    return distinct


def check_scales(inputs: Sequence[Mapping[str, Any]]) -> None:
    """Refuse to pool stars out of five with scores out of ten.

    Args:
        inputs: The inputs of one run or of several, as `run.json` lists them.

    Raises:
        InputError: Two are rated on different scales.
    """
    tops = {float(x["rating_scale"]): x["path"] for x in reversed(inputs) if x["rating_scale"]}
    if len(tops) > 1:
        low, high = min(tops), max(tops)
        raise InputError(
            f"{tops[low]} is rated up to {low:g}, and {tops[high]} beyond. Analyse them apart, or "
            "leave the ratings out with --rating ''. If they share a scale, join them in one file."
        )


def _moved(database: Database, run: Run, columns: Columns, first_row: int) -> Run:
    """A run with its rows numbered from `first_row` on, and its cells under all the columns."""
    places = columns.positions(run.columns)
    cells = ", ".join("''" if at is None else f"cells[{at + 1}]" for at in places)
    row = f"row + {first_row} AS row"
    reviews = f"SELECT * REPLACE ({row}, [{cells}] AS cells) FROM {run.reviews}"
    opinions = f"SELECT * REPLACE ({row}) FROM {run.opinions}"
    return replace(
        run, reviews=database.view("reviews", reviews), opinions=database.view("opinions", opinions)
    )


def combine(database: Database, runs: Sequence[Run]) -> Run:
    """One run with the rows of all, oldest first. A review that is in two counts in the later."""
    if len(runs) == 1:
        return runs[0]
    columns, parts, first_row = Columns(run.columns for run in runs), [], 0
    for run in _with_distinct_inputs(database, runs):
        parts.append(_moved(database, run, columns, first_row))
        first_row += database.value(f"SELECT coalesce(max(row) + 1, 0) FROM {run.reviews}")
    each = [part.reviews for part in parts]
    reviews = database.view("reviews", _union(each))
    reviews = after_combining(database, reviews, find_superseded(database, each))
    opinions = database.view("opinions", _union([part.opinions for part in parts]))
    record = dict(runs[-1].record)
    record["inputs"] = [one for run in parts for one in run.inputs]
    if filters := [one for run in runs for one in run.record.get("rows_where", ())]:
        record["where"] = record["rows_where"] = list(dict.fromkeys(filters))
    return Run(reviews, opinions, columns.names, record)
