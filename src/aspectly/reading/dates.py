"""A column's dates as a whole: whether the day, the month or the year comes first."""

from collections import Counter
from datetime import date

from aspectly.reading.values import (
    PLACEHOLDER_DAYS,
    DateOrder,
    NumericDate,
    is_excel_day,
    number_after_month,
    numeric_date,
    parse_date,
)

_MONTHS = 12
# One date in this many may be a slip of the hand, and does not put the others in doubt.
_SLIP = 50
_MOST_YEARS_OF_MONTHS = 10
_FEWEST_SWAPPED = 3


class UnclearDatesError(ValueError):
    """A column's dates cannot be read with certainty. The message gives the cause and remedy."""


class DateTally:
    """What a column's cells show about its dates. It takes little memory, however long that is."""

    def __init__(self) -> None:
        self._numeric = Counter[NumericDate]()
        self._converted = Counter[date]()
        self._numbers_after_months = set[int]()
        self._unread = 0
        self.filled = 0

    def add(self, cell: str) -> None:
        """Count a filled cell."""
        self.filled += 1
        if numeric := numeric_date(cell):
            self._numeric[numeric] += 1
        elif (day := parse_date(cell, "dmy")) is None or day in PLACEHOLDER_DAYS:
            self._unread += 1
        elif cell[:4].isdigit() and (cell[4:5] == "-" or is_excel_day(cell)):
            self._converted[day] += 1
        elif (number := number_after_month(cell)) is not None:
            self._numbers_after_months.add(number)

    @property
    def has_short_months(self) -> bool:
        """Whether cells such as "Jan-26" were read as a month and a year."""
        return bool(self._numbers_after_months)

    def unread(self, order: DateOrder) -> int:
        """How many filled cells give no day in this order."""
        lost = (None, *PLACEHOLDER_DAYS)
        return self._unread + sum(n for x, n in self._numeric.items() if x.read(order) in lost)

    def _only_in(self, order: DateOrder, other: DateOrder) -> Counter[NumericDate]:
        dates = self._numeric.items()
        return Counter({x: n for x, n in dates if x.read(order) and not x.read(other)})

    def _span(self, order: DateOrder) -> int:
        days = [day for one in self._numeric if (day := one.read(order))]
        return (max(days) - min(days)).days if days else 0

    def _may_start_with_year(self, rival: DateOrder) -> bool:
        """26-03-05 and 26-04-20 are weeks apart with the year first, and years with it last."""
        dates = [one for one in self._numeric if one.read(rival) or one.read("ymd")]
        if not dates or not all(one.read("ymd") and len(one.second) == 2 for one in dates):
            return False
        span, rival_span = self._span("ymd"), self._span(rival)
        return span < rival_span or (span == rival_span and dates[0].separator == "-")

    def _was_half_converted(self, telling: int) -> bool:
        """A spreadsheet set to the other order swaps what it can, and leaves the rest as text."""
        is_enough = min(telling, self._converted.total()) >= _FEWEST_SWAPPED
        is_split_at_twelve = all(day.day <= _MONTHS for day in self._converted)
        return is_enough and is_split_at_twelve and telling == self._numeric.total()

    def order(self) -> DateOrder:
        """The order that the whole column shows.

        Raises:
            UnclearDatesError: The column shows no order, or more than one.
        """
        numbers = self._numbers_after_months
        if numbers and max(numbers) - min(numbers) > _MOST_YEARS_OF_MONTHS:
            raise UnclearDatesError("its dates seem to have no year: save them as 2026-03-31")
        day_first, month_first = self._only_in("dmy", "mdy"), self._only_in("mdy", "dmy")
        fewer, more = sorted((day_first.total(), month_first.total()))
        order: DateOrder = "mdy" if month_first.total() > day_first.total() else "dmy"
        if self._only_in("ymd", order).total() > self._numeric.total() / 2 and not fewer:
            return "ymd"
        if fewer * _SLIP > more:
            raise UnclearDatesError(
                f"it has both {next(iter(day_first))} and {next(iter(month_first))}: save the "
                "dates in one form, or give --date-order dmy or mdy to read all that fit it"
            )
        if self._may_start_with_year(order):
            others = order if more else "dmy or mdy"
            raise UnclearDatesError(
                f"the year may be first or last in {next(iter(self._numeric))}: "
                f"give --date-order ymd or {others}"
            )
        if not more and any(one.read("dmy") != one.read("mdy") for one in self._numeric):
            raise UnclearDatesError(
                "day and month cannot be told apart: give --date-order dmy or --date-order mdy"
            )
        if self._was_half_converted(more):
            raise UnclearDatesError(
                "a spreadsheet seems to have swapped day and month up to the 12th: export the "
                f"dates again, or give --date-order {order} to take them as they are"
            )
        return order
