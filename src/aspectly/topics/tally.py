"""Count a corpus's terms, under one key for all the spellings of each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from aspectly.review import Review
from aspectly.text.markup import folded
from aspectly.text.words import word_vectors

_POINTED_AT = re.compile(r"\bth(?:is|ese) (?:\w+ )?$", re.IGNORECASE)
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z\d]")
_LOOK_BACK = 20
_POINTED_SHARE, _NAMED_SHARE = 0.2, 0.35
ItemT = TypeVar("ItemT", str, tuple[str, str])


@dataclass
class Tally:
    """Counts by key.

    Attributes:
        reviews: How many reviews judge each term.
        pointed: How many of those call it "this …", as people call the thing that they review.
        named: How many write it with a capital inside a sentence, as people write a brand.
        implied: How many say something of a term, or of `None`, that implies a subject.
        spelling: The commonest way to write each term.
    """

    reviews: Counter[str] = field(default_factory=Counter)
    pointed: Counter[str] = field(default_factory=Counter)
    named: Counter[str] = field(default_factory=Counter)
    implied: Counter[tuple[str | None, str]] = field(default_factory=Counter)
    spelling: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, reviews: Iterable[Review]) -> "Tally":
        """Count one pass over the reviews."""
        tally, words, spellings = cls(), word_vectors(), Counter[str]()
        for review in reviews:
            terms, pointed, named, implied = set(), set(), set(), set()
            for one in review.findings:
                key = words.key(one.term) if one.term else None
                if one.term and key:
                    terms.add(key)
                    spellings[one.term] += 1
                    text, start = review.text_of(one), one.aspect_start or 0
                    if _POINTED_AT.search(text, max(0, start - _LOOK_BACK), start):
                        pointed.add(key)
                    if _PROPER_NAME.match(text, start):
                        named.add(key)
                if one.expression and (subject := words.subject(one.expression)):
                    implied.add((key, subject))
            tally.reviews.update(terms)
            tally.pointed.update(pointed)
            tally.named.update(named)
            tally.implied.update(implied)
        written = Counter[tuple[str, str]]()
        for term, count in spellings.items():
            written[words.key(term), folded(term) or term] += count
        for key, spelling in commonest_first(written):
            tally.spelling.setdefault(key, spelling)
        return tally

    def _is_usual(self, counts: Counter[str], keys: Sequence[str], share: float) -> bool:
        reviews = sum(self.reviews[key] for key in keys)
        return sum(counts[key] for key in keys) >= max(3, share * reviews)

    def is_pointed_at(self, keys: Sequence[str]) -> bool:
        """Whether these terms are often called "this …"."""
        return self._is_usual(self.pointed, keys, _POINTED_SHARE)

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
