"""The two neural papers' baselines. They read an item's text, and not its aspect."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from statistics import mode
from typing import Any

import torch
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from aspectly.evaluation.scores import Confusion
from aspectly.training.aspect_data import Item
from aspectly.training.batching import shuffled_batches
from aspectly.training.trainer import Schedule, fit

# Takes training items, test items and a seed.
Method = Callable[[Sequence[Item], Sequence[Item], int], Confusion]
_SIZE = 64
_EPOCHS = 5


def confusion_of(items: Sequence[Item], strengths: Sequence[int]) -> Confusion:
    """The gold strengths against these."""
    confusion = Confusion()
    for item, strength in zip(items, strengths, strict=True):
        confusion.add(item.label.strengths, int(strength))
    return confusion


def _on_tf_idf(
    make: Callable[[int], Any], training: Sequence[Item], test: Sequence[Item], seed: int
) -> Confusion:
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), make(seed))
    model.fit([item.text for item in training], [item.label.strengths[0] for item in training])
    return confusion_of(test, model.predict([item.text for item in test]))


def _svm(seed: int) -> LinearSVC:
    return LinearSVC(random_state=seed)


def _svm_with_look_up(training: Sequence[Item], test: Sequence[Item], seed: int) -> Confusion:
    """A model that remembers its training texts, as a large network can."""
    remembered = defaultdict(list)
    for item in training:
        remembered[item.text].append(item.label.strengths[0])
    confusion = _on_tf_idf(_svm, training, [x for x in test if x.text not in remembered], seed)
    for item in test:
        if item.text in remembered:
            confusion.add(item.label.strengths, mode(remembered[item.text]))
    return confusion


class _Recurrent(nn.Module):
    """Word embeddings learnt from nothing, and a recurrent layer. An RCNN max-pools over both."""

    def __init__(self, words: int, layer: nn.RNNBase, is_rcnn: bool) -> None:
        super().__init__()
        size = _SIZE * (1 + layer.bidirectional)
        self.embedding, self.layer = nn.Embedding(words, _SIZE, padding_idx=0), layer
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.combine = nn.Linear(size + _SIZE, size) if is_rcnn else None
        self.output = nn.Linear(size, 5)

    def forward(self, texts: list[list[int]]) -> Tensor:
        ids = pad_sequence([torch.tensor(text) for text in texts], True).to(self.output.bias.device)
        embedded, real = self.embedding(ids), (ids > 0)[..., None]
        states = self.layer(embedded)[0]
        if self.combine is None:
            pooled = (states * real).sum(1) / real.sum(1)
        else:
            pooled = self.combine(torch.cat([states, embedded], -1)).tanh().masked_fill(~real, -1)
            pooled = pooled.amax(1)
        logits: Tensor = self.output(pooled)
        return logits


def _words(item: Item) -> list[str]:
    return re.findall(r"\w+|\S", item.text.lower())[:128]


def _recurrent(
    layer: Callable[..., nn.RNNBase],
    is_rcnn: bool,
    training: Sequence[Item],
    test: Sequence[Item],
    seed: int,
) -> Confusion:
    counts = Counter(word for item in training for word in _words(item))
    vocabulary = {word: i for i, word in enumerate((w for w in counts if counts[w] > 1), start=2)}

    def encode(item: Item) -> list[int]:
        return [vocabulary.get(word, 1) for word in _words(item)]

    def loss_of(batch: list[Item], device: torch.device) -> Tensor:
        classes = torch.tensor([item.label.strengths[0] + 2 for item in batch], device=device)
        return nn.functional.cross_entropy(network(list(map(encode, batch))), classes)

    torch.manual_seed(seed)
    network = _Recurrent(len(vocabulary) + 2, layer(_SIZE, _SIZE, batch_first=True), is_rcnn)
    rng, schedule = random.Random(seed), Schedule(_EPOCHS, 0, 1e-2, batch_tokens=800, seed=seed)
    epochs = [
        shuffled_batches(list(training), lambda item: len(_words(item)), schedule.batch_tokens, rng)
        for _ in range(_EPOCHS)
    ]
    fit(network, epochs, loss_of, schedule, None)
    with torch.no_grad():
        return confusion_of(test, (network(list(map(encode, test))).argmax(-1) - 2).tolist())


_COMMONEST: dict[str, Method] = {
    "Commonest class": partial(_on_tf_idf, lambda _: DummyClassifier())
}
_HABSA_CLASSICAL: dict[str, Method] = _COMMONEST | {
    "SVM": partial(_on_tf_idf, _svm),
    "Logistic regression": partial(_on_tf_idf, lambda _: LogisticRegression(C=5, max_iter=500)),
    "Naive Bayes": partial(_on_tf_idf, lambda _: MultinomialNB(alpha=0.3)),
}
_PHRASE_CLASSICAL: dict[str, Method] = _COMMONEST | {
    "RBF SVM": partial(_on_tf_idf, lambda _: SVC(kernel="rbf")),
    "Random forest": partial(_on_tf_idf, lambda s: RandomForestClassifier(100, random_state=s)),
}
CLASSICAL = _HABSA_CLASSICAL | _PHRASE_CLASSICAL | {"SVM with a look-up": _svm_with_look_up}
HABSA_BASELINES: dict[str, Method] = _HABSA_CLASSICAL | {
    "LSTM": partial(_recurrent, nn.LSTM, False),
    "GRU": partial(_recurrent, nn.GRU, False),
    "RCNN": partial(_recurrent, partial(nn.LSTM, bidirectional=True), True),
}
PHRASE_BASELINES: dict[str, Method] = _PHRASE_CLASSICAL | {
    "Two-layer LSTM": partial(_recurrent, partial(nn.LSTM, num_layers=2), False),
    "BiLSTM": partial(_recurrent, partial(nn.LSTM, num_layers=2, bidirectional=True), False),
}
