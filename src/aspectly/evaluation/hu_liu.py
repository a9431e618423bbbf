"""Hu and Liu's format: `picture quality[+2], size[-1][u]##the sentence`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from aspectly.opinion import Offsets
from aspectly.text.terms import find_term

# The files have slips such as `[+1}`, `{+1]`, `[2]` and `[+]`.
_MARK = re.compile(r"([^,\[\]{}]+)[\[{]([+-]?[123]|[+-])[\]}]?((?:\[[a-z]+\])*)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_BRACKET = re.compile("|".join(_BRACKETS))
_ENDINGS = ("", "s", "es", "ed", "d", "ing")


class Mark(NamedTuple):
    """A labelled term. It is explicit unless flagged as absent ([u]) or a pronoun ([p])."""

    term: str
    grade: int
    explicit: bool


def is_hu_liu(lines: Iterable[str]) -> bool:
    """Whether any line has a label in this format."""
    return any("##" in line and _MARK.search(line.partition("##")[0]) for line in lines)


def marked_sentences(lines: Iterable[str]) -> Iterator[tuple[str, list[Mark]]]:
    """Each sentence with its labels. Titles and the files' headers have no `##`."""
    for line in lines:
        labels, separator, text = line.partition("##")
        if separator and text.strip() and not line.startswith("*"):
            marks = [
                Mark(
                    term.strip(),
                    int(grade if grade[-1].isdigit() else f"{grade}1"),
                    explicit="[u]" not in flags and "[p]" not in flags,
                )
                for term, grade, flags in _MARK.findall(labels)
            ]
            yield _BRACKET.sub(lambda bracket: _BRACKETS[bracket[0]], text.strip()), marks


def find_inflected(text: str, term: str) -> Offsets | None:
    """The format has no offsets, and gives "picture" for "pictures" and the like."""
    forms = [term + ending for ending in _ENDINGS]
    forms += [re.sub("y$", "ies", term), re.sub("e$", "ing", term), term.removesuffix("s")]
    return next(filter(None, (find_term(text, form) for form in forms)), None)
