"""Find a table's header among its first rows. When in doubt, no row is skipped."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aspectly.errors import InputError
from aspectly.reading.broken_lines import is_code
from aspectly.reading.columns import name_key
from aspectly.reading.names import DISLIKES, LIKES, is_usual_text_name, plain_name
from aspectly.reading.table import Table

Row = Sequence[str]
SAMPLE_ROWS = 200
NO_HEADER = "no header: each row is a review"
_MOST_TITLE_ROWS = 20
_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d.,/:\- TZ]*")
_LONGEST_LABEL = 4
_PROMPT = re.compile(
    r"^(?:(?:q\d*|\d+)\W+)?(?:please|tell|describe|explain|share|if|any|in your|what|why|how)\b"
    r"|\bplease (?:tell|describe|explain|share|give|specify|provide)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b(?:reviews|feedback|comments|responses|survey|export)\b(?!.*[.!]$)", re.IGNORECASE
)
_ABBREVIATION = re.compile(r"\b(?:no|nr|id|etc|ref)\.$", re.IGNORECASE)
# What Qualtrics and SurveyMonkey write below the column names.
_SURVEY_LABEL = re.compile(r'\{"ImportId":.*|Open-Ended Response', re.IGNORECASE)
# A name such as Q1 or Q4_NPS_GROUP, which says less than the question below it.
_QUESTION_CODE = re.compile(r"[A-Za-z]{0,8} ?\d[\w.#]*")


class Header(NamedTuple):
    """The header's position, and whether anything shows that it is one."""

    row: int
    is_certain: bool


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_number(cell: str) -> bool:
    return _NUMBER_OR_DATE.fullmatch(cell) is not None


def _is_statement(cell: str) -> bool:
    words = cell.split()
    return len(words) > _LONGEST_LABEL and "?" not in cell and not cell.rstrip().endswith(":")


def _is_sentence(cell: str) -> bool:
    """Whether a cell reads as something that a reviewer wrote, and not as a survey's prompt."""
    cell = cell.strip()
    if " " not in cell or "?" in cell or cell.endswith(":") or _PROMPT.search(cell):
        return False
    if any(pattern.fullmatch(plain_name(cell)) for pattern in (LIKES, DISLIKES)):
        return False
    if cell.endswith((".", "!")):
        return not _ABBREVIATION.search(cell)
    return _is_statement(cell) and not {"you", "your"} & {*cell.lower().split()}


