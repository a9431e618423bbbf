"""Which column is the text, the id, the rating, the date and the groups."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import get_args

from aspectly.errors import InputError
from aspectly.reading import names
from aspectly.reading.columns import find_column, is_language_column, listed
from aspectly.reading.names import plain_name
from aspectly.reading.ratings import HIGHEST_USUAL_RATING, is_rating_word
from aspectly.reading.rows import is_summary
from aspectly.reading.table import Table, Unreadable
from aspectly.reading.text_columns import guess_text_columns
from aspectly.reading.transcripts import SPEAKER
from aspectly.reading.values import DateOrder, is_excel_day, parse_date, parse_rating, stated_top
from aspectly.review import LANGUAGE_COLUMN

_SAMPLE_ROWS = 2000
_MOST_CELLS = 0.8
_QUESTION_CODE = re.compile(r"q(?:uestion)? \d+")
_MISSING = re.compile(r"\s*(?:#?n/?a|nan|nat|null|none|-+|\?|not applicable)?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """What the user said about the inputs, by column name. The rest is recognised.

    Attributes:
        text: Columns of text.
        likes: Columns of text in which a bare answer is praise.
        dislikes: Columns of text in which a bare answer is a complaint.
        id: The column that identifies a review. Here and in the next two, "" means none.
        rating: The column of ratings.
        date: The column of dates.
        by: Columns whose values are compared.
        date_order: How to read a date such as 03/04/25.
        encoding: The encoding of a text file.
        sheet: The sheet of a workbook.
    """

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


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or says that it has no value."""
    return _MISSING.fullmatch(cell) is not None


def _is_date(cell: str) -> bool:
    return any(parse_date(cell, order) for order in get_args(DateOrder))


def _is_rating(cell: str) -> bool:
    return parse_rating(cell) is not None or is_rating_word(cell)


def _is_usual_rating(cell: str) -> bool:
    rating = parse_rating(cell)
    if rating is None:
        return is_rating_word(cell)
    return 0 <= rating <= HIGHEST_USUAL_RATING or stated_top(cell) == 100


