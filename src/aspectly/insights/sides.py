"""The two sets of reviews that a user asks to compare."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from aspectly.errors import InputError
from aspectly.insights.labels import Mask, Memberships, ReviewLabels
from aspectly.insights.periods import Periods, cut_periods
from aspectly.insights.wording import listing

_PERIOD = re.compile(r"([1-9]\d{3})(?:[- ]?Q([1-4])|(-\d\d(?:-\d\d)?))?", re.IGNORECASE | re.ASCII)
_NAMED_VALUES = 8


class Side(NamedTuple):
    """A name, and which of the counted reviews it stands for."""

    name: str
    reviews: Mask


def _span(period: str) -> tuple[np.datetime64, np.datetime64]:
    """A period's first day, and the day after its last."""
    try:
        if not (found := _PERIOD.fullmatch(period.strip())):
            raise ValueError(period)
        year, quarter, rest = found.groups("")
        start = np.datetime64(f"{year}-{3 * int(quarter) - 2:02}" if quarter else year + rest)
    except ValueError as error:
        raise InputError(
            f"{period!r} is not a period such as 2026, 2026-Q1, 2026-03, 2026-03-15 or "
            "2026-03-01..2026-03-14. For a column's values, give --by COL."
        ) from error
    return start.astype("datetime64[D]"), (start + (3 if quarter else 1)).astype("datetime64[D]")


def _dated(counted: ReviewLabels, period: str) -> Side:
    """Either end of a range may be left open."""
    first, dots, last = period.partition("..")
    last = last if dots else first
    reviews = ~np.isnat(counted.days)
    if first or not dots:
        reviews &= counted.days >= _span(first)[0]
    if last:
        reviews &= counted.days < _span(last)[1]
    return Side(period, reviews)


def _last_two(counted: ReviewLabels, periods: Periods) -> list[Side]:
    if len(periods.starts) < 2:
        raise InputError(f"Every date is in one {periods.unit}. Name two periods to compare.")
    names = periods.labels
    if periods.unit == "week":
        names = list(map("{}..{}".format, periods.starts, periods.ends))
    return [_dated(counted, name) for name in names[-2:]]


def _by_date(counted: ReviewLabels, values: Sequence[str], split: str | None) -> list[Side]:
    if not (periods := cut_periods(counted.days)):
        raise InputError("The run has no dates. To compare a column's values, give --by COL.")
    if split is not None:
        day = _span(split)[0]
        sides = [
            Side(f"before {day}", counted.days < day),
            Side(f"from {day}", counted.days >= day),
        ]
    else:
        sides = [_dated(counted, period) for period in values] or _last_two(counted, periods)
    if len(sides) != 2:
        raise InputError("Give two periods, or none for the last two.")
    for name, reviews in sides:
        if not reviews.any():
            span = f"{periods.first_day} to {periods.last_day}"
            raise InputError(f"No review is dated {name}. The dates run from {span}.")
    if (sides[0].reviews & sides[1].reviews).any():
        raise InputError(f"{sides[0].name} and {sides[1].name} overlap.")
    return sides


def _grouped(members: Memberships, size: int, column: str, value: str) -> Side:
    """A value as it is, or else in any case, and with a last * for any ending."""
    names, wanted = members.names, " ".join(value.split())
    matches = str.startswith if wanted.endswith("*") else str.__eq__
    folded = wanted.removesuffix("*").casefold()
    codes = [at for at, name in enumerate(names) if name == wanted] or [
        at for at, name in enumerate(names) if matches(name.casefold(), folded)
    ]
    if not codes:
        largest = [names[at] for at in np.argsort(-np.bincount(members.codes), kind="stable")]
        close = get_close_matches(wanted, names)
        hint = "The nearest are" if close else "The commonest are"
        known = listing([repr(name[:60]) for name in close or largest], _NAMED_VALUES)
        raise InputError(f"No review has {value!r} in {column!r}. {hint} {known}.")
    reviews = np.zeros(size, bool)
    reviews[members.reviews[np.isin(members.codes, codes)]] = True
    return Side(value, reviews)


def _by_value(counted: ReviewLabels, column: str, values: Sequence[str]) -> list[Side]:
    if column not in counted.groups:
        raise InputError(f"The reviews were not grouped by {column!r}. Analyse with --by COL.")
    if len(values) not in (1, 2):
        raise InputError(f"Give two values of {column!r}, or one to compare with the rest.")
    sides = [_grouped(counted.groups[column], len(counted.days), column, x) for x in values]
    if len(sides) == 1:
        sides.insert(0, Side("the rest", ~sides[0].reviews))
    for one, other in (sides, sides[::-1]):
        if not (one.reviews & ~other.reviews).any():
            raise InputError(f"{other.name!r} holds every review of {one.name!r}.")
    return sides


def choose_sides(
    counted: ReviewLabels, values: Sequence[str], by: str | None = None, split: str | None = None
) -> list[Side]:
    """The two sides, the baseline first.

    Args:
        counted: The reviews.
        values: Two periods, or none for the last two. With `by`, one or two of its values.
        by: A column among the groups of `counted`.
        split: A date. The sides are the reviews before it, and those from it on.

    Raises:
        InputError: These do not give two distinct sides that have reviews.
    """
    if split is not None and (values or by is not None):
        raise InputError("--split makes both sides, so give no period, value or --by with it.")
    if not len(counted.days):
        raise InputError("No review of this run could be analysed.")
    return _by_date(counted, values, split) if by is None else _by_value(counted, by, values)
