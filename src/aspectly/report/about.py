"""What a run analysed, and what it left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from aspectly.review import SKIPPED
from aspectly.text.language_names import language_mix

_MISSED = "that an earlier release took for not English (`aspectly report --reanalyze` reads them)"


@dataclass(frozen=True)
class About:
    """What was analysed.

    Attributes:
        notes: What reading left out of the inputs, and why.
        languages: How many of the reviews that count are in each language, the commonest first.
        unread_languages: Likewise for those that were left out for their language.
        missed: How many more an earlier release left out for a language that is read now.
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
    missed: int
    unit: str
    unrated: int
    undated: int
    why_no_issues: str

    @property
    def skipped(self) -> list[tuple[int, str, str]]:
        """How many rows were left out of the figures, why, and under which status."""
        counts = self.statuses - Counter(not_english=self.missed)
        found = [(counts[status], why, status) for status, why in SKIPPED.items()]
        return [one for one in (*found, (self.missed, _MISSED, "not_english")) if one[0]]

    def languages_of(self, why: str) -> str:
        """What follows one of the reasons in `skipped`: its languages in brackets, or nothing."""
        has_languages = why == SKIPPED["not_english"] and bool(self.unread_languages)
        return f" ({language_mix(self.unread_languages)})" * has_languages
