"""The stored tables, each declared once, and how Python objects become their rows."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from aspectly.opinion import Opinion, Span
from aspectly.review import Review


@dataclass(frozen=True)
class Table:
    """A stored table: its columns with their SQL types, and the order of its rows."""

    name: str
    types: Mapping[str, str]
    order: str

    @property
    def file(self) -> str:
        """Its file in a run folder."""
        return f"store.{self.name}.parquet"


def _span(name: str) -> dict[str, str]:
    return {name: "VARCHAR", f"{name}_start": "INTEGER", f"{name}_end": "INTEGER"}


# What reading an input gives for each row. `language` is NULL until the analysis.
REVIEW_INPUT = {
    "row": "BIGINT",
    "id": "VARCHAR",
    "source": "VARCHAR",
    "cells": "VARCHAR[]",
    "texts": "STRUCT(field VARCHAR, text VARCHAR, column_polarity TINYINT)[]",
    "status": "VARCHAR",
    "rating": "DOUBLE",
    "date": "DATE",
    "groups": "MAP(VARCHAR, VARCHAR)",
    "is_turn": "BOOLEAN",
    "language": "VARCHAR",
}
# The fields of `Opinion`.
OPINION_FIELDS = {
    "term": "VARCHAR",
    **_span("aspect"),
    **_span("expression"),
    "strength": "TINYINT",
    "confidence": "DOUBLE",
    **_span("sentence"),
    "rule": "VARCHAR",
    "phrase": "VARCHAR",
    "kind": "VARCHAR",
    **_span("statement"),
    "vector": "BLOB",
}
# `number` is an opinion's position within its review.
_OPINION_KEY = {"row": "BIGINT", "number": "INTEGER"}

REVIEWS = Table(
    "reviews",
    REVIEW_INPUT | {"selected": "BOOLEAN", "duplicate_of": "BIGINT", "opinions": "INTEGER"},
    order="row",
)
OPINIONS = Table(
    "opinions", _OPINION_KEY | {"field": "VARCHAR"} | OPINION_FIELDS, order="row, number"
)
ASSIGNMENTS = Table(
    "assignments",
    _OPINION_KEY
    | {"topic": "VARCHAR", "usual_term": "VARCHAR", "usual_expression": "VARCHAR"}
    # `similarity` says how typical of its issue an opinion is, up to 1.
    | {"issue": "VARCHAR", "similarity": "FLOAT"},
    order="row, number",
)
TABLES = (REVIEWS, OPINIONS, ASSIGNMENTS)
# The condition on a stored review for the figures to include it.
COUNTS = "(selected AND status = 'ok')"

_STORED_FIELDS = [field.name for field in fields(Opinion) if field.name in OPINION_FIELDS]


def review_record(review: Review) -> dict[str, Any]:
    """A review as a record with the columns of `REVIEW_INPUT`."""
    record = {name: getattr(review, name) for name in REVIEW_INPUT}
    record["texts"] = [
        {"field": one.name, "text": one.text, "column_polarity": one.column_polarity}
        for one in review.texts
    ]
    return record


def opinion_record(opinion: Opinion) -> dict[str, Any]:
    """An opinion as a record with the columns of `OPINION_FIELDS`, less the NULL ones."""
    record: dict[str, Any] = {}
    for name in _STORED_FIELDS:
        value = getattr(opinion, name)
        if isinstance(value, Span):
            record |= {name: value.text, f"{name}_start": value.start, f"{name}_end": value.end}
        elif value is not None:
            record[name] = value
    return record
