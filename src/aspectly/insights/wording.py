"""Figures as words, alike in the terminal and the report."""

from collections.abc import Sequence
from datetime import date, timedelta

from aspectly.insights.changes import Change
from aspectly.insights.net_promoter import NetPromoter

# Not `strftime`, which follows the host program's locale.
_MONTHS = (
    "January February March April May June July August September October November December".split()
)
_VERBS = {"rise": "rose to", "fall": "fell to", "spike": "spiked to", "new": "appeared in"}


def percent(share: float) -> str:
    """With a decimal below 10%. A half rounds up, and only none or all is 0% or 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share + 1e-12:.{int(0 < share < 0.0995)}%}"


def rating_gap(gap: float) -> str:
    """With a second decimal where the first would be zero."""
    return f"{gap:.2f}" if abs(gap) < 0.095 else f"{gap:.1f}"


def net_promoter_words(found: NetPromoter) -> str:
    """Such as "+12 (interval -3 to +26)"."""
    score, low, high = (f"{round(x):+}".replace("+0", "0") for x in found.score)
    return f"{score} (interval {low} to {high})"


def counted(count: int, unit: str) -> str:
    """Such as "1 review" or "1,200 reviews"."""
    return f"1 {unit}" if count == 1 else f"{count:,} {unit}s"


def listing(items: Sequence[str], most: int = 3) -> str:
    """Such as "a, b and c", or "a, b, c and 2 more"."""
    *first, last = [*items[:most], f"{len(items) - most:,} more"] if items[most:] else items
    return f"{', '.join(first)} and {last}" if first else last


def dates(start: date, end: date) -> str:
    """Such as "in April 2026", "on 3 April 2026" or "from 3 to 5 April 2026"."""
    first, last = ([str(x.day), _MONTHS[x.month - 1], str(x.year)] for x in (start, end))
    whole = 0
    if start.day == 1 and end < date.max and (end + timedelta(1)).day == 1:
        whole = 2 if (start.month, end.month) == (1, 12) else 1
    first, last = first[whole:], last[whole:]
    if first == last:
        return f"{'in' if whole else 'on'} {' '.join(last)}"
    shared = next(at for at in range(len(first)) if first[-1 - at] != last[-1 - at])
    return f"from {' '.join(first[: len(first) - shared])} to {' '.join(last)}"


def change_dates(change: Change) -> str:
    """As `dates`, or such as "since April 2026" for a change that still holds."""
    start = change.start
    if not change.is_current:
        return dates(start, change.end)
    day = f"{start.day} " * (start.day > 1)
    return f"since {day}{_MONTHS[start.month - 1]} {start.year}"


def change_words(change: Change, unit: str) -> str:
    """What follows an issue's name, such as "rose to 9.0% of reviews (90 of 1,000) since…"."""
    counts = f"{percent(change.after)} of {unit}s ({change.reviews:,} of {change.total:,})"
    baseline = percent(change.before) if change.baseline_reviews else "none"
    when = "otherwise" if change.kind == "spike" else "before"
    when += ", spikes aside" * change.omits_spikes
    return f"{_VERBS[change.kind]} {counts} {change_dates(change)}, against {baseline} {when}"
