"""Sentences whose figures name the reviews that they count, so that the report can open those."""

import json
from collections.abc import Mapping
from typing import NamedTuple, Self

from aspectly.insights.changes import Change
from aspectly.insights.wording import change_words, percent

# Marks in the text pass through f-strings and joins. No name holds a lone surrogate: UTF-8 cannot.
_MARK = "\ud800"
Query = Mapping[str, str]


class Citation(NamedTuple):
    """Words that stand for the `reviews` that match a query of the report's filters."""

    words: str
    reviews: int
    query: Query


class Cited(str):
    """Plain text, made from text with the marks of `cite`. `parts` keeps the citations."""

    parts: list[str | Citation]

    def __new__(cls, marked: str) -> Self:
        """Take the marks out."""
        pieces = enumerate(marked.split(_MARK))
        parts = [Citation(*json.loads(piece)) if at % 2 else piece for at, piece in pieces]
        text = super().__new__(cls, "".join(x if isinstance(x, str) else x.words for x in parts))
        text.parts = parts
        return text


def cite(words: str, reviews: int, query: Query) -> str:
    """Mark words for `Cited`."""
    return _MARK + json.dumps([words, int(reviews), query]) + _MARK


def cite_change(change: Change, unit: str, query: Query) -> str:
    """A change in words, with its new share marked."""
    share, days = percent(change.after), {"from": str(change.start), "to": str(change.end)}
    cited = cite(share, change.reviews, {**query, **days})
    return change_words(change, unit).replace(share, cited, 1)
