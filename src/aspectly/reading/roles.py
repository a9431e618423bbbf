"""Which column is the text, the id, the rating, the date and the groups."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from aspectly.errors import InputError
from aspectly.reading.columns import (
    find_column,
    guess_id_column,
    guess_text_column,
    is_title_column,
    plain_name,
)
from aspectly.reading.table import Table
from aspectly.reading.transcripts import SPEAKER
from aspectly.reading.values import DateOrder, date_order, is_excel_day, parse_date, parse_rating

_RATING_NAME = re.compile(
    r"(?!.*\b(?:average|avg|total|count|num\w*|helpful\w*)\b).*"
    r"\b(?:ratings?|stars?|score|nps|csat)|overall"
    r"|.*\b(?:rate (?:us|our|your|the|this)|how likely|how satisfied)\b.*"
)
_MAIN_RATING = re.compile(r".*overall.*|(?:reviews? |star )?(?:ratings?|stars)")
_DATE_NAME = re.compile(
    r"(?!.*\b(?:birth|dob|scraped?|export\w*|crawl\w*)\b).*"
    r"\b(?:date|time|timestamp|datetime|at|on|created|submitted|posted|published|month|day)\b.*"
)
_MAIN_DATE = re.compile(
    r"(?:(?:review|recorded|response|submission)s? )?(?:date|time|timestamp)"
    r"|(?:created|reviewed|submitted|posted|published) (?:at|on|date)|at"
)
_NAME_OF_DAY = re.compile(
    r"\b(?:date|datetime|timestamp|created|submitted|posted|published|month|day)\b"
    r"|ed (?:at|on)$|^(?:start |completion )?time$"
)
_SAMPLE_ROWS = 2000
_MOST_CELLS = 0.8
_HIGHEST_USUAL_RATING = 10


@dataclass(frozen=True)
class Choices:
    """What the user said about the inputs, by column name. The rest is recognised."""

    text: Sequence[str] = ()
    likes: Sequence[str] = ()
    dislikes: Sequence[str] = ()
    id: str | None = None
    rating: str | None = None
    date: str | None = None
    by: Sequence[str] = ()
    date_order: DateOrder | None = None
    encoding: str | None = None
    sheet: str | None = None

    @property
    def texts(self) -> list[str]:
        """Every column that was named as text."""
        return [*self.text, *self.likes, *self.dislikes]


class ColumnChooser:
    """Use the columns that the user named and recognise the rest."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices, self.notes = table, choices, list[str]()
        self.sample = list(islice(table.rows(), _SAMPLE_ROWS))

    def _values(self, column: int) -> list[str]:
        return [row[column] for row in self.sample if row[column].strip()]

    def _share(self, column: int, is_valid: Callable[[str], bool]) -> float:
        values = self._values(column)
        return sum(map(is_valid, values)) / len(values) if values else 0

    def texts(self) -> dict[int, int]:
        """The text columns, and their polarities."""
        choices, table = self.choices, self.table
        if choices.texts:
            named = ((choices.text, 0), (choices.likes, 1), (choices.dislikes, -1))
            return {find_column(table, name): sign for names, sign in named for name in names}
        if table.is_transcript:
            return {len(table.columns) - 1: 0}
        values = list(map(self._values, range(len(table.columns))))
        body, prose = guess_text_column(table, values)
        titles = [i for i, name in enumerate(table.columns) if is_title_column(name, values[i])]
        titles = [i for i in titles if table.columns.count(table.columns[i]) == 1]
        if others := [repr(table.columns[i]) for i in prose if i not in titles]:
            self.notes.append(f"not analysed: {', '.join(others)} (see --text)")
        return dict.fromkeys(sorted({*titles, body}), 0)

    def _single(
        self, role: str, names: Sequence[re.Pattern[str]], is_valid: Callable[[str], bool]
    ) -> int | None:
        """The named column, or the only one whose name and values fit. `names` narrow in turn."""
        columns = self.table.columns
        if (name := getattr(self.choices, role)) is not None:
            return find_column(self.table, name) if name else None
        fitting = [i for i, one in enumerate(columns) if names[0].fullmatch(plain_name(one))]
        fitting = [i for i in fitting if columns.count(columns[i]) == 1]
        found = [i for i in fitting if self._share(i, is_valid) >= _MOST_CELLS]
        if len(found) > 1:
            found = [i for i in found if names[1].fullmatch(plain_name(columns[i]))] or found
        if len(found) > 1:
            listed = ", ".join(repr(columns[i]) for i in found)
            self.notes.append(f"no {role} used: choose among {listed} with --{role}")
        return found[0] if len(found) == 1 else None

    def _checked(
        self, column: int | None, role: str, is_valid: Callable[[str], bool]
    ) -> int | None:
        if (
            column is not None
            and (values := self._values(column))
            and not any(map(is_valid, values))
        ):
            name = self.table.columns[column]
            raise InputError(f"{self.table.path}: {name!r} holds no {role}s ({values[0][:40]!r}).")
        return column

    def rating(self) -> tuple[int | None, float]:
        """The rating column, and its highest value."""

        def is_usual(cell: str) -> bool:
            return (rating := parse_rating(cell)) is not None and 0 <= rating <= 10

        column = self._single("rating", (_RATING_NAME, _MAIN_RATING), is_usual)
        self._checked(column, "rating", lambda cell: parse_rating(cell) is not None)
        is_up_to_ten = column is not None and self._share(column, is_usual) >= _MOST_CELLS
        return column, _HIGHEST_USUAL_RATING if is_up_to_ten else math.inf

    def _is_amount(self, column: int) -> bool:
        """35000 is one of Excel's days under "date", but milliseconds under "response time"."""
        is_day = _NAME_OF_DAY.search(plain_name(self.table.columns[column]))
        return not is_day and self._share(column, is_excel_day) >= _MOST_CELLS

    def date(self) -> tuple[int | None, DateOrder]:
        """The date column, and its order."""

        def is_date(cell: str) -> bool:
            return bool(parse_date(cell, "dmy") or parse_date(cell, "mdy"))

        column = self._checked(
            self._single("date", (_DATE_NAME, _MAIN_DATE), is_date), "date", is_date
        )
        if column is None or (self.choices.date is None and self._is_amount(column)):
            return None, "dmy"
        if order := self.choices.date_order or date_order(r[column] for r in self.table.rows()):
            return column, order
        doubt = (
            f"day and month cannot be told apart in {self.table.columns[column]!r}: "
            "give --date-order dmy or --date-order mdy"
        )
        if self.choices.date:
            raise InputError(f"{self.table.path}: {doubt}.")
        self.notes.append(f"no date used, since {doubt}")
        return None, "dmy"

    def id(self) -> int | None:
        """The column that identifies a review."""
        if self.choices.id is None:
            return guess_id_column(self.table)
        return find_column(self.table, self.choices.id) if self.choices.id else None

    def groups(self) -> dict[str, int]:
        """The columns to compare by."""
        by = self.choices.by or [SPEAKER] * self.table.is_transcript
        return {name.strip(): find_column(self.table, name) for name in by}


def recognise_columns(table: Table) -> Choices:
    """The columns that are clear, for a user to confirm. That may leave no text column."""
    chooser, texts = ColumnChooser(table, Choices()), {}
    with suppress(InputError):
        texts = chooser.texts()
    text, likes, dislikes = (
        [table.columns[i] for i, polarity in texts.items() if polarity == wanted]
        for wanted in (0, 1, -1)
    )
    id_name, rating, date = (
        None if i is None else table.columns[i]
        for i in (chooser.id(), chooser.rating()[0], chooser.date()[0])
    )
    return Choices(text, likes, dislikes, id_name, rating, date, list(chooser.groups()))
