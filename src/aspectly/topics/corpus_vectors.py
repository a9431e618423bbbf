"""The phrase paper's term vectors: Word2Vec and GloVe, trained on the corpus and joined."""

from collections.abc import Iterable, Sequence

import numpy as np
from gensim.models import Word2Vec
from scipy import sparse

from aspectly.vectors.words import Vectors, unit

_SIZE, _WINDOW, _EPOCHS = 150, 5, 15
# GloVe's published settings.
_FULL_WEIGHT_COUNT, _WEIGHT_POWER, _RATE = 100, 0.75, 0.05
_BATCH = 4096


def _co_occurrences(sentences: Iterable[Sequence[int]], words: int) -> sparse.coo_array:
    gap = [-1] * _WINDOW
    ids = np.array([word for sentence in sentences for word in (*sentence, *gap)])
    counts = sparse.csr_array((words, words))
    for distance in range(1, _WINDOW + 1):
        pairs = np.stack([ids[:-distance], ids[distance:]])
        pairs = pairs[:, (pairs >= 0).all(0)]
        counts += sparse.csr_array((np.full(pairs.shape[1], 1 / distance), pairs), counts.shape)
    return (counts + counts.T).tocoo()


def glove(sentences: Iterable[Sequence[int]], words: int) -> Vectors:
    """Fit dot products to log co-occurrence by AdaGrad. The last column is each word's bias."""
    counts, rng = _co_occurrences(sentences, words), np.random.default_rng(0)
    weights = np.minimum(1, (counts.data / _FULL_WEIGHT_COUNT) ** _WEIGHT_POWER)
    table = (rng.random((2 * words, _SIZE + 1), np.float32) - 0.5) / _SIZE
    squares = np.ones(2 * words, np.float32)
    for _ in range(_EPOCHS):
        order = rng.permutation(counts.nnz)
        for batch in np.array_split(order, 1 + counts.nnz // _BATCH):
            rows = np.concatenate([counts.row[batch], words + counts.col[batch]])
            word, context = np.split(table[rows], 2)
            fitted = (word[:, :-1] * context[:, :-1]).sum(1) + word[:, -1] + context[:, -1]
            errors = weights[batch] * (fitted - np.log(counts.data[batch]))
            gradients = np.concatenate([context, word])
            gradients[:, -1] = 1
            touched, places = np.unique(rows, return_inverse=True)
            summing = sparse.csr_array((np.tile(errors, 2), (places, np.arange(len(rows)))))
            summed = summing @ gradients
            squares[touched] += (summed**2).mean(1)
            table[touched] -= _RATE * summed / np.sqrt(squares[touched, None])
    joined: Vectors = table[:words, :-1] + table[words:, :-1]
    return joined


def train_vectors(sentences: Sequence[Sequence[str]]) -> dict[str, Vectors]:
    """A unit vector of 300 dimensions for each word that stands in the corpus twice."""
    # One worker, so that the same corpus gives the same vectors.
    model = Word2Vec(vector_size=_SIZE, window=_WINDOW, min_count=2, sg=1, workers=1, seed=0)
    model.build_vocab(sentences)
    rows = model.wv.key_to_index
    if not rows:
        return {}
    model.train(sentences, total_examples=len(sentences), epochs=_EPOCHS)
    counted = glove(([rows[w] for w in words if w in rows] for words in sentences), len(rows))
    # Centred, or on a small corpus every word points the same way.
    halves = [unit(vectors - vectors.mean(0)) for vectors in (model.wv.vectors, counted)]
    return dict(zip(model.wv.index_to_key, unit(np.hstack(halves)), strict=True))
