"""One pass over a whole table, to settle its scale and date order, and say what is left out."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from aspectly.errors import InputError
from aspectly.reading.columns import listed
from aspectly.reading.dates import DateTally, UnclearDatesError
from aspectly.reading.names import NET_PROMOTER, plain_name
from aspectly.reading.ratings import MixedScalesError, RatingScale, find_scale
from aspectly.reading.roles import Choices, is_missing
from aspectly.reading.rows import is_error, row_status
from aspectly.reading.table import UNSAVED_FORMULA, Mended, Table
from aspectly.reading.values import DateOrder

_MOST_DISTINCT_RATINGS = 10_000
# A note names rows and not their cells, since a report filtered to other rows shows it too.
_FAULTS = {
    "summary": "of totals or export details left out",
    "unreadable": "left out as broken: mend the line, or quote a text that has line breaks",
    "too_many_cells": "left out for more cells than the header: quote a text that has separators",
    "mended": "mended, where a quote was left open or a line was broken",
    "formula": "with a formula that has no saved value: open and save the file in a spreadsheet",
    "error": "with a spreadsheet's error, such as #NAME?, for a text: import the column as text",
    "undecoded": "with a character that could not be decoded (see --encoding)",
}


def _faults(row: Sequence[str], status: str, text_columns: Collection[int]) -> Iterator[str]:
    texts = [row[i] for i in text_columns]
    if UNSAVED_FORMULA in row:
        yield "formula"
    elif any(map(is_error, texts)):
        yield "error"
    elif status in _FAULTS:
        yield status
    elif isinstance(row, Mended):
        yield "mended"
    if any("\ufffd" in text for text in texts):
        yield "undecoded"


class Audit:
    """What all of a table's rows show.

    Attributes:
        rating_column: The given column, or `None` if its ratings cannot be used.
        scale: The ratings' scale.
        date_column: The given column, or `None` if its dates cannot be used.
        date_order: The order that the user gave, or else the one that the dates show.
        notes: What will be left out, and why.

    Raises:
        InputError: The user named a column of dates whose order is unclear.
    """

    def __init__(
        self,
        table: Table,
        choices: Choices,
        text_columns: Collection[int],
        rating_column: int | None,
        date_column: int | None,
    ) -> None:
        self._table, self._choices, self.notes = table, choices, list[str]()
        self.rating_column, self.date_column = rating_column, date_column
        self._ratings, self._dates = Counter[str](), DateTally()
        self._count_rows(text_columns)
        self.scale = RatingScale() if rating_column is None else self._scale(rating_column)
        self.date_order: DateOrder = "dmy" if date_column is None else self._order(date_column)

    def _count_rows(self, text_columns: Collection[int]) -> None:
        counts, first, width = Counter[str](), dict[str, int](), len(self._table.columns)
        for number, row in enumerate(self._table.rows(), start=1):
            status = row_status(row, width, text_columns)
            for fault in _faults(row, status, text_columns):
                counts[fault] += 1
                first.setdefault(fault, number)
            if status not in _FAULTS:
                self._count_values(row)
        for fault, count in counts.items():
            place = f"data row {first[fault]:,}"
            rows = f"{count:,} rows (from {place})" if count > 1 else f"1 row ({place})"
            self.notes.append(f"{rows} {_FAULTS[fault]}")

    def _count_values(self, row: Sequence[str]) -> None:
        if self.rating_column is not None and not is_missing(cell := row[self.rating_column]):
            has_room = cell in self._ratings or len(self._ratings) < _MOST_DISTINCT_RATINGS
            if has_room:
                self._ratings[cell] += 1
        if self.date_column is not None and not is_missing(cell := row[self.date_column]):
            self._dates.add(cell)

    def _scale(self, column: int) -> RatingScale:
        name = listed(self._table, [column])
        is_net_promoter = NET_PROMOTER.fullmatch(plain_name(self._table.meaning(column)))
        try:
            scale = find_scale(self._ratings, bool(is_net_promoter))
        except MixedScalesError as error:
            self.notes.append(
                f"no rating used from {name}, since it has ratings {error}: put them on one scale"
            )
            self.rating_column = None
            return RatingScale()
        if scale.words:
            self.notes.append(f"the words in {name} are read as ratings from 1 to 5")
        if lost := sum(n for cell, n in self._ratings.items() if scale.rating(cell) is None):
            top = f" up to {scale.top:g}" if scale.top and scale.top < float("inf") else ""
            self.notes.append(
                f"ratings left out: {lost:,} of {self._ratings.total():,} in {name}, "
                f"which are not on the column's scale{top}"
            )
        return scale

    def _order(self, column: int) -> DateOrder:
        name, dates = listed(self._table, [column]), self._dates
        try:
            order = self._choices.date_order or dates.order()
        except UnclearDatesError as error:
            if self._choices.date:
                raise InputError(f"{self._table.path}: cannot use {name}, since {error}.") from None
            self.notes.append(f"no date used from {name}, since {error}")
            self.date_column = None
            return "dmy"
        if dates.has_short_months:
            self.notes.append(f"a date such as Jan-26 in {name} is read as a month and a year")
        if lost := dates.unread(order):
            self.notes.append(
                f"dates left out: {lost:,} of {dates.filled:,} in {name}, which cannot be read or "
                "stand for zero: save them as 2026-03-31"
            )
        return order
