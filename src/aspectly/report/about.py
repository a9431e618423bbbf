"""What a run analysed, and what it left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from aspectly.review import SKIPPED


@dataclass(frozen=True)
class About:
    """What was analysed.

    Attributes:
        notes: What reading left out of the inputs, and why.
        languages: How many of the reviews that count are in each language, the commonest first.
        unread_languages: Likewise for those that were left out for their language.
        unrated: How many reviews have a blank or unreadable rating.
        undated: Likewise for the date.
        why_no_issues: A line for a run that has opinions, but no statements to group.
    """

    sources: Sequence[str]
    notes: Sequence[str]
    filters: Sequence[str]
    statuses: Counter[str]
    languages: Counter[str]
    unread_languages: Counter[str]
    unit: str
    unrated: int
    undated: int
    why_no_issues: str

    @property
    def skipped(self) -> list[tuple[int, str, str]]:
        """How many rows were left out of the figures, why, and under which status."""
        counts = self.statuses
        return [(counts[status], why, status) for status, why in SKIPPED.items() if counts[status]]
