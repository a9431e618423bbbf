"""Figures as words, alike in the terminal and the report."""

from collections.abc import Sequence


def percent(share: float) -> str:
    """With a decimal below 10%."""
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def rating_gap(gap: float) -> str:
    """With a second decimal where the first would be zero."""
    return f"{gap:.2f}" if abs(gap) < 0.095 else f"{gap:.1f}"


def counted(count: int, unit: str) -> str:
    """Such as "1 review" or "1,200 reviews"."""
    return f"1 {unit}" if count == 1 else f"{count:,} {unit}s"


def listing(items: Sequence[str], most: int = 3) -> str:
    """Such as "a, b and c", or "a, b, c and 2 more"."""
    *first, last = [*items[:most], f"{len(items) - most:,} more"] if items[most:] else items
    return f"{', '.join(first)} and {last}" if first else last
