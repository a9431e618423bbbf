"""Give tokenised sets the spacing of real text."""

import re
from bisect import bisect_left
from dataclasses import replace

from aspectly.evaluation.examples import Example
from aspectly.opinion import Offsets

_ADDED_SPACE = re.compile(
    r" (?=[.,!?;:%)\]]|n't\b|'(?:s|t|m|d|ve|re|ll)\b|[-/]\w)"
    r"|(?<=[(\[$]) "
    r"|(?<=\bgon) (?=na\b)|(?<=\bwan) (?=na\b)",
    re.IGNORECASE,
)


def detokenise(example: Example) -> Example:
    """Close up "did n't" and the spaces around punctuation, and move the labels along."""
    if not example.tokenised:
        return example
    removed = [space.start() for space in _ADDED_SPACE.finditer(example.text)]

    def move(span: Offsets) -> Offsets:
        start, end = span
        return start - bisect_left(removed, start), end - bisect_left(removed, end)

    return replace(example.edited(_ADDED_SPACE.sub("", example.text), move), tokenised=False)
