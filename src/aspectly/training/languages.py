"""Which languages a model learns from its texts."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from aspectly.models.folder import MULTILINGUAL
from aspectly.text.language import ENGLISH, UNDETERMINED, detect_language

# A rarer language is a stray text, or a mistake in identifying one.
_LANGUAGE_SHARE = 0.1


def taught_languages(texts: Iterable[str]) -> set[str]:
    """The ISO 639-1 codes of those that a fair part of the texts are in."""
    counts = Counter(map(detect_language, texts))
    common = {code for code, count in counts.items() if count >= _LANGUAGE_SHARE * counts.total()}
    return common - {UNDETERMINED}


def shipped_start(languages: set[str]) -> Path | None:
    """The shipped `joint` to start from. `None` is the English one."""
    return MULTILINGUAL if languages - {ENGLISH} else None
