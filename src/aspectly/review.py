"""A row of the input, as reading gives it to the store."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

# The column of a review's language, which `--by` and `--where` take like one of the input.
LANGUAGE_COLUMN = "aspectly_language"
# Why a row is left out of the figures, by its status.
SKIPPED = {
    "empty": "with no text",
    "not_english": "in a language that is not read",
    "duplicate": "that repeat an earlier review",
    "superseded": "that are also in a later run",
    "too_many_cells": "with more cells than the header",
    "unreadable": "that could not be parsed",
    "summary": "of totals or export details",
    "too_long": "with a text past the limit",
    "failed": "on which the analysis failed",
}


class Field(NamedTuple):
    """A text and its column. `column_polarity` is 1 for likes, and -1 for dislikes."""

    name: str
    text: str
    column_polarity: int = 0


@dataclass(slots=True)
class Review:
    """A data row. `status` is `ok`, or says why it has no text to analyse.

    `language` is filled by the analysis.
    """

    row: int
    id: str
    source: str
    cells: list[str]
    texts: list[Field]
    status: str
    rating: float | None = None
    date: datetime.date | None = None
    groups: dict[str, str] = field(default_factory=dict)
    is_turn: bool = False
    language: str | None = None
