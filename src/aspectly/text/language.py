"""Tell which texts are not in English. In doubt, a text is English, so that it is not lost."""

import re
from collections.abc import Callable

import pycld2

from aspectly.text.markup import mask_markup

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_LATIN = re.compile("[a-z\u00df-\u024f']+")
_SAMPLE_CHARACTERS = 2000
_MIXED_PERCENT = 35
_FEW_WORDS = 5
_FEW_LETTERS = 6


def is_english(text: str, is_english_word: Callable[[str], bool]) -> bool:
    """CLD2 decides. On a few words it guesses wildly, so there the vocabulary may overrule it."""
    words = _WORD.findall(mask_markup(text[:_SAMPLE_CHARACTERS]).lower())
    *_, languages = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=True)
    if languages[0][1] == "un" or any(
        code == "en" and percent >= _MIXED_PERCENT for _, code, percent, _ in languages
    ):
        return True
    if not all(map(_LATIN.fullmatch, words)):
        return False
    unknown = [word for word in words if not is_english_word(word.replace("'", ""))]
    is_short = len(words) <= _FEW_WORDS
    return (
        not unknown
        or (is_short and sum(map(len, unknown)) < _FEW_LETTERS and len(unknown) == 1)
        or (is_short and 3 * len(unknown) <= len(words))
    )
