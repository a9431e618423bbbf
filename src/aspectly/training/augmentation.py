"""Vary a labelled passage each time that it is shown.

Every set is varied alike, so that typing and length give no clue to a set's labelling style.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from aspectly.evaluation.examples import Coverage, Example
from aspectly.opinion import Offsets
from aspectly.text.sentences import PASSAGE_CHARACTERS
from aspectly.training.cutting import cut_into_passages, excerpt

Kind = Literal["aspect", "expression"]
_CONTRACTION = re.compile(r"(?<=\w)n't\b")
_LONG_WORD = re.compile(r"[a-z]{5,}")
_PUNCTUATION = re.compile(r"[,.;](?= )|(?<=n)'(?=t)")
_ONE_SENTENCE_AT_A_TIME = 0.3
_SPLIT_CONTRACTION = 0.25
_DROPPED_STOP = 0.15
_TYPO = 0.08
_LOST_PUNCTUATION = 0.05
_SWAPPED_ASPECT = 0.12
_DISTRACTOR = 0.1


def _rewritten(example: Example, place: Offsets, words: str) -> Example:
    start, end = place
    growth = len(words) - (end - start)
    return example.edited(
        example.text[:start] + words + example.text[end:],
        lambda span: (span[0] + growth * (span[0] >= end), span[1] + growth * (span[1] > start)),
    )


def _with_typo(example: Example, rng: random.Random) -> Example:
    words = list(_LONG_WORD.finditer(example.text))
    if not words:
        return example
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end() - 2)
    one, other = example.text[at], example.text[at + 1]
    return _rewritten(example, (at, at + 2), rng.choice([other + one, other, one + one + other]))


def _spans(example: Example, kind: Kind) -> list[Offsets]:
    return [span for label in example.labels if (span := getattr(label, kind))]


def with_span_of(example: Example, other: Example, kind: Kind, rng: random.Random) -> Example:
    """The example with one of its aspects, or expressions, replaced by one of the other's."""
    if not (_spans(example, kind) and _spans(other, kind)):
        return example
    start, end = place = rng.choice(_spans(example, kind))
    spans = {span for label in example.labels for span in label.spans} - {place}
    if any(first < end and start < last for first, last in spans):
        return example
    return _rewritten(example, place, other.text[slice(*rng.choice(_spans(other, kind)))])


def _followed_by(example: Example, other: Example) -> Example:
    """Add a distractor, unless an unnamed aspect of its own would seem to point back."""
    fits = len(example.text) + len(other.text) < PASSAGE_CHARACTERS
    stands_alone = other.labels and len(_spans(other, "aspect")) == len(other.labels)
    is_alike = example.coverage == other.coverage != Coverage.NOTHING
    if not (fits and stands_alone and is_alike and example.text.endswith((".", "!", "?"))):
        return example
    shifted = _rewritten(other, (0, 0), f"{example.text} ")
    return replace(shifted, labels=example.labels + shifted.labels)


def _retyped(example: Example, rng: random.Random) -> Example:
    contraction = _CONTRACTION.search(example.text)
    if contraction and rng.random() < _SPLIT_CONTRACTION:
        example = _rewritten(example, (contraction.start(),) * 2, " ")
    if rng.random() < _TYPO:
        example = _with_typo(example, rng)
    if rng.random() < _LOST_PUNCTUATION:
        for mark in reversed(list(_PUNCTUATION.finditer(example.text))):
            example = _rewritten(example, mark.span(), "")
    if rng.random() < _DROPPED_STOP:
        example = excerpt(example, (0, len(example.text.rstrip(".!"))))
    return example


def varied(
    example: Example, neighbours: Sequence[Example], rng: random.Random
) -> Iterator[Example]:
    """The passage, or its sentences. `neighbours` lend aspects and distractors."""
    is_cut = example.coverage and rng.random() < _ONE_SENTENCE_AT_A_TIME
    for piece in cut_into_passages(example, 0) if is_cut else [example]:
        if piece.statements is not None:
            # Another aspect would make it another issue.
            yield _retyped(piece, rng)
        elif rng.random() < _SWAPPED_ASPECT:
            yield _retyped(with_span_of(piece, rng.choice(neighbours), "aspect", rng), rng)
        elif rng.random() < _DISTRACTOR:
            yield _retyped(_followed_by(piece, rng.choice(neighbours)), rng)
        else:
            yield _retyped(piece, rng)
