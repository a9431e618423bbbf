"""Turn a statement's stored vector and its words into the vector that issues are told apart by.

The encoder blends a clause with its passage, so that "too small" lies beside "too big", and
"insomnia" beside "drowsiness". A linear map and a vector for each word part them again.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from aspectly.vectors.words import Vectors, unit, words_of

# The adapter knows only the catalogue's issues. What is left of the encoder's vector finds others.
_ENCODERS_SHARE = 0.3
Bags = tuple[NDArray[np.int64], NDArray[np.int64], Vectors]


class Vocabulary:
    """The words that the adapter has a vector for, in any language. The first is the bias."""

    def __init__(self, words: Iterable[str]) -> None:
        self.rows = {word: row for row, word in enumerate(words)}

    def bags(self, clauses: Sequence[str]) -> Bags:
        """The rows of all the clauses' words, where each clause's start, and their weights."""
        bags = [sorted({0, *(self.rows.get(x, 0) for x in words_of(one))}) for one in clauses]
        sizes = np.array(list(map(len, bags)), np.int64)
        starts = sizes.cumsum() - sizes
        weights = (np.maximum(sizes - 1, 1) ** -0.5).astype(np.float32).repeat(sizes)
        weights[starts] = 1
        return np.fromiter(chain.from_iterable(bags), np.int64), starts, weights


class Adapter:
    """The learnt map and word vectors. A word's vector is its row of `table` times its `scale`."""

    def __init__(
        self, vocabulary: Vocabulary, matrix: Vectors, table: NDArray[np.int8], scales: Vectors
    ) -> None:
        self._vocabulary, self._matrix, self._table = vocabulary, matrix, table
        self._scales = scales

    def __call__(self, vectors: Vectors, clauses: Sequence[str]) -> Vectors:
        """A unit row for each of the encoder's unit rows. A row of zeros stays so."""
        rows, starts, weights = self._vocabulary.bags(clauses)
        words = np.add.reduceat(self._table[rows] * (weights * self._scales[rows])[:, None], starts)
        adapted = unit(vectors @ self._matrix + words) * vectors.any(1, keepdims=True)
        return unit((1 - _ENCODERS_SHARE) * adapted + _ENCODERS_SHARE * vectors)
