"""How likely each sentence is to speak of an aspect, before the network has read it.

The network alone says yes to a few sentences in every hundred, which in a whole review adds up
to a yes for nearly any aspect. Word vectors know better what is related, and less of what is meant.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from aspectly.vectors.words import word_vectors

# Without a limit, a long text could speak of nothing.
_MOST_SENTENCES = 8


@dataclass(frozen=True, slots=True)
class MentionPrior:
    """Log odds to add to the network's. Each further sentence is a further chance to be wrong."""

    likeness: float
    bias: float
    per_log_sentences: float

    def log_odds(self, term: str, sentences: Sequence[str]) -> list[float]:
        """One for each sentence of a text."""
        base = self.bias + self.per_log_sentences * math.log(
            min(len(sentences) or 1, _MOST_SENTENCES)
        )
        return [base + self.likeness * word_vectors().similarity(term, one) for one in sentences]
