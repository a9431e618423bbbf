"""What each word of a review says about its language. `recipe.word_languages` counts them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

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


class WordLanguages:
    """For each word and language, the log odds against a language that is not listed."""

    def __init__(self) -> None:
        with np.load(FILE) as stored:
            self.languages: list[str] = stored["languages"].tolist()
            words, self._table = stored["words"].tobytes().decode().split("\n"), stored["table"]
        # The last row is for any other word.
        self._rows = dict(zip(words, range(len(words)), strict=True))

    def uses(self, language: str, word: str) -> bool:
        """Whether the counted reviews in a language have a word."""
        column = self._table[:, self.languages.index(language)]
        return bool(column[self._rows.get(word, -1)] > column[-1])

    def log_odds(self, words: Sequence[str]) -> dict[str, float]:
        """Each language's sum over the words."""
        sums = self._table.take([self._rows.get(word, -1) for word in words], 0).sum(0) * STEP
        return dict(zip(self.languages, sums.tolist(), strict=True))


@cache
def word_languages() -> WordLanguages:
    """The shipped table, loaded once."""
    return WordLanguages()
