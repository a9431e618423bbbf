"""Name a cluster of statements: from the catalogue, or in its own most central words."""

import html
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from statistics import fmean

import numpy as np

from aspectly.text.terms import DANGLING_WORDS
from aspectly.vectors.words import Vectors, word_vectors, words_of

# These say nothing of an issue, so sharing them counts for nothing.
_FUNCTION_WORDS = frozenset(
    """a an and any are as at be been being but by can cannot cant did didnt do does doesnt dont for
    from get had has have i if im in is it its just me my no not of on or our really so some still
    than that the their then there theres these they this to too us very was we were when which will
    with you your""".split()
)
_LACKING_A_SUBJECT = frozenset("are be been being is was were".split())
_LEADING = "a an and but so the my our this that which very really to".split()
_EDGES = re.compile(
    rf"^(?:\W+|(?:{'|'.join(_LEADING)})\s+)+|(?:\s+(?:{'|'.join(DANGLING_WORDS)}))*\W*$",
    re.IGNORECASE,
)
_CHATTY = re.compile(r"[,(\"]|\b(?:i|me|my|we|you|they|it|he|she)\b", re.IGNORECASE)
_STEM = 5
_WORDS_IN_A_NAME, _PER_WORD, _FOR_CHATTY, _FOR_A_CUT = 4, 0.025, 0.08, 0.08
_SHARED_WORDS, _MUCH_MORE = 0.2, 0.2
# A lone word says less than a clause with an unknown one, as all in another language have.
_FOR_ONE_WORD = 1.3
_CANDIDATES = 100


# A clause is looked at when its cluster is found, when it is assigned, and for each name tried.
@lru_cache(20_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(
        word.removesuffix("s")[:_STEM] for word in words_of(text) if word not in _FUNCTION_WORDS
    )


class Wording:
    """What a cluster's clauses say, and how near each lies to its centre."""

    def __init__(self, clauses: Sequence[str], similarities: Vectors) -> None:
        order = np.argsort(-similarities, kind="stable")[:_CANDIDATES].tolist()
        self._typical = {" ".join(clauses[at].split()): float(similarities[at]) for at in order}
        self._stems = [_stems(clauses[at]) for at in order]

    def examples(self, count: int) -> tuple[str, ...]:
        """The most typical distinct clauses, in lower case."""
        distinct = dict.fromkeys(map(str.lower, self._typical))
        return tuple(sorted(distinct, key=lambda clause: len(_stems(clause)) < 2))[:count]

    def _shares(self, name: str) -> list[float]:
        """For each word of a name, the share of the clauses that have it."""
        counts = [sum(stem in own for own in self._stems) for stem in _stems(name)]
        return [count / len(self._stems) for count in counts or [0]]

    def merit(self, name: str, similarity: float) -> float:
        """A name must mean what the clauses do, and is the safer for using their words."""
        return similarity + _SHARED_WORDS * max(self._shares(name))

    def prefers(self, name: str, other: str) -> bool:
        """Whether the clauses use a name's words much more than another's."""
        return fmean(self._shares(name)) - fmean(self._shares(other)) >= _MUCH_MORE

    def own_name(self, brands: Collection[str]) -> str:
        """The best clause that is short and impersonal, and has no company, typo or number."""

        def merit(clause: str) -> float:
            words, knows = words_of(clause), word_vectors().knows
            is_odd = any(x in brands or not knows(x) for x in words)
            faults = _FOR_ONE_WORD if len(_stems(clause)) < 2 else float(is_odd)
            faults += _FOR_CHATTY * bool(_CHATTY.search(clause))
            faults += _FOR_A_CUT * len(_FUNCTION_WORDS.intersection(words[-1:]))
            faults += _FOR_A_CUT * len(_LACKING_A_SUBJECT.intersection(words[:1]))
            faults += _PER_WORD * abs(len(words) - _WORDS_IN_A_NAME)
            return self.merit(clause, self._typical[clause]) - faults

        best = html.unescape(max(self._typical, key=merit))
        kept = " ".join(x for x in best.split() if not any(word in brands for word in words_of(x)))
        name = _EDGES.sub("", kept.lower() if kept.isupper() else kept) or "Unnamed"
        return name[:1].upper() + name[1:]
