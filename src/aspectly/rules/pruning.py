"""The papers' rules find far too much. Each check here names a kind of hit to drop."""

from collections.abc import Callable
from typing import NamedTuple

from aspectly.rules.appraisal import Appraisal
from aspectly.rules.grammar import is_verb
from aspectly.rules.hit import Hit
from aspectly.rules.words import Word

_GENERIC = frozenset(
    """thing stuff something anything everything nothing one way lot bit kind sort type part side
    reason idea point fact example job deal number couple amount rest end matter
    time day week month year hour minute second moment morning evening night today yesterday
    monday tuesday wednesday thursday friday saturday sunday weekend
    people person anyone everyone someone friend family wife husband son daughter kid mom dad
    be have do get go make take say see know find think give come""".split()
)


class Candidate(NamedTuple):
    """A hit, and what its own opinion words say."""

    hit: Hit
    appraisals: list[Appraisal]


def is_generic(word: Word) -> bool:
    """A word for a time, a relative, or anything at all, which names no aspect in any domain."""
    return word.lemma in _GENERIC or not any(map(str.isalpha, word.text))


def unjudged(candidate: Candidate) -> bool:
    """None of the aspect's own words carries a sentiment."""
    return not any(appraisal.strength for appraisal in candidate.appraisals)


def generic(candidate: Candidate) -> bool:
    """The aspect is one generic word: "a good thing", "a great time"."""
    hit = candidate.hit
    return hit.first is hit.last and is_generic(hit.last)


def wanted_verb(candidate: Candidate) -> bool:
    """A verb after an opinion word that is no adjective: "I want to buy"."""
    opinion = candidate.hit.opinion
    return is_verb(candidate.hit.last) and opinion is not None and opinion.tag[0] != "J"


Check = Callable[[Candidate], bool]
# Chosen by `python -m benchmarks.mlrb`, on four of Hu and Liu's eight products.
CHECKS: tuple[Check, ...] = (unjudged, generic, wanted_verb)
