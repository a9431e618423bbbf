"""Ratings and dates, as people and export tools spell them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

DateOrder = Literal["dmy", "mdy"]
_RATING = re.compile(
    r"\s*(?:rat(?:ed|ing):? *)?([-+]?\d+(?:[.,]\d+)?)"
    r"(?: ?/ ?\d+(?:[.,]0)?)?(?:[^\d/:.,][^/:]{0,30})?",
    re.IGNORECASE,
)
_STAR_SIGNS = re.compile("\\s*([\u2605\u2b50*]\ufe0f?)+\u2606*\\s*")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()
_STARS_IN_WORDS = re.compile(
    rf"\W*({'|'.join(_NUMBER_WORDS)}|\d+(?:[.,]\d)?)(?: out of \w+|/\d+)?[ -]stars?\W*",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)|(\d{4})(\d\d)(\d\d)$")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_EXCEL_DAYS = re.compile(r"([2-6]\d{4})(?:\.\d+)?")
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_TIME_OR_WEEKDAY = re.compile(
    r"(?:,? at|,)?\s\d\d?:\d\d[\d:.]*(?:\s?[ap]m)?(?:\s?(?:GMT|UTC)?[-+]\d\d:?\d\d)?"
    r"|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? ",
    re.IGNORECASE,
)
_LONGEST_DATE = 80
_MONTHS = 12
_CENTURY_TURN = 70
_YEARS = range(1900, 2200)
# What a missing date becomes when it is stored as zero.
PLACEHOLDER_DAYS = (date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1))


def restates_stars(text: str) -> bool:
    """Whether a text is only a rating in words, as Amazon's "Five Stars" titles are."""
    return len(text) < _LONGEST_DATE and _STARS_IN_WORDS.fullmatch(text) is not None


@lru_cache(4096)
def parse_rating(cell: str) -> float | None:
    """The number in "4", "4,5", "4/5", "3.0 out of 5 stars", "Four stars" or a row of stars."""
    if found := _RATING.fullmatch(cell):
        return float(found[1].replace(",", "."))
    if _STAR_SIGNS.fullmatch(cell):
        return float(sum(map(cell.count, "\u2605\u2b50*")))
    if (found := _STARS_IN_WORDS.fullmatch(cell)) and found[1].lower() in _NUMBER_WORDS:
        return float(_NUMBER_WORDS.index(found[1].lower()))
    return None


@lru_cache(20_000)
def _date_with_month_name(words: str) -> date:
    from dateutil import parser

    return parser.parse(words, fuzzy=True, ignoretz=True, default=datetime(1, 1, 1)).date()


def _day_only(cell: str) -> str:
    return _TIME_OR_WEEKDAY.sub("", cell.strip()[: 2 * _LONGEST_DATE])


def _date(cell: str, order: DateOrder) -> date | None:
    if found := _YEAR_FIRST.match(cell):
        year, month, day = [*map(int, filter(None, found.groups())), 1][:3]
        return date(year, month, day)
    if found := _YEAR_LAST.match(cell):
        day, month, year = map(int, found.groups())
        year += 0 if year > 99 else 2000 if year < _CENTURY_TURN else 1900
        return date(year, month, day) if order == "dmy" else date(year, day, month)
    if found := _UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(int(found[1]), UTC).date()
    if found := _EXCEL_DAYS.fullmatch(cell):
        return date(1899, 12, 30) + timedelta(int(found[1]))
    if len(cell) <= _LONGEST_DATE and _MONTH.search(cell):
        return _date_with_month_name(cell)
    return None


def is_excel_day(cell: str) -> bool:
    """Whether a cell is a number that Excel could have made of a date."""
    return _EXCEL_DAYS.fullmatch(cell.strip()) is not None


@lru_cache(4096)
def parse_date(cell: str, order: DateOrder) -> date | None:
    """The day as it is written, whatever its time zone. `order` settles 03/04/2025."""
    try:
        day = _date(_day_only(cell), order)
    except (ValueError, OverflowError):
        return None
    return day if day and day.year in _YEARS else None


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that the first telling date shows. `None` if it matters and none tells."""
    matters = False
    for cell in cells:
        if found := _YEAR_LAST.match(_day_only(cell)):
            first, second = int(found[1]), int(found[2])
            if (first > _MONTHS) != (second > _MONTHS):
                return "dmy" if first > _MONTHS else "mdy"
            matters |= first != second
    return None if matters else "dmy"
