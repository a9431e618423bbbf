"""The columns of the result tables, and their rows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aspectly.insights.figures import Figures
from aspectly.insights.intervals import THIN, share
from aspectly.insights.verdicts import MIXED, NEUTRAL, POLARITY_NAMES
from aspectly.opinion import polarity_of
from aspectly.review import Finding, Review

Row = Sequence[object]


class Column(NamedTuple):
    """A name, and the type of its values. Any value may be `None`."""

    name: str
    kind: type


def _columns(kind: type, names: str) -> list[Column]:
    return [Column(name, kind) for name in names.split()]


OPINION_COLUMNS = (
    _columns(int, "row")
    + _columns(str, "id field term aspect")
    + _columns(int, "aspect_start aspect_end")
    + _columns(str, "expression")
    + _columns(int, "expression_start expression_end")
    + [Column("polarity", str), Column("strength", int), Column("confidence", float)]
    + _columns(str, "topic sentence rule phrase")
)
ADDED_COLUMNS = (
    _columns(int, "aspectly_row")
    + _columns(str, "aspectly_source aspectly_status")
    + _columns(int, "aspectly_opinions")
)
TOPIC_COLUMNS = (
    _columns(str, "topic")
    + _columns(int, "reviews positive neutral negative mixed very_negative very_positive")
    + _columns(int, "complaints praise")
    + _columns(float, "share complaint_share complaint_low complaint_high praise_share")
    + _columns(float, "rating_cost rating_cost_low rating_cost_high")
    + _columns(str, "complaint_trend praise_trend terms")
)
_SIDES = _columns(int, "reviews complaints praise")
GROUP_COLUMNS = (
    _columns(str, "by group topic")
    + _SIDES
    + _columns(float, "complaint_share complaint_low complaint_high")
    + _columns(float, "complaint_gap complaint_gap_low complaint_gap_high")
    + _columns(bool, "thin")
)
PERIOD_COLUMNS = (
    _columns(str, "period topic")
    + _SIDES
    + _columns(float, "complaint_share complaint_low complaint_high")
    + _columns(bool, "partial")
)


def opinion_row(review: Review, finding: Finding, topic: str) -> Row:
    """A row of `opinions`."""
    sentiment = (polarity_of(finding.strength), finding.strength, finding.confidence)
    return (review.row, review.id, *finding[:8], *sentiment, topic, *finding[10:])


def _own(names: Sequence[str], beside: Sequence[Column]) -> list[Column]:
    """The input's columns. One that has a name of ours makes way."""
    taken, columns = {column.name for column in beside}, []
    for name in names:
        free = name
        while free in taken or (free != name and free in names):
            free += "_input"
        columns.append(Column(free, str))
    return columns


def review_columns(own: Sequence[str]) -> list[Column]:
    """The header of `reviews`."""
    return [*_own(own, ADDED_COLUMNS), *ADDED_COLUMNS]


def review_row(review: Review) -> Row:
    """A row of `reviews`."""
    return (*review.cells, review.row, review.source, review.status, len(review.findings))


def review_topic_columns(by: Sequence[str]) -> list[Column]:
    """The header of `review_topics`."""
    fixed = [Column("row", int), *_columns(str, "id date"), Column("rating", float)]
    fixed += [*_columns(str, "topic polarity"), Column("strength", int)]
    return [*fixed, *_own(by, fixed)]


def review_topic_row(review: Review, topic: str, verdict: int, by: Sequence[str]) -> Row:
    """A row of `review_topics`."""
    about = (review.row, review.id, review.date and str(review.date), review.rating)
    strength = None if verdict == MIXED else verdict - NEUTRAL
    return (*about, topic, POLARITY_NAMES[verdict], strength, *map(review.groups.get, by))


def distinct_names(columns: Sequence[Column]) -> list[str]:
    """Names for a format that cannot repeat one. A second `x` becomes `x_2`."""
    seen, taken, names = Counter[str](), {column.name for column in columns}, []
    for name, _ in columns:
        seen[name] += 1
        while seen[name] > 1 and f"{name}_{seen[name]}" in taken:
            seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return names


def _rounded(*values: float) -> list[float | None]:
    return [None if math.isnan(value) else round(float(value), 4) + 0.0 for value in values]


def topic_rows(figures: Figures) -> Iterator[Row]:
    """The rows of `topics`."""
    mentioned, praised = (figures.share(x).value for x in (figures.mentions, figures.praise))
    complained, costs = figures.share(figures.complaints), figures.costs
    trends = {
        (trend.topic, trend.is_praise): "rising" if trend.is_rising else "falling"
        for trend in (figures.timeline.trends if figures.timeline else ())
    }
    for i, topic in enumerate(figures.topics):
        if i >= figures.ranked and not figures.mentions[i]:
            continue
        worst, bad, neutral, good, best, mixed = figures.split[i].tolist()
        cost = [part[i] for part in costs.cost] if costs and i < figures.ranked else [math.nan] * 3
        yield (
            *(topic, int(figures.mentions[i]), good + best, neutral, worst + bad, mixed),
            *(worst, best, int(figures.complaints[i]), int(figures.praise[i])),
            *_rounded(mentioned[i], *(part[i] for part in complained), praised[i], *cost),
            *(trends.get((i, False)), trends.get((i, True))),
            ", ".join(term for term, _ in figures.terms(i, 8)),
        )


def group_rows(figures: Figures) -> Iterator[Row]:
    """The rows of `groups`."""
    for groups in figures.groups:
        complaints = groups.complaints
        for g, (name, size) in enumerate(zip(groups.names, groups.sizes.tolist(), strict=True)):
            for i, topic in enumerate(figures.topics):
                counts = (size, int(complaints.counts[g, i]), int(groups.praise.counts[g, i]))
                shares = _rounded(*(part[g, i] for part in (*complaints.share, *complaints.gap)))
                yield (groups.column, name, topic, *counts, *shares, size < THIN)


def period_rows(figures: Figures) -> Iterator[Row]:
    """The rows of `periods`."""
    if timeline := figures.timeline:
        periods, sizes = timeline.periods, timeline.periods.sizes
        shares = share(timeline.complaints, sizes[:, None])
        for p, label in enumerate(periods.labels):
            for i, topic in enumerate(figures.topics):
                counts = map(int, (sizes[p], timeline.complaints[p, i], timeline.praise[p, i]))
                interval = _rounded(*(part[p, i] for part in shares))
                yield (label, topic, *counts, *interval, periods.partial[p])


def table_columns(columns: Sequence[str], by: Sequence[str]) -> dict[str, list[Column]]:
    """A run's tables, given its input's columns and those that it is grouped by."""
    return {
        "opinions": OPINION_COLUMNS,
        "reviews": review_columns(columns),
        "review_topics": review_topic_columns(by),
        "topics": TOPIC_COLUMNS,
        "groups": GROUP_COLUMNS,
        "periods": PERIOD_COLUMNS,
    }
