"""How likely each sentence is to speak of an aspect, before the network has read it.

The network alone says yes to a few sentences in every hundred, which in a whole review adds up
to a yes for nearly any aspect. So it must agree with what the sentence's statements say, which is
also what decides whether they belong to an issue, and with the sentence's words.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from aspectly.models.joint import JointModel
from aspectly.models.statements import unpacked
from aspectly.opinion import Span
from aspectly.vectors.words import word_vectors

# Without a limit, a long text could speak of nothing.
_MOST_SENTENCES = 8
_CACHED_TERMS = 1000


@dataclass(frozen=True, slots=True)
class MentionPrior:
    """Weights of the log odds that are added to the network's.

    Attributes:
        likeness: Of the term's similarity to the sentence's words.
        bias: A constant.
        per_log_sentences: Each further sentence is a further chance to be wrong.
        statement: Of the term's similarity to the nearest statement in the sentence.
    """

    likeness: float
    bias: float
    per_log_sentences: float
    statement: float = 0


class MentionScorer:
    """Applies a prior, with a `joint` that finds statements. Threads may share it."""

    def __init__(self, prior: MentionPrior, joint: JointModel) -> None:
        self._prior, self._joint = prior, joint
        self._vector = lru_cache(_CACHED_TERMS)(joint.phrase_vector)

    def log_odds(
        self, text: str, terms: Sequence[str], sentences: Sequence[Span]
    ) -> list[list[float]]:
        """For each term, one for each sentence of the text."""
        prior, joint, words = self._prior, self._joint, word_vectors()
        said = [
            x for window in joint.windows(text) for x in joint.statements(window, joint.run(window))
        ]
        similarities = (
            unpacked([self._vector(term) for term in terms]) @ unpacked([x.vector for x in said]).T
        )
        starts, ends = [x.span.start for x in said], [x.span.end for x in said]
        own = [slice(bisect_right(ends, x.start), bisect_left(starts, x.end)) for x in sentences]
        count = min(len(sentences) or 1, _MOST_SENTENCES)
        base = prior.bias + prior.per_log_sentences * math.log(count)
        return [
            [
                base
                + prior.likeness * words.similarity(term, sentence.text)
                + prior.statement * float(row[held].max(initial=0))
                for sentence, held in zip(sentences, own, strict=True)
            ]
            for term, row in zip(terms, similarities, strict=True)
        ]
