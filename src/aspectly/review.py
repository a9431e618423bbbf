"""A row of the input and what was found in it: the plain data that every stage of a run shares."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

# Why a row is left out of the figures, by its status.
SKIPPED = {
    "empty": "with no text",
    "not_english": "not in English",
    "duplicate": "that repeat an earlier review",
    "superseded": "whose id is also in a later run",
    "too_many_cells": "with more cells than the header",
    "unreadable": "that could not be parsed",
    "too_long": "with a text past the limit",
    "failed": "on which the analysis failed",
}


class Field(NamedTuple):
    """A text and its column. `column_polarity` is 1 for likes, and -1 for dislikes."""

    name: str
    text: str
    column_polarity: int = 0


class Finding(NamedTuple):
    """An opinion as the tables hold it: flat, and light enough for millions."""

    field: str
    term: str | None
    aspect: str | None
    aspect_start: int | None
    aspect_end: int | None
    expression: str | None
    expression_start: int | None
    expression_end: int | None
    strength: int
    confidence: float
    sentence: str
    rule: str | None
    phrase: str | None


@dataclass(slots=True)
class Review:
    """A data row. One that is not `selected` is outside a filter, and counts nowhere."""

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
    selected: bool = True
    findings: list[Finding] = field(default_factory=list)

    @property
    def counts(self) -> bool:
        """Whether the figures include it."""
        return self.selected and self.status == "ok"

    def text_of(self, finding: Finding) -> str:
        """The text that a finding's offsets point into."""
        return next((one.text for one in self.texts if one.name == finding.field), "")
