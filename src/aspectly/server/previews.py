"""What a file holds, for a user to confirm before the analysis."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, get_args

from aspectly.errors import InputError
from aspectly.reading.columns import name_key
from aspectly.reading.corpus import recognise_columns
from aspectly.reading.dates import DateTally, UnclearDatesError
from aspectly.reading.formats import WORKBOOKS, ending, open_table
from aspectly.reading.roles import Choices, ColumnChooser, is_missing
from aspectly.reading.table import Table
from aspectly.reading.values import DateOrder, numeric_date
from aspectly.reading.workbooks import Workbook
from aspectly.review import LANGUAGE_COLUMN
from aspectly.runs.texts import texts_of
from aspectly.server.page_schemas import Columns, DateQuestion, Preview
from aspectly.store import files
from aspectly.store.database import Database
from aspectly.store.schema import REVIEWS

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 3, 140
_ROWS_SEARCHED_FOR_DATES = 2000
_MOST_SHEETS = 50


def _question(dates: DateTally, cells: Sequence[str]) -> DateQuestion | None:
    """`None` if the order is clear, or if no order would help."""
    try:
        dates.order()
    except UnclearDatesError as error:
        reason, _, remedy = str(error).rpartition(": ")
        readings = [
            {order: day for order in get_args(DateOrder) if (day := written.read(order))}
            for written in map(numeric_date, cells)
            if written
        ]
        if readings and "--date-order" in remedy:
            at = max(range(len(cells)), key=lambda at: len(set(readings[at].values())))
            days = {order: f"{day.day} {day:%B %Y}" for order, day in readings[at].items()}
            return DateQuestion(reason=reason, example=cells[at], readings=days)
    return None


def _survey(table: Table) -> tuple[int, dict[str, DateQuestion]]:
    """The number of rows, and a question for each column whose dates can be read in two ways."""
    places, examples = range(len(table.columns)), dict[int, list[str]]()
    for row in islice(table.rows(), _ROWS_SEARCHED_FOR_DATES):
        for at in (at for at in places if numeric_date(row[at])):
            examples.setdefault(at, []).append(row[at])
    rows, tallies = 0, {at: DateTally() for at in examples}
    for row in table.rows():
        rows += 1
        for at in (at for at in tallies if not is_missing(row[at])):
            tallies[at].add(row[at])
    asked = {table.columns[at]: _question(tallies[at], examples[at]) for at in tallies}
    return rows, {name: question for name, question in asked.items() if question}


def _has_text(chosen: Columns) -> bool:
    return bool(chosen.text or chosen.likes or chosen.dislikes)


def _carried_over(table: Table, recognised: Columns, earlier: Columns) -> Columns | None:
    """A project's columns, as this table spells them. `None` if it has none of their texts."""
    own = {name_key(name): name for name in (LANGUAGE_COLUMN, *table.columns)}
    chosen = recognised.model_dump()
    for role in ("text", "likes", "dislikes", "by"):
        chosen[role] = [own[key] for key in map(name_key, getattr(earlier, role)) if key in own]
    for role in ("id", "rating", "date"):
        name = getattr(earlier, role)
        chosen[role] = own.get(name_key(name), chosen[role]) if name else None
    return carried if _has_text(carried := Columns(**chosen)) else None


def _preview(table: Table, sheet: str | None, earlier: Columns | None) -> Preview:
    rows, questions = _survey(table)
    chosen = Columns.model_validate(recognise_columns(table), from_attributes=True)
    date = ColumnChooser(table, Choices()).date()
    if date is not None and table.columns[date] in questions:
        chosen.date = table.columns[date]
    carried = earlier and _carried_over(table, chosen, earlier)
    width = len(table.columns)
    return Preview(
        rows=rows,
        columns=table.columns,
        sample=[
            [x[:_SAMPLE_CHARACTERS] + "…" * (len(x) > _SAMPLE_CHARACTERS) for x in row[:width]]
            for row in islice(table.rows(), _SAMPLE_ROWS)
        ],
        chosen=(carried or chosen).model_copy(update={"sheet": sheet}),
        is_carried_over=bool(carried),
        date_questions=questions,
    )


def _sheets(path: Path, earlier: Columns | None) -> list[Preview]:
    book, found = Workbook(path), []
    if len(book.titles) > _MOST_SHEETS:
        raise InputError(f"{path} has over {_MOST_SHEETS} sheets that differ, which is the limit.")
    for title in book.titles:
        # An empty sheet, or one with no header, is no choice.
        with suppress(InputError):
            found.append(one := _preview(open_table(path, sheet=title), title, earlier))
            # A sheet of one column is more often a note than reviews.
            looks_right = _has_text(one.chosen) and one.rows and len(one.columns) > 1
            one.is_suggested = bool(looks_right) and title not in book.hidden
    return found


def previews(path: Path, earlier: Columns | None) -> tuple[Preview, list[Preview]]:
    """The file as one table, and each sheet apart if that table leaves some out.

    Args:
        path: The file.
        earlier: The columns of the project that it is for.

    Raises:
        InputError: The file cannot be read.
    """
    table = open_table(path)
    has_choice = table.left_out and ending(path) in WORKBOOKS
    return _preview(table, None, earlier), _sheets(path, earlier) if has_choice else []


def stored_columns(run: Path, manifest: Mapping[str, Any], scratch: Path) -> Columns:
    """The columns of a run's latest input. Only its store says which were likes and dislikes."""
    latest, signs = manifest["inputs"][-1], dict[str, int]()
    if (run / REVIEWS.file).exists():
        with closing(Database(scratch)) as database:
            texts = texts_of(files.open_table(database, run, REVIEWS))
            query = f"SELECT field, arg_max(column_polarity, row) FROM {texts} GROUP BY field"
            signs = dict(database.rows(query))
    text, likes, dislikes = (
        [name for name in latest["text"] if signs.get(name, 0) == sign] for sign in (0, 1, -1)
    )
    others = {role: latest[role] for role in ("id", "rating", "date", "by") if role in latest}
    return Columns(text=text, likes=likes, dislikes=dislikes, **others)
