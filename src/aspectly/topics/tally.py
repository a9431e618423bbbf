"""A corpus's terms, counted under one key for all the spellings of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

_POINTED_SHARE, _NAMED_SHARE, _BARE_SHARE = 0.2, 0.35, 0.45
ItemT = TypeVar("ItemT", str, tuple[str, str])


@dataclass
class Tally:
    """Counts by key.

    Attributes:
        reviews: How many reviews judge each term.
        pointed: How many of those call it "this …", as people call the thing that they review.
        named: How many write it with a capital inside a sentence, as people write a brand.
        bare: How many only give it a bare verdict, as people do with the thing as a whole.
        foreign: How many of them are not in English, which alone has word vectors.
        in_issues: How many judge it in an issue, whose subject then decides the topic.
        subjects: How many speak of each subject: in an issue, or without naming an aspect.
        required: The subjects that must have a topic, since an issue is about them.
        stands_for: For a foreign term, the subject that its statements most often have.
        spelling: The commonest way to write each term.
    """

    reviews: Counter[str] = field(default_factory=Counter)
    pointed: Counter[str] = field(default_factory=Counter)
    named: Counter[str] = field(default_factory=Counter)
    bare: Counter[str] = field(default_factory=Counter)
    foreign: Counter[str] = field(default_factory=Counter)
    in_issues: Counter[str] = field(default_factory=Counter)
    subjects: Counter[str] = field(default_factory=Counter)
    required: set[str] = field(default_factory=set)
    stands_for: dict[str, str] = field(default_factory=dict)
    spelling: dict[str, str] = field(default_factory=dict)

    def _is_usual(self, counts: Counter[str], keys: Sequence[str], share: float) -> bool:
        reviews = sum(self.reviews[key] for key in keys)
        return sum(counts[key] for key in keys) >= max(3, share * reviews)

    def is_pointed_at(self, keys: Sequence[str]) -> bool:
        """Whether these terms are often called "this …"."""
        return self._is_usual(self.pointed, keys, _POINTED_SHARE)

    def is_judged_whole(self, key: str) -> bool:
        """Whether this term often gets a bare verdict. Of a part, any verdict is concrete."""
        # No list holds the other languages' words for "product", so there one review is enough.
        is_always_bare = self.is_foreign(key) and self.bare[key] == self.reviews[key]
        return is_always_bare or self._is_usual(self.bare, [key], _BARE_SHARE)

    def is_foreign(self, key: str) -> bool:
        """Whether this term mostly stands in reviews that are not in English."""
        return 2 * self.foreign[key] > self.reviews[key]

    def are_named(self, keys: Sequence[str]) -> bool:
        """Whether these terms are often written as proper names."""
        return self._is_usual(self.named, keys, _NAMED_SHARE)

    def are_brands(self, keys: Sequence[str]) -> bool:
        """Whether these are several proper names. One alone may well be "Bluetooth"."""
        is_varied = sum(self.named[key] > 0 for key in keys) >= 3
        return is_varied and self.are_named(keys)


def commonest_first(counts: Counter[ItemT]) -> list[ItemT]:
    """Ties go by the alphabet, so that the order of the rows changes nothing."""
    return sorted(counts, key=lambda item: (-counts[item], item))
