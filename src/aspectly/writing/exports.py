"""The tables that a run exports, and the columns of those that come straight from the store."""

from collections.abc import Sequence

from aspectly.insights.figures import Figures
from aspectly.insights.issue_figures import IssueFigures
from aspectly.insights.labels import MIXED, NEUTRAL, ReviewLabels
from aspectly.review import LANGUAGE_COLUMN
from aspectly.store.database import literal
from aspectly.store.files import Store
from aspectly.writing.columns import Column, Export, beside, plain
from aspectly.writing.figure_tables import (
    change_export,
    group_export,
    issue_export,
    label_export,
    period_export,
)

EXPORTS = (
    "opinions",
    "reviews",
    "review_issues",
    "issues",
    "review_topics",
    "topics",
    "groups",
    "periods",
    "changes",
)


def _polarity(strength: str) -> str:
    return f"['negative', 'neutral', 'positive'][sign({strength}) + 2]"


OPINION_COLUMNS = [
    *plain(int, "row"),
    *plain(str, "id field term aspect"),
    *plain(int, "aspect_start aspect_end"),
    *plain(str, "expression"),
    *plain(int, "expression_start expression_end"),
    Column("polarity", str, _polarity("strength")),
    *plain(int, "strength"),
    *plain(float, "confidence"),
    *plain(str, "topic sentence rule phrase kind issue"),
]
ADDED_COLUMNS = [
    Column("aspectly_row", int, "row"),
    Column("aspectly_source", str, "source"),
    Column("aspectly_status", str, "status"),
    Column("aspectly_opinions", int, "opinions"),
    Column(LANGUAGE_COLUMN, str, "language"),
]


def _opinions(store: Store) -> Export:
    # The three have a row for each opinion, in the same order, so nothing is sorted.
    ids = f"SELECT id, unnest(range(opinions)) AS _ FROM {store.reviews}"
    source = f"""
        FROM {store.opinions}
        POSITIONAL JOIN (SELECT * EXCLUDE (row, number) FROM {store.assignments})
        POSITIONAL JOIN ({ids})
    """
    return Export(OPINION_COLUMNS, source)


def input_columns(reviews: str, names: Sequence[str]) -> Export:
    """The input's own cells, with the columns that `reviews` adds left blank."""
    cells = [Column(name, str, f"cells[{at + 1}]") for at, name in enumerate(names)]
    added = [column._replace(sql="NULL") for column in ADDED_COLUMNS]
    return Export([*beside(cells, added), *added], f"FROM {reviews}")


def _reviews(store: Store, names: Sequence[str]) -> Export:
    own = input_columns(store.reviews, names)
    return own._replace(columns=[*own.columns[: len(names)], *ADDED_COLUMNS])


def review_label_export(store: Store, counted: ReviewLabels, by: Sequence[str]) -> Export:
    """A row for each review and label, such as `review_topics`."""
    strength = f"nullif(sentiment, {MIXED}) - {NEUTRAL}"
    fixed = [
        *plain(int, "row"),
        *plain(str, "id date"),
        *plain(float, "rating"),
        Column(counted.labels.column, str, "label"),
        Column("polarity", str, f"coalesce({_polarity(strength)}, 'mixed')"),
        Column("strength", int, strength),
    ]
    groups = [Column(name, str, f"groups[{literal(name)}]") for name in by]
    source = f"FROM {store.reviews} JOIN {counted.table} USING (row) ORDER BY row, first"
    return Export([*fixed, *beside(groups, fixed)], source)


def all_exports(
    store: Store, topics: Figures, issues: IssueFigures, columns: Sequence[str], by: Sequence[str]
) -> dict[str, Export]:
    """Each of `EXPORTS`, given the input's columns and those that group it."""
    return {
        "opinions": _opinions(store),
        "reviews": _reviews(store, columns),
        "review_issues": review_label_export(store, issues.figures.counted, by),
        "issues": issue_export(store.database, issues),
        "review_topics": review_label_export(store, topics.counted, by),
        "topics": label_export(store.database, topics),
        "groups": group_export(store.database, topics),
        "periods": period_export(store.database, topics),
        "changes": change_export(store.database, issues.or_topics(topics)),
    }
