"""Import a run folder of format 1 or 2, whose only record is its exported tables."""

import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import duckdb

from aspectly.disk.limits import LONGEST_LINE
from aspectly.errors import InputError
from aspectly.opinion import Opinion, Span
from aspectly.reading.corpus import Source
from aspectly.reading.table import cell_text, padded
from aspectly.review import Review
from aspectly.runs.columns import input_sources
from aspectly.runs.run import Run
from aspectly.store.database import Database, decoded, read_parquet, struct_list
from aspectly.store.schema import OPINIONS, REVIEW_INPUT, opinion_record, review_record
from aspectly.writing.formats import is_formula

# The columns as those formats had them.
_ADDED_COLUMNS = 4
_OPINION_COLUMNS = (
    "row id field term aspect aspect_start aspect_end expression expression_start expression_end "
    "polarity strength confidence topic sentence rule phrase"
).split()
_OLD_REVIEW = {"row": "BIGINT", "source": "VARCHAR", "status": "VARCHAR", "count": "INTEGER"}
_OLD_REVIEW |= {"cells": "VARCHAR[]"}


def _csv_rows(path: Path) -> Iterator[list[str]]:
    """With the header, and without the `'` that kept a cell from being a formula."""
    csv.field_size_limit(LONGEST_LINE)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.reader(file):
            yield [x[1:] if x.startswith("'") and is_formula(x[1:]) else x for x in row]


def _rows(database: Database, path: Path, width: int) -> Iterator[list[str]]:
    """The rows of a table that aspectly wrote, so with no guesses about its layout."""
    if path.suffix == ".csv":
        yield from islice(_csv_rows(path), 1, None)
    elif path.suffix == ".jsonl":
        with path.open("rb") as file:
            yield from ([*map(cell_text, json.loads(line).values())] for line in file)
    elif path.suffix == ".parquet":
        yield from ([*map(cell_text, x)] for x in database.stream(f"FROM {read_parquet(path)}"))
    else:
        from aspectly.reading.workbooks import Workbook

        book = Workbook(path)
        for title in book.titles:
            yield from (padded(row, width) for row in islice(book.rows(title), 1, None))


def _old_reviews(rows: Iterator[list[str]], width: int) -> Iterator[dict[str, Any]]:
    for *cells, row, source, status, count in rows:
        if len(cells) != width:
            raise ValueError("A row does not fit the header.")
        known = {"row": int(row), "source": source, "status": status, "count": int(count)}
        yield known | {"cells": cells}


def _with_own_quotes(source: Source, cells: list[str], opinions: Sequence[dict[str, str]]) -> None:
    """A text's own `'` before a dash looks like the guard in CSV. The offsets tell them apart."""
    for one in opinions:
        name = "aspect" if one["aspect_end"] else "expression"
        column = source.table.columns.index(one["field"])
        words, end, text = one[name], int(one[f"{name}_end"] or 0), cells[column]
        start = end - len(words)
        if text[start:end] != words and f"'{text}"[start:end] == words:
            cells[column] = f"'{text}"


def _opinion(review: Review, old: dict[str, str]) -> Opinion:
    text = {one.name: one.text for one in review.texts}[old["field"]]
    aspect, expression = (
        Span.of(text, int(old[f"{name}_start"]), int(stop))
        if (stop := old[f"{name}_end"])
        else None
        for name in ("aspect", "expression")
    )
    # The sentence's offsets were not exported. It is the one that holds the spans.
    end = max((span.end for span in (aspect, expression) if span), default=0)
    start = text.find(old["sentence"], max(0, end - len(old["sentence"])))
    start = max(0, start if start >= 0 else text.rfind(old["sentence"], 0, end))
    return Opinion(
        aspect=aspect,
        term=old["term"] or None,
        expression=expression,
        strength=int(old["strength"]),
        confidence=float(old["confidence"]),
        sentence=Span(old["sentence"], start, start + len(old["sentence"])),
        rule=old["rule"] or None,
        phrase=old["phrase"] or None,
    )


def _reviews_with_opinions(
    database: Database, old: Run, path: Path, sources: dict[str, Source]
) -> Iterator[dict[str, Any]]:
    rows = _rows(database, path, len(_OPINION_COLUMNS))
    named = (dict(zip(_OPINION_COLUMNS, row, strict=True)) for row in rows)
    by_row = groupby(named, lambda one: int(one["row"]))
    for row, name, status, count, cells in database.stream(f"FROM {old.reviews}"):
        opinions_row, found = next(by_row, (None, iter(()))) if count else (row, iter(()))
        opinions = list(found)
        if opinions_row != row or len(opinions) != count:
            raise ValueError("The opinions are not those of the reviews.")
        _with_own_quotes(sources[name], cells, opinions)
        review = replace(sources[name].review(row, cells), status=status)
        # The old status decides, also for a row that would now be left out.
        is_unread = status in ("too_many_cells", "unreadable", "too_long")
        review.texts = [] if is_unread else sources[name].fields(cells)
        records = [
            {"number": number, "field": one["field"], **opinion_record(_opinion(review, one))}
            for number, one in enumerate(opinions)
        ]
        yield review_record(review) | {"opinions": records}


def _imported(database: Database, folder: Path, record: dict[str, Any]) -> Run:
    ending = record.get("format", "csv")
    reviews_file, opinions_file = (folder / f"{name}.{ending}" for name in ("reviews", "opinions"))
    columns = record.get("columns") or next(_csv_rows(reviews_file), [])[:-_ADDED_COLUMNS]
    rows = _rows(database, reviews_file, len(columns) + _ADDED_COLUMNS)
    old = Run(
        database.load("old", _OLD_REVIEW, _old_reviews(rows, len(columns))), "", columns, record
    )
    sources = input_sources(database, old, {})
    fields = {name: kind for name, kind in OPINIONS.types.items() if name != "row"}
    types = REVIEW_INPUT | {"opinions": struct_list(fields)}
    both = database.load(
        "imported", types, _reviews_with_opinions(database, old, opinions_file, sources)
    )
    flat = f"SELECT row, unnest(opinions, recursive := true) FROM {both}"
    opinions = f"SELECT {decoded(OPINIONS.types)} FROM ({flat})"
    inputs = [source.record() for source in sources.values()]
    return Run(both, database.view("opinions", opinions), columns, record | {"inputs": inputs})


def import_run(database: Database, folder: Path, record: dict[str, Any]) -> Run:
    """Load an old folder's reviews and opinions. The folder is not changed.

    Raises:
        InputError: Its tables are missing, or were edited.
    """
    try:
        return _imported(database, folder, record)
    except InputError:
        raise
    except (ValueError, KeyError, FileNotFoundError, csv.Error, duckdb.Error) as error:
        raise InputError(
            f"The reviews and opinions in {folder} were changed, and no longer fit each other. "
            "Analyse the input again."
        ) from error
