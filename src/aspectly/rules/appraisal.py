"""The sentiment of an opinion word in its place: negation, intensifiers, wishes and contrast."""

from collections.abc import Iterable
from math import copysign
from typing import NamedTuple

from aspectly.opinion import Offsets
from aspectly.rules.grammar import (
    MODALS,
    adverbs,
    follows_contrast,
    is_adjective,
    is_contrasted,
    negation,
)
from aspectly.rules.lexicon import STRONG, Lexicon, valence
from aspectly.rules.words import Sentence, Word

_INTENSIFIERS = frozenset(
    """absolutely amazingly awfully completely deeply entirely especially exceptionally extremely
    far highly horribly hugely incredibly insanely most really remarkably ridiculously seriously so
    super terribly thoroughly totally truly unbelievably utterly very way""".split()
)
_DIMINISHERS = frozenset(
    "almost bit fairly kinda little mildly pretty rather slightly somewhat tad".split()
)
_INFERRED = 0.3
_FARTHEST_NEGATOR = 4


class Appraisal(NamedTuple):
    """A word's judgement. `expression` takes in its negation and its adverbs."""

    word: Word
    strength: int
    confidence: float
    expression: Offsets


def conjunct_sign(word: Word) -> int:
    """1 if a conjunct should have the polarity of the word that it is joined to, else -1."""
    assert word.head
    differ_in_negation = bool(negation(word)) != bool(negation(word.head))
    return -1 if is_contrasted(word) != differ_in_negation else 1


def _valence_in_context(word: Word, lexicon: Lexicon) -> float:
    """An unknown adjective agrees with its neighbour over "and", and disagrees over "but"."""
    own = valence(word, lexicon)
    if own or not is_adjective(word):
        return own
    neighbours = [(later, later) for later in word.dependents("conj")]
    if word.dep == "conj" and word.head:
        neighbours.insert(0, (word.head, word))
    for neighbour, conjunct in neighbours:
        if is_adjective(neighbour) and (known := valence(neighbour, lexicon)):
            return copysign(_INFERRED, known) * conjunct_sign(conjunct)
    return 0.0


def _is_only_imagined(word: Word) -> bool:
    """Praise is a complaint in "could be better" and "I wish it were better"."""
    verb = word.head
    if verb is None or word.dep not in ("acomp", "conj"):
        return False
    is_wished = verb.dep == "ccomp" and verb.head is not None and verb.head.lemma == "wish"
    return is_wished or any(aux.lower in MODALS for aux in verb.dependents("aux"))


def _expression(word: Word, before: Iterable[Word], sentence: Sentence) -> Offsets:
    first = word
    for other in sorted(before, key=lambda w: -w.index):
        between = sentence.words[other.index + 1 : first.index]
        is_near = 0 < first.index - other.index <= _FARTHEST_NEGATOR
        if is_near and not any(w.dep.startswith("nsubj") or w.tag == "," for w in between):
            first = other
    # "n't" is half of a word.
    if first.index and first.lower in ("n't", "nt", "not"):
        previous = sentence.words[first.index - 1]
        first = previous if previous.end == first.start else first
    return first.start, word.end


def appraise(word: Word, sentence: Sentence, lexicon: Lexicon) -> Appraisal:
    """Judge one word. Its strength is 0 when nothing tells its polarity."""
    grading = adverbs(word) + [w for w in word.dependents("npadvmod") if w.lower in _DIMINISHERS]
    grades, negator = {adverb.lower for adverb in grading}, negation(word)
    value = _valence_in_context(word, lexicon)
    if word.lemma == "wish" or (grades & {"too", "overly"} and not negator):
        value = -max(abs(value) * (value < 0), _INFERRED)
    elif grades & {"less", "least"}:
        value = copysign(_INFERRED, -value) if value else 0.0
    sign = (value > 0) - (value < 0)
    is_strong = (abs(value) >= STRONG or grades & _INTENSIFIERS) and not grades & _DIMINISHERS
    is_imagined, is_comparative = _is_only_imagined(word), word.tag == "JJR" or "more" in grades
    if negator and is_comparative and (is_imagined or negator.lower == "never"):
        # "Couldn't be better" and "never seen a dirtier room" are superlatives.
        is_strong = True
    elif is_imagined and sign > 0:
        sign, is_strong = -1, False
    elif negator:
        sign, is_strong = -sign, False
    expression = _expression(word, [*grading, *([negator] if negator else [])], sentence)
    return Appraisal(
        word, sign * (2 if is_strong else 1), round(0.5 + abs(value) / 2, 4), expression
    )


def overall(appraisals: Iterable[Appraisal], sentence: Sentence) -> Appraisal | None:
    """The one that speaks for an aspect: what follows "but" outweighs what precedes it."""
    return max(
        (appraisal for appraisal in appraisals if appraisal.strength),
        key=lambda one: (follows_contrast(one.word, sentence), abs(one.strength), one.confidence),
        default=None,
    )
