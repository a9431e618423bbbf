"""From `joint`'s probabilities for one window to a consistent set of opinions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectly.models.tokens import NO_SPAN, TokenSpan

Floats = NDArray[np.float32]
_LIKELY_ASPECT = 0.25


class Outputs(NamedTuple):
    """The graph's outputs, in order. Aspect 0 is the unnamed one; asked spans follow it."""

    aspects: NDArray[np.int64]  # [aspect, 2]
    expressions: NDArray[np.int64]  # [expression, 2]
    aspect_kinds: Floats  # [aspect, 2]: judged, mentioned
    expression_kinds: Floats  # [expression, 3]: none, of a named aspect, of an unnamed one
    links: Floats  # [aspect, expression]
    aspect_sentiment: Floats  # [aspect, 4]: negative, neutral, positive, strong
    pair_sentiment: Floats  # [aspect, expression, 4]
    # A model without a head for statements has neither of these.
    tags: Floats | None = None  # [token, 6]: none, problem, praise, request; begins; inside a word
    vectors: Floats | None = None  # [token, 128]


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The least probability that gives an opinion of each kind."""

    pair: float
    unnamed: float
    mention: float
    statement: float = 0.5


class Found(NamedTuple):
    """An opinion in token spans."""

    aspect: TokenSpan
    expression: TokenSpan
    strength: int
    confidence: float


def _found(aspect: TokenSpan, expression: TokenSpan, sentiment: Floats, exists: float) -> Found:
    *polarities, strong = sentiment.tolist()
    likeliest = max(polarities)
    strength = (polarities.index(likeliest) - 1) * (1 + round(strong))
    return Found(aspect, expression, strength, round(exists * likeliest, 4))


def _overlap(one: TokenSpan, other: TokenSpan) -> bool:
    return one != NO_SPAN and one[0] <= other[1] and other[0] <= one[1]


def _clashes(aspect: TokenSpan, expression: TokenSpan, chosen: Iterable[Found]) -> bool:
    """Spans may be shared whole but not in part, and an expression is named or unnamed."""
    return _overlap(aspect, expression) or any(
        (aspect != other.aspect and _overlap(aspect, other.aspect))
        or (
            _overlap(expression, other.expression)
            and (expression != other.expression or NO_SPAN in (aspect, other.aspect))
        )
        for other in chosen
    )


def _spans(array: NDArray[np.int64]) -> list[TokenSpan]:
    return [(first, last) for first, last in array.tolist()]


def decode(outputs: Outputs, thresholds: Thresholds) -> list[Found]:
    """The likeliest pairs that fit together, then the aspects that have no expression."""
    aspects, expressions = _spans(outputs.aspects), _spans(outputs.expressions)
    judged, mentioned = outputs.aspect_kinds.T
    _, of_named, of_unnamed = outputs.expression_kinds.T
    scores = outputs.links * np.sqrt(judged[:, None] * of_named)
    scores[0] = np.sqrt(outputs.links[0] * of_unnamed)
    passing = scores >= thresholds.pair
    passing[0] = scores[0] >= thresholds.unnamed / 2
    if passing[0].any():
        # Doubt between "too dear" and "way too dear" is no doubt about the opinion: add those up.
        firsts, lasts = outputs.expressions.T
        together = scores[0] @ ((firsts[:, None] <= lasts) & (firsts <= lasts[:, None]))
        passing[0] &= together >= thresholds.unnamed
    chosen: list[Found] = []
    pairs = zip(scores[passing].tolist(), *(x.tolist() for x in passing.nonzero()), strict=True)
    for score, row, column in sorted(pairs, key=lambda pair: -pair[0]):
        if not _clashes(aspects[row], expressions[column], chosen):
            sentiment = outputs.pair_sentiment[row, column]
            chosen.append(_found(aspects[row], expressions[column], sentiment, score))
    mentions = [x for x in enumerate(mentioned[1:].tolist(), 1) if x[1] >= thresholds.mention]
    for row, score in sorted(mentions, key=lambda mention: -mention[1]):
        if not any(_overlap(aspects[row], other.aspect) for other in chosen):
            sentiment = outputs.aspect_sentiment[row]
            chosen.append(_found(aspects[row], NO_SPAN, sentiment, score))
    return chosen


def aspect_within(outputs: Outputs, tokens: TokenSpan) -> TokenSpan | None:
    """The likeliest aspect inside a span, if any is likely."""
    candidates = zip(outputs.aspect_kinds.max(1).tolist(), _spans(outputs.aspects), strict=True)
    inside = [x for x in candidates if tokens[0] <= x[1][0] and x[1][1] <= tokens[1]]
    chance, aspect = max(inside, default=(0, None))
    return aspect if chance >= _LIKELY_ASPECT else None


def decode_asked(outputs: Outputs, index: int, thresholds: Thresholds) -> Found:
    """The sentiment of the span that was asked at `index`, with an expression that agrees."""
    row = index + 1
    aspect = _spans(outputs.aspects)[row]
    alone = _found(aspect, NO_SPAN, outputs.aspect_sentiment[row], 1.0)
    column = int(outputs.links[row].argmax())
    expression = _spans(outputs.expressions)[column]
    paired = _found(aspect, expression, outputs.pair_sentiment[row, column], 1.0)
    agrees = np.sign(paired.strength) == np.sign(alone.strength)
    if agrees and outputs.links[row, column] >= thresholds.pair:
        return paired._replace(confidence=alone.confidence)
    return alone
