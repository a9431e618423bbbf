"""The shipped word vectors: one spelling for a term, and its vector."""

import gzip
import re
import unicodedata
from collections.abc import Iterator, KeysView, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from aspectly.text.language import ENGLISH, detect_language
from aspectly.text.markup import folded
from aspectly.text.word_languages import word_languages, words_in

Vectors = NDArray[np.float32]
FILE = Path(__file__).parent / "words.npz"
_DICTIONARY = FILE.with_name("dictionary.txt.gz")
# In "battery charger" the last word says what the thing is, so the others count less.
MODIFIER_WEIGHT = 0.6
_WORD = re.compile(r"[^\W_]+")
_NOT_LETTERS = re.compile("'s\\b|'|[\u0300-\u036f]")
_ARTICLE = re.compile(r"^(?:the|an?|my|our|their|its|this|these) (?=\w)")
_PLURALS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"))
_BRITISH = re.compile(r"(?<=\w{3})ou(?=r)|(?<=\w{3}i)s(?=e|ation|ing)|(?<=\w{2}[tb])re$")
_AMERICAN = {"ou": "o", "s": "z", "re": "er"}
# "News" is not the plural of "new": a short word's forms must also be near in meaning.
_SAME_MEANING, _LONGEST_LOOK_ALIKE = 0.4, 6
_SHORTEST_TYPO, _TWO_TYPOS = 5, 7
_UNKNOWN_SIMILARITY = 0.3
_CACHED = 200_000


def words_of(text: str) -> list[str]:
    """Lower-case words, without accents, apostrophes or markup."""
    return _WORD.findall(_NOT_LETTERS.sub("", unicodedata.normalize("NFKD", folded(text))))


def unit(vectors: Vectors) -> Vectors:
    """Rows of length 1, or 0."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def _other_forms(word: str) -> Iterator[str]:
    for plural, singular in _PLURALS:
        if word.endswith(plural) and not word.endswith("ss") and len(word) > 3:
            yield word.removesuffix(plural) + singular
    yield _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)


@cache
def _dictionary() -> frozenset[str]:
    """Far more English words than have a vector."""
    return frozenset(gzip.decompress(_DICTIONARY.read_bytes()).decode().split("\n"))


def _is_foreign(term: str) -> bool:
    """The counts alone know "tarif", which as a whole review would pass for a typo."""
    words, counts = words_in(term), word_languages()
    log_odds = counts.log_odds(words)
    likeliest = max(log_odds, key=log_odds.__getitem__)
    is_used_there = likeliest != ENGLISH and likeliest in counts.users(words)
    return is_used_there or detect_language(term) != ENGLISH


class WordVectors:
    """Vectors in which terms of one topic lie close. Threads may share them."""

    def __init__(self) -> None:
        with np.load(FILE) as stored:
            words, *kinds = (
                stored[name].tobytes().decode().split("\n")
                for name in ("words", "names", "products", "general")
            )
            self._table, self._scales = stored["table"], stored["scales"]
            self._aspect_words = words[: int(stored["aspect_words"])]
        self._rows = {word: row for row, word in enumerate(words)}
        self.key = lru_cache(_CACHED)(self._key)
        self._spelling = lru_cache(_CACHED)(self._usual_spelling)
        self.topic_names, self.product_terms, self.general_terms = (
            frozenset(map(self.key, terms)) for terms in kinds
        )

    @property
    def vocabulary(self) -> KeysView[str]:
        """The words that have a vector, which are English."""
        return self._rows.keys()

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is in the vocabulary, which is English."""
        return word in self._rows

    def _of_words(self, words: Sequence[str]) -> Vectors:
        rows = [self._rows[word] for word in words if word in self._rows]
        vectors: Vectors = self._table[rows] * self._scales[rows, None]
        return vectors

    def _usual_spelling(self, word: str) -> str:
        is_known = word in self._rows
        for form in _other_forms(word):
            if form != word and form in self._rows:
                pair = unit(self._of_words([word, form]))
                if (
                    not is_known
                    or len(word) > _LONGEST_LOOK_ALIKE
                    or pair[0] @ pair[1] >= _SAME_MEANING
                ):
                    return self._spelling(form)
        if is_known or len(word) < _SHORTEST_TYPO or not word.isalpha():
            return word
        if word in _dictionary():
            # "Gasket" is no typo of "basket", though only that has a vector.
            forms = (form for form in _other_forms(word) if form in _dictionary())
            return next(forms, word)
        edits = 1 + (len(word) >= _TWO_TYPOS)
        near = extractOne(word, self._aspect_words, scorer=OSA.distance, score_cutoff=edits)
        return self._spelling(near[0]) if near else word

    def _key(self, term: str) -> str:
        """What a term shares with its plural, its other spellings and its typos."""
        words = _ARTICLE.sub("", " ".join(words_of(term))).split()
        if not all(map(self.knows, words)) and _is_foreign(term):
            # "Tarjeta" is no typo of "target", nor "cartes" the plural of "cart".
            return " ".join(words) or folded(term) or term
        if len(words) == 2 and "".join(words) in self._rows:
            words = ["".join(words)]
        return " ".join(map(self._spelling, words)) or folded(term) or term

    def of_terms(self, keys: Sequence[str]) -> Vectors:
        """A unit vector for each key. One with no known word gets zeros."""
        found = np.zeros((len(keys), self._table.shape[1]), np.float32)
        for row, key in enumerate(keys):
            if len(words := self._of_words(key.split())):
                found[row] = MODIFIER_WEIGHT * words[:-1].sum(0) + words[-1]
        return unit(found)

    def similarity(self, term: str, sentence: str) -> float:
        """A term's mean similarity to the sentence, to its nearest word, and word by word."""
        key, words = self.key(term), self._of_words(words_of(sentence))
        if not len(parts := unit(self._of_words(key.split()))):
            return _UNKNOWN_SIMILARITY
        if not len(words):
            return 0
        whole, each = self.of_terms([key])[0], unit(words)
        # "Seat width" needs a word like "seat", and also one like "width".
        weakest = (each @ parts.T).max(0).min()
        return float(unit(words.sum(0)) @ whole + (each @ whole).max() + weakest) / 3

    def overlap(self, term: str, phrase: str) -> float:
        """A term's similarity to the phrase's nearest word: 1 if the phrase has a word of it."""
        key, words = self.key(term), [self._spelling(word) for word in words_of(phrase)]
        if not set(key.split()).isdisjoint(words):
            return 1
        return float((unit(self._of_words(words)) @ self.of_terms([key])[0]).max(initial=0))


@cache
def word_vectors() -> WordVectors:
    """The shipped vectors, loaded once."""
    return WordVectors()
