"""Ratings and dates, as people and export tools spell them in a cell."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from aspectly.reading.names import without_accents

DateOrder = Literal["dmy", "mdy", "ymd"]
_RATING = re.compile(
    r"\s*(?:rat(?:ed|ing):? *)?([-+]?\d+(?:[.,]\d+)?)"
    r"(?: ?/ ?\d+(?:[.,]0)?)?(?:[^\d/:.,][^/:]{0,30})?"
    r"|[^\d/:(]{1,30}\((\d\d?)\)\s*",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"\d ?(?:/|out of|of|von|sur|de|su|van|uit|op) ?(\d+)", re.IGNORECASE)
_STAR_SIGNS = re.compile("\\s*([\u2605\u2b50*]\ufe0f?)+\u2606*\\s*")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()
_ONE_TO_FIVE = (
    "ein une una uma een",
    "zwei deux dos duas due twee",
    "drei trois tres três tre drie",
    "vier quatre cuatro quatro quattro",
    "fünf cinq cinco cinque vijf",
)
_STAR_COUNTS = {word: count for count, word in enumerate(_NUMBER_WORDS)} | {
    word: count for count, words in enumerate(_ONE_TO_FIVE, start=1) for word in words.split()
}
_STARS_IN_WORDS = re.compile(
    rf"\W*({'|'.join(_STAR_COUNTS)}|\d+(?:[.,]\d)?)(?: (?:out of|von|sur|de|su|van) \w+|/\d+)?"
    r"[ -](?:stars?|stern(?:en?)?|[eé]toiles?|estrell?as?|stell[ae]|ster(?:ren)?)\W*",
    re.IGNORECASE,
)

_MONTH_NAMES = (
    "january januar janner janvier enero janeiro gennaio januari",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
)
# A name may be cut after its third letter, but "jui" starts both juin and juillet.
_MONTHS = {
    name[:length]: month
    for month, spellings in enumerate(_MONTH_NAMES, start=1)
    for name in spellings.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?![a-z])"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\u00b0)?"
_YEAR = r"(?<!\d)(?P<year>\d{4})(?!\d)"
_GAP = r"[-/.,' ]*(?:(?:de|del|of) )?"
_WITH_MONTH_NAME = tuple(
    map(
        re.compile,
        (
            rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
            rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
            rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}(?!\d)",
            rf"^\D*{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>\d\d)\D*$",
            rf"^\D*{_MONTH}{_GAP}{_DAY}[-/,] ?(?P<year>\d\d)\D*$",
            rf"^\D*{_MONTH}{_GAP}{_YEAR}\D*$",
            rf"^{_YEAR}{_GAP}{_MONTH}\D*$",
            rf"^{_MONTH}\.?(?:-| ?')(?P<year>\d\d)$",
        ),
    )
)
_MONTH_AND_NUMBER = re.compile(r"\s*[^\W\d]{3,10}\.?-(\d\d)\s*")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")
_YEAR_FIRST = re.compile(
    r"\D*(\d{4})(?:[-/.\u5e74] ?)(\d\d?)(?:[-/.\u6708] ?(\d\d?)(?!\d)|\u6708?$)"
    r"|((?:19|20)\d\d)(\d\d)(\d\d)(?:$|[t _]?\d{4}(?:\d\d)?(?!\d))"
)
_THREE_NUMBERS = re.compile(r"\D*(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_UNIX_TIME = re.compile(r"(1?\d{9})(?:\d{3}){0,3}(?:\.\d+)?")
_EXCEL_DAYS = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_TIME = re.compile(
    r"(?:^|\s)\d\d?[:h]\d\d[\d:.]*(?:\s?[ap]m)?(?:\s?(?:gmt|utc)?[-+]\d\d:?\d\d| [a-z]{2,3}[tc]\b)?"
)
_LONGEST_DATE = 120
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
        return float((found[1] or found[2]).replace(",", "."))
    if _STAR_SIGNS.fullmatch(cell):
        return float(sum(map(cell.count, "\u2605\u2b50*")))
    found = _STARS_IN_WORDS.fullmatch(cell)
    word = (found[1] if found else cell.strip()).lower()
    return float(_STAR_COUNTS[word]) if word in (_STAR_COUNTS if found else _NUMBER_WORDS) else None


def stated_top(cell: str) -> int | None:
    """The 5 in "4/5" or "4 out of 5 stars"."""
    return int(found[1]) if (found := _OUT_OF.search(cell)) else None


def _whole_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < _CENTURY_TURN else 1900)


def _day_only(cell: str) -> str:
    return _TIME.sub("", without_accents(cell.strip()[:_LONGEST_DATE]).lower()).strip()


class NumericDate(NamedTuple):
    """A date such as 03/04/25, which needs an order to be read."""

    first: str
    separator: str
    second: str
    last: str

    def __str__(self) -> str:
        return self.separator.join((self.first, self.second, self.last))

    def read(self, order: DateOrder) -> date | None:
        """The day in this order, if there is such a day."""
        parts = dict(zip(order, (self.first, self.second, self.last), strict=True))
        if len(parts["y"]) == 1:
            return None
        try:
            day = date(_whole_year(parts["y"]), int(parts["m"]), int(parts["d"]))
        except ValueError:
            return None
        return day if day.year in _YEARS else None


def numeric_date(cell: str) -> NumericDate | None:
    """The cell's date, if it is one whose order is open."""
    found = None if _ISO_DAY.match(cell) else _THREE_NUMBERS.match(_day_only(cell))
    return NumericDate(*found.groups()) if found else None


def number_after_month(cell: str) -> int | None:
    """The 26 in "Jan-26", which is a year where Excel wrote it, and may otherwise be a day."""
    return int(found[1]) if (found := _MONTH_AND_NUMBER.fullmatch(cell)) else None


def _date(cell: str, order: DateOrder) -> date | None:
    if found := _YEAR_FIRST.match(cell):
        year, month, day = [*map(int, filter(None, found.groups())), 1][:3]
        return date(year, month, day)
    if found := _THREE_NUMBERS.match(cell):
        return NumericDate(*found.groups()).read(order)
    if found := _MONTH_AND_YEAR.fullmatch(cell):
        return date(int(found[2]), int(found[1]), 1)
    if found := _UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(int(found[1]), UTC).date()
    if found := _EXCEL_DAYS.fullmatch(cell):
        return date(1899, 12, 30) + timedelta(int(found[1]))
    for pattern in _WITH_MONTH_NAME:
        if found := pattern.search(cell):
            day = int(found.groupdict().get("day", 1))
            return date(_whole_year(found["year"]), _MONTHS[found["month"]], day)
    return None


def is_excel_day(cell: str) -> bool:
    """Whether a cell is a number that Excel could have made of a date."""
    return _EXCEL_DAYS.fullmatch(cell.strip()) is not None


@lru_cache(20_000)
def _cached_date(cell: str, order: DateOrder) -> date | None:
    try:
        day = _date(_day_only(cell), order)
    except (ValueError, OverflowError):
        return None
    return day if day and day.year in _YEARS else None


def parse_date(cell: str, order: DateOrder) -> date | None:
    """Read the day as it is written, whatever its time zone.

    Args:
        cell: A date in numbers or with a month's name, a Unix time, or an Excel day number.
        order: How to read a date such as 03/04/25.

    Returns:
        The day; the first day of a month that has none; or `None` if the cell has no date.
    """
    # Without its time of day, a timestamp is nearly always in the cache.
    return _cached_date(cell[:10] if _ISO_DAY.match(cell) else cell, order)
