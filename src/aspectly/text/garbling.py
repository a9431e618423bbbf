"""Recognise text that was decoded with the wrong encoding."""

import re

_WORD = re.compile(r"[^\W\d_]+")
# What bytes above 127 become in a Western code page, and what stands in for a lost character.
_MISREAD_RUN = re.compile("[?\x80-\u02ff\u03a9\u03c0\u2010-\u25ff\uf8ff\ufb01\ufb02\ufffd]{3,}")
# UTF-8's punctuation and emoji, read as Windows-1252 or Latin-1. English has these too.
_MISREAD_SYMBOL = re.compile(
    "(?:\xf0[\x9f\u0178]|\xe2|\xef(?=\xb8))[?\x80-\xbf\u0152-\u02dc\u2013-\u2122\ufffd]{1,2}"
)
_MISREAD_WORD_LENGTH = 8
_MISREAD_PER_READABLE = 2


def _misread_runs(text: str) -> list[str]:
    # A run of nothing but dashes or arrows is decoration.
    runs = _MISREAD_RUN.findall(text)
    return [run for run in runs if any(one.isalpha() or one in "?\ufffd" for one in run)]


def _is_garbled(text: str) -> bool:
    """Whether most of a text is another script that was decoded wrongly, or lost."""
    runs = _misread_runs(text)
    if not runs:
        return False
    # Chinese has no spaces, so a long run is many words. But "?????" at the end may be lost emoji.
    long_runs = _misread_runs(text.rstrip("?\ufffd \n"))
    misread = len(runs) + sum(len(run) // _MISREAD_WORD_LENGTH for run in long_runs)
    words = _WORD.findall(_MISREAD_RUN.sub(" ", text))
    readable = sum(len(word) > 1 and word.isascii() for word in words)
    return misread > _MISREAD_PER_READABLE * readable


def without_garbling(text: str) -> str | None:
    """The text's readable part, or `None` if most of it is garbled."""
    if text.isascii() and "???" not in text:
        return text
    text = _MISREAD_SYMBOL.sub("", text)
    return None if _is_garbled(text) else _MISREAD_RUN.sub(" ", text)
