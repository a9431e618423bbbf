"""The Stanford dependencies that double propagation is written in, read off a spaCy parse."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from aspectly.rules.grammar import is_copula
from aspectly.rules.words import Sentence, Word

Pair = tuple[Word, Word]
# amod, nsubj, csubj, dobj and iobj. prep and xsubj take two steps in spaCy.
_ONE_STEP = ("amod", "nsubj", "nsubjpass", "csubj", "csubjpass", "dobj", "dative")


def _governor(word: Word) -> Word:
    """In Stanford's scheme the complement heads a copula; in spaCy's the copula is the head."""
    complements = word.dependents("acomp", "attr") if is_copula(word) else []
    return complements[0] if complements else word


def _dependencies(word: Word) -> Iterator[Pair]:
    governor = _governor(word)
    for child in word.children:
        if child.dep in _ONE_STEP:
            yield governor, child
        elif child.dep == "prep":
            yield from ((governor, noun) for noun in child.dependents("pobj"))
        elif child.dep == "xcomp":
            yield from ((_governor(child), noun) for noun in word.dependents("nsubj"))


class Relations:
    """The ways in which two words of a sentence can be tied. Each lists both directions."""

    def __init__(self, sentence: Sentence) -> None:
        self.direct: list[Pair] = []
        self.conjoined: list[Pair] = []
        dependents: defaultdict[Word, list[Word]] = defaultdict(list)
        for word in sentence.words:
            for governor, dependent in _dependencies(word) if word.children else ():
                self.direct += [(governor, dependent), (dependent, governor)]
                dependents[governor].append(dependent)
            if word.dep == "conj" and word.head:
                self.conjoined += [(word.head, word), (word, word.head)]
        self.siblings: list[Pair] = [
            pair for words in dependents.values() for pair in permutations(words, 2)
        ]