class ColumnChooser:
    """Use the columns that the user named, and recognise the rest from the first rows.

    Each method gives positions, and raises `InputError` for a named column that is absent or
    holds something else. `notes` gathers what was passed over, and why.
    """

    def __init__(self, table: Table, choices: Choices) -> None:
        self._table, self._choices, self.notes = table, choices, list[str]()
        rows = list(islice(table.rows(), _SAMPLE_ROWS))
        rows = [x for x in rows if not isinstance(x, Unreadable) and not is_summary(x, ())] or rows
        self._columns = range(len(table.columns))
        self._filled = [[row[i] for row in rows if row[i].strip()] for i in self._columns]
        self._meanings = [plain_name(table.meaning(i)) for i in self._columns]

    def _values(self, column: int) -> list[str]:
        return [cell for cell in self._filled[column] if not is_missing(cell)]

    def _share(self, column: int, is_valid: Callable[[str], bool]) -> float:
        values = self._values(column)
        return sum(map(is_valid, values)) / len(values) if values else 0

    def _matching(self, pattern: re.Pattern[str], columns: Sequence[int]) -> list[int]:
        return [i for i in columns if pattern.fullmatch(self._meanings[i])]

    def _named(self, name: str, role: str, is_valid: Callable[[str], bool]) -> int | None:
        if not name:
            return None
        column = find_column(self._table, name)
        if (values := self._values(column)) and not any(map(is_valid, values)):
            name = self._table.columns[column]
            raise InputError(f"{self._table.path}: {name!r} holds no {role}s ({values[0][:40]!r}).")
        return column

    def _only_one(self, role: str, columns: Sequence[int]) -> int | None:
        names = self._table.columns
        if len(columns) == 1 and names.count(names[columns[0]]) == 1:
            return columns[0]
        if any(names.count(names[i]) > 1 for i in columns):
            advice = f"columns share a name in {listed(self._table, columns)}: rename one"
        else:
            advice = f"choose among {listed(self._table, columns)} with --{role}"
        self.notes.append(f"no {role} used: {advice}")
        return None

    def texts(self) -> dict[int, int]:
        """Each text column's polarity: 1 for likes, -1 for dislikes, and otherwise 0."""
        choices, table = self._choices, self._table
        if choices.texts:
            named = ((choices.text, 0), (choices.likes, 1), (choices.dislikes, -1))
            return {find_column(table, name): sign for group, sign in named for name in group}
        if table.is_transcript:
            return {len(table.columns) - 1: 0}
        texts, notes = guess_text_columns(table, self._filled)
        self.notes += notes
        return texts

    def id(self) -> int | None:
        """The column that identifies a review."""
        if (name := self._choices.id) is not None:
            return find_column(self._table, name) if name else None
        found = [i for i, x in enumerate(self._table.columns) if names.ID.fullmatch(plain_name(x))]
        return found[0] if len(found) == 1 else None

    def groups(self) -> dict[str, int | None]:
        """The columns to compare by, under the names that the user gave. The language has none."""
        by = self._choices.by or [SPEAKER] * self._table.is_transcript
        return dict(
            (LANGUAGE_COLUMN, None)
            if is_language_column(name)
            else (name.strip(), find_column(self._table, name))
            for name in by
        )

    def _holds_ratings(self, column: int) -> bool:
        ratings = {x for x in map(parse_rating, self._values(column)) if x is not None}
        is_probability = max(ratings, default=0) <= 1 and any(0 < x < 1 for x in ratings)
        # Typeform exports a "Score" of 0 for a form that keeps none.
        is_given = not is_probability and ratings != {0}
        return is_given and self._share(column, _is_usual_rating) >= _MOST_CELLS

    def rating(self) -> int | None:
        """The column of the reviewers' own ratings of the whole."""
        if self._choices.rating is not None:
            return self._named(self._choices.rating, "rating", _is_rating)
        named = self._matching(names.ANY_RATING, self._columns)
        computed = self._matching(names.COMPUTED, named)
        named = [i for i in named if i not in computed]
        rated = [i for i in named if self._holds_ratings(i)]
        *sure, of_a_thing = (self._matching(pattern, rated) for pattern in names.OVERALL_RATINGS)
        # Beside "Delivery rating", a "Product rating" is of one part too.
        if found := next(filter(None, sure), of_a_thing if of_a_thing == rated else []):
            return self._only_one("rating", found)
        self._explain_no_rating(named, rated, computed)
        return None

    def _explain_no_rating(self, named: list[int], rated: list[int], computed: list[int]) -> None:
        overall = [i for pattern in names.OVERALL_RATINGS for i in self._matching(pattern, named)]
        unread = [
            i
            for i in dict.fromkeys(overall)
            if i not in rated and (values := self._values(i))
            # "Note" and "Bewertung" are also names for a text.
            if sum(len(x.split()) for x in values) <= 3 * len(values)
        ]
        unnamed = [
            i
            for i in self._columns
            if i not in named + computed
            if self._share(i, is_rating_word) >= _MOST_CELLS
            or (_QUESTION_CODE.fullmatch(self._meanings[i]) and self._holds_ratings(i))
        ]
        causes = (
            (unread, "holds no ratings from 0 to 10, or in known words"),
            (rated, "may rate only one part"),
            ([i for i in computed if self._share(i, _is_usual_rating)], "is a computed figure"),
            (unnamed, "is not named as a rating"),
        )
        if found := [f"{listed(self._table, columns)} {why}" for columns, why in causes if columns]:
            self.notes.append(f"no rating used, since {', and '.join(found)} (see --rating)")

    def _is_amount(self, column: int) -> bool:
        """35000 is one of Excel's days under "date", but milliseconds under "response time"."""
        is_day = names.SURELY_A_DATE.search(self._meanings[column])
        return not is_day and self._share(column, is_excel_day) >= _MOST_CELLS

    def _days(self, column: int) -> tuple[object, ...]:
        return tuple(parse_date(x, "dmy") or parse_date(x, "mdy") for x in self._values(column))

    def date(self) -> int | None:
        """The column of the days on which the reviews were written."""
        if self._choices.date is not None:
            return self._named(self._choices.date, "date", _is_date)
        named = [i for i in self._matching(names.ANY_DATE, self._columns) if not self._is_amount(i)]
        sure = [i for i in named if names.SURELY_A_DATE.search(self._meanings[i])]
        dated = [
            i for i in named if self._share(i, _is_date) >= (0.5 if i in sure else _MOST_CELLS)
        ]
        if dated:
            ranked = (self._matching(pattern, dated) for pattern in names.REVIEW_DATES)
            best = next(filter(None, ranked), dated)
            # Some tools give one time twice, in words and in milliseconds.
            best = [i for i in best if not self._values(i)[0].isdigit()] or best
            is_one_day = len(set(map(self._days, best))) == 1
            return self._only_one("date", best[:1] if is_one_day else best)
        self._explain_no_date([i for i in sure if self._values(i)])
        return None

    def _explain_no_date(self, unread: list[int]) -> None:
        def is_written_date(cell: str) -> bool:
            return len(cell) < 40 and not cell.replace(".", "", 1).isdigit() and _is_date(cell)

        if unread:
            self.notes.append(
                f"no date used, since the dates in {listed(self._table, unread)} cannot be read: "
                "save them as 2026-03-31"
            )
        elif unnamed := [
            i for i in self._columns if self._share(i, is_written_date) >= _MOST_CELLS
        ]:
            self.notes.append(
                f"no date used, since {listed(self._table, unnamed)} is not named as the review's "
                "date (see --date)"
            )
