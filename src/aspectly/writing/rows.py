"""The columns of the result tables."""

from collections.abc import Sequence

from aspectly.opinion import Opinion, Span
from aspectly.reading.corpus import Review

OPINION_COLUMNS = (
    *("row", "id", "field", "term"),
    *("aspect", "aspect_start", "aspect_end"),
    *("expression", "expression_start", "expression_end"),
    *("polarity", "strength", "confidence", "topic", "sentence", "rule", "phrase"),
)
_ADDED_COLUMNS = ("aspectly_row", "aspectly_source", "aspectly_status", "aspectly_opinions")


def _span_cells(span: Span | None) -> tuple[object, ...]:
    return (span.text, span.start, span.end) if span else (None, None, None)


def opinion_row(review: Review, field: str, opinion: Opinion) -> tuple[object, ...]:
    """A row of `opinions.csv`."""
    return (
        *(review.row, review.id, field, opinion.term),
        *_span_cells(opinion.aspect),
        *_span_cells(opinion.expression),
        *(opinion.polarity, opinion.strength, opinion.confidence, None),
        *(opinion.sentence.text, opinion.rule, opinion.phrase),
    )


def review_columns(own: Sequence[str]) -> list[str]:
    """The header of `reviews.csv`. Columns added by an earlier run make way for this run's."""
    return [*(f"{name}_input" if name in _ADDED_COLUMNS else name for name in own), *_ADDED_COLUMNS]


def review_row(review: Review, opinions: int) -> tuple[object, ...]:
    """A row of `reviews.csv`."""
    return (*review.cells, review.row, review.source, review.status, opinions)
