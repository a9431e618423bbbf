"""What a file holds, for a user to confirm before the analysis."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import get_args

from aspectly.errors import InputError
from aspectly.reading.corpus import recognise_columns
from aspectly.reading.dates import DateTally, UnclearDatesError
from aspectly.reading.formats import WORKBOOKS, ending, open_table
from aspectly.reading.roles import Choices, ColumnChooser, is_missing
from aspectly.reading.table import Table
from aspectly.reading.values import DateOrder, numeric_date
from aspectly.reading.workbooks import Workbook
from aspectly.runs.carrying import SINGLE_ROLES, carried_over
from aspectly.server.page_schemas import Columns, DateQuestion, Preview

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


def _carried_over(table: Table, recognised: Columns, earlier: Sequence[Choices]) -> Columns | None:
    """A project's columns. `None` if the table has none of their texts."""
    carried = carried_over(table, earlier, needs_all_texts=False)
    if not carried.texts:
        return None
    used = (role for role in SINGLE_ROLES if any(getattr(one, role) for one in earlier))
    renamed = {role: getattr(recognised, role) for role in used if not getattr(carried, role)}
    return Columns.model_validate(carried, from_attributes=True).model_copy(update=renamed)


def _preview(table: Table, sheet: str | None, earlier: Sequence[Choices]) -> Preview:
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


def _sheets(path: Path, earlier: Sequence[Choices]) -> list[Preview]:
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


def previews(path: Path, earlier: Sequence[Choices]) -> tuple[Preview, list[Preview]]:
    """The file as one table, and each sheet apart if that table leaves some out.

    Args:
        path: The file.
        earlier: The `stored_choices` of the project that it is for, if any.

    Raises:
        InputError: The file cannot be read.
    """
    table = open_table(path)
    has_choice = table.left_out and ending(path) in WORKBOOKS
    return _preview(table, None, earlier), _sheets(path, earlier) if has_choice else []
