"""What a file holds, for a user to confirm before the analysis."""

from collections.abc import Iterable, Mapping, Sequence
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


def _carried_over(table: Table, recognised: Columns, earlier: Sequence[Columns]) -> Columns | None:
    """A project's columns, as this table spells them. `None` if it has none of their texts.

    A file that lacks a column does not end its use: each role is that of the latest that had it.
    """
    own = {name_key(name): name for name in (LANGUAGE_COLUMN, *table.columns)}

    def present(names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(own[key] for key in map(name_key, names) if key in own))

    chosen: dict[str, Any] = {"by": present(name for one in earlier for name in one.by)}
    for role in ("id", "rating", "date"):
        if names := [name for one in earlier if (name := getattr(one, role))]:
            chosen[role] = next(iter(present(names)), getattr(recognised, role))
    for one in earlier:
        texts = {role: present(getattr(one, role)) for role in ("text", "likes", "dislikes")}
        if any(texts.values()):
            return Columns.model_validate(chosen | texts)
    return None


def _preview(table: Table, sheet: str | None, earlier: Sequence[Columns]) -> Preview:
    rows, questions = _survey(table)
    chosen = Columns.model_validate(recognise_columns(table), from_attributes=True)
    date = ColumnChooser(table, Choices()).date()
    if date is not None and table.columns[date] in questions:
        chosen.date = table.columns[date]
    carried = _carried_over(table, chosen, earlier)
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


def _sheets(path: Path, earlier: Sequence[Columns]) -> list[Preview]:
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


def previews(path: Path, earlier: Sequence[Columns]) -> tuple[Preview, list[Preview]]:
    """The file as one table, and each sheet apart if that table leaves some out.

    Args:
        path: The file.
        earlier: The `stored_columns` of the project that it is for, if any.

    Raises:
        InputError: The file cannot be read.
    """
    table = open_table(path)
    has_choice = table.left_out and ending(path) in WORKBOOKS
    return _preview(table, None, earlier), _sheets(path, earlier) if has_choice else []


def stored_columns(run: Path, manifest: Mapping[str, Any], scratch: Path) -> list[Columns]:
    """The columns of each of a run's inputs, the latest first."""
    signs, found = dict[str, int](), []
    # Only the store says which were likes and dislikes.
    if (run / REVIEWS.file).exists():
        with closing(Database(scratch)) as database:
            texts = texts_of(files.open_table(database, run, REVIEWS))
            query = f"SELECT field, arg_max(column_polarity, row) FROM {texts} GROUP BY field"
            signs = dict(database.rows(query))
    for one in reversed(manifest["inputs"]):
        text, likes, dislikes = (
            [name for name in one["text"] if signs.get(name, 0) == sign] for sign in (0, 1, -1)
        )
        others = {role: one[role] for role in ("id", "rating", "date", "by") if role in one}
        found.append(Columns(text=text, likes=likes, dislikes=dislikes, **others))
    return found