def starts_with_a_review(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether a lone column surely has no header. `wanted` are names that the user gave."""
    first = cells[0].strip()
    if _names_text([first], wanted) or _TITLE.search(first) or _names_text(cells[1:4], wanted):
        return False
    has_clauses = ", " in first and "?" not in first and not _PROMPT.search(first)
    return has_clauses or _is_sentence(first)


def refuse_data_as_header(path: Path, row: Row, below: Sequence[Row]) -> None:
    """Stop if a doubtful header holds a number, a date, a sentence or a value of its own column.

    Raises:
        InputError: The row looks like data.
    """
    below = [other for other in below if other != row]

    def is_data(column: int, cell: str) -> bool:
        cells = [other[column] for other in below if column < len(other)]
        is_like_the_rest = is_code(cell) and bool(cells) and all(map(is_code, cells))
        is_value = bool(cell.strip()) and cell in cells[1:]
        is_id = is_like_the_rest and not any(map(_is_number, cells))
        return _is_number(cell) or _is_sentence(cell) or is_value or is_id

    if len(row) > 1 and any(is_data(column, cell) for column, cell in enumerate(row)):
        raise InputError(
            f"The first row of {path} looks like data. Add a row of column names, "
            "or, if that is the header, name the text column with --text."
        )


def _heading_numbers(row: Row, below: Sequence[Row]) -> list[int]:
    """The columns where the row has a word above numbers, which makes it a row of names."""

    def is_numeric(column: int) -> bool:
        cells = [other[column] for other in below if column < len(other) and other[column].strip()]
        return bool(cells) and all(map(_is_number, cells))

    if any(map(_is_number, row)):
        return []
    return [column for column, name in enumerate(row) if name.strip() and is_numeric(column)]


def _is_header(rows: Sequence[Row], index: int, wanted: Sequence[str]) -> bool:
    row = rows[index]
    # A title or a "Source: …" row fills fewer cells than the header below it.
    if len(row) == 1 or any(_filled(above) >= _filled(row) for above in rows[:index]):
        return False
    # In "Fun course, content" below the header "review", the space gives the prose away.
    if index and (any(map(_is_number, row)) or (len(rows[0]) == 1 and row[1].startswith(" "))):
        return False
    return bool(_heading_numbers(row, rows[index + 1 : index + 6])) or _names_text(row, wanted)


def _names_text(row: Row, wanted: Sequence[str]) -> bool:
    return any(is_usual_text_name(x) or name_key(x) in map(name_key, wanted) for x in row)


def _is_row_of_names(row: Row, title: Row) -> bool:
    """Below a title that a spreadsheet has padded to the table's width."""
    is_padded = bool(title[0].strip()) and len(title) == len(row) == _filled(row) > 1
    return is_padded and not any(_is_number(cell) or _is_statement(cell) for cell in row)


def _first_of_even_rows(rows: Sequence[Row]) -> int | None:
    """A row of names below lines of one cell, if nearly all rows after it are as wide."""
    at = next((i for i, row in enumerate(rows[:_MOST_TITLE_ROWS]) if _filled(row) > 1), 0)
    row, below = rows[at], rows[at + 1 :]
    is_even = len(below) > 1 and 5 * sum(len(x) == len(row) for x in below) >= 4 * len(below)
    is_names = not any(_is_number(x) or _is_sentence(x) or x.startswith(" ") for x in row)
    return at if at and is_even and is_names else None


def find_header(rows: Sequence[Row], wanted: Sequence[str]) -> Header | None:
    """The header of a table of several columns, or `None` if the rows form one column."""
    found = [i for i in range(min(len(rows), _MOST_TITLE_ROWS)) if _is_header(rows, i, wanted)]
    if found:
        # "Customer feedback" is a title if a fuller header follows.
        fuller = [
            i for i in found[1:] if _filled(rows[found[0]]) == 1 or _names_text(rows[i], wanted)
        ]
        return Header((fuller or found)[0], is_certain=True)
    if len(rows) > 2 and _filled(rows[0]) == 1 and _is_row_of_names(rows[1], rows[0]):
        return Header(1, is_certain=False)
    if (below_titles := _first_of_even_rows(rows)) is not None:
        return Header(below_titles, is_certain=False)
    return Header(0, is_certain=False) if len(rows[0]) > 1 else None


def _repeats_the_questions(row: Row, header: Row, below: Sequence[Row]) -> bool:
    """Two signs at least: a column's name again, a question, or words above numbers."""
    row = row[: len(header)]
    asks = [i for i, cell in enumerate(row) if cell.rstrip().endswith("?") and " " in cell.strip()]
    again = [i for i, x in enumerate(row) if x.strip() and plain_name(x) == plain_name(header[i])]
    if len(header) == 1:
        return is_usual_text_name(row[0]) and is_usual_text_name(header[0]) and " " not in row[0]
    if any(_is_number(x) and x != name for x, name in zip(row, header, strict=False)):
        return False
    # A flag such as "Verified Purchase" has its column's name in other rows too. When in doubt,
    # a question that is read as a review does less harm than a review that is lost.
    again = [i for i in again if all(other[i] != row[i] for other in below)]
    numeric = _heading_numbers(row, below)
    return len(again) + bool(asks) + bool(again and numeric) >= 2 or bool({*asks} & {*numeric})


def without_survey_headers(table: Table) -> Table:
    """Skip the one or two further header rows that survey tools write."""
    rows = list(islice(table.rows(), 8))
    labelled = [i for i, row in enumerate(rows[:2]) if any(map(_SURVEY_LABEL.fullmatch, row))]
    extra = labelled[-1] + 1 if labelled else 0
    if not extra and len(rows) > 1 and _repeats_the_questions(rows[0], table.columns, rows[1:]):
        extra = 1
    if not extra:
        return table
    questions = {
        i: cell
        for i, (name, cell) in enumerate(zip(table.columns, rows[0], strict=False))
        if cell.strip() and _QUESTION_CODE.fullmatch(name.strip())
        if name_key(cell) != name_key(name) and not _SURVEY_LABEL.fullmatch(cell)
    }
    return replace(
        table,
        rows=lambda: islice(table.rows(), extra, None),
        may_lack_header=False,
        questions=questions,
        notes=(*table.notes, f"further header rows skipped: {extra}"),
    )
