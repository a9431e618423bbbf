"""What each word of a review says about its language. `recipe.word_languages` counts them."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aspectly.text.markup import mask_markup

FILE = Path(__file__).with_suffix(".npz")
# The file holds log odds as whole numbers of this step.
STEP = 0.05
# An apostrophe ends a word: "l'", "attente". `\w` leaves out the vowel signs of Indic scripts.
_WORD = re.compile(r"(?:[^\W\d_]+|[\u0900-\u0eff]+)+(?:'\b)?")
_DRAWN_OUT = re.compile(r"([a-z])\1\1+")


def words_in(text: str) -> list[str]:
    """A text's lower-case words, without markup, and with "niceee" as "nice"."""
    plain = unicodedata.normalize("NFKC", mask_markup(text)).lower()
    return _WORD.findall(_DRAWN_OUT.sub(r"\1", plain))


def hashed(words: Iterable[str]) -> NDArray[np.uint32]:
    """Each word's key. Sorted keys load in a fraction of the time that a dictionary takes."""
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


class WordLanguages:
    """For each word and language, the log odds against a language that is not listed."""

    def __init__(self) -> None:
        with np.load(FILE) as stored:
            self.languages: list[str] = stored["languages"].tolist()
            self._keys, self._table = stored["keys"], stored["table"]

    def _rows(self, words: Sequence[str]) -> NDArray[np.int8]:
        keys = hashed(words)
        at = self._keys.searchsorted(keys)
        # The table's last row is for any other word.
        at[self._keys.take(at, mode="clip") != keys] = -1
        rows: NDArray[np.int8] = self._table[at]
        return rows

    def users(self, words: Sequence[str]) -> list[str]:
        """The languages whose counted reviews have every one of the words."""
        return list(compress(self.languages, (self._rows(words) > self._table[-1]).all(0)))

    def log_odds(self, words: Sequence[str]) -> dict[str, float]:
        """Each language's sum over the words."""
        return dict(zip(self.languages, (self._rows(words).sum(0) * STEP).tolist(), strict=True))


@cache
def word_languages() -> WordLanguages:
    """The shipped table, loaded once."""
    return WordLanguages()
