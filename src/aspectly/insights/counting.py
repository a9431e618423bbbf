"""Count the stored opinions under any kind of label. A review counts once for each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from aspectly.insights.labels import (
    MIXED,
    NEUTRAL,
    NO_GROUP,
    Commonest,
    LabelSet,
    Memberships,
    ReviewLabels,
)
from aspectly.issues.issue import ISSUE_KINDS
from aspectly.store.database import literal
from aspectly.store.files import Store
from aspectly.store.schema import COUNTS

MOST_LISTED = 10
_NOT_A_DAY = np.iinfo(np.int64).min


def labelled_opinions(store: Store, labels: LabelSet) -> str:
    """SQL for the opinions that count, each with its assignment and its `label`."""
    # Both tables have a row for each opinion, in the same order.
    return f"""(
        SELECT opinion.*, assignment.* EXCLUDE (row, number), assignment.{labels.column} AS label
        FROM {store.opinions} AS opinion POSITIONAL JOIN {store.assignments} AS assignment
        WHERE label IS NOT NULL
            AND opinion.row NOT IN (SELECT row FROM {store.reviews} WHERE NOT {COUNTS})
    )"""


def group_memberships(store: Store, column: str) -> str:
    """SQL for each counted `row` with the `name` of each group of a column that it is in.

    A review that two products share counts once in all, and once for each of them.
    """
    return f"""(
        SELECT DISTINCT
            coalesce(duplicate_of, row) AS row,
            coalesce(nullif(groups[{literal(column)}], ''), '{NO_GROUP}') AS name
        FROM {store.reviews} WHERE {COUNTS} OR duplicate_of IS NOT NULL
    )"""


def _sentiments(store: Store, labels: LabelSet) -> str:
    return store.database.table(
        "review_labels",
        f"""
        SELECT row, label, min(number) AS first, (CASE
            WHEN min(strength) < 0 AND max(strength) > 0 THEN {MIXED}
            ELSE {NEUTRAL} + least(min(strength), 0) + greatest(max(strength), 0)
        END)::TINYINT AS sentiment
        FROM {labelled_opinions(store, labels)} GROUP BY row, label
        """,
    )


def _in_order(store: Store, table: str, labels: LabelSet, drops_unused: bool) -> LabelSet:
    counts = store.database.rows(
        f"""
        SELECT label, count(*) FILTER (sentiment < {NEUTRAL} OR sentiment = {MIXED}), count(*)
        FROM {table} GROUP BY label
        """
    )
    sizes = {label: (complaints, mentions) for label, complaints, mentions in counts}
    ranked = [name for name in labels.names if name not in labels.unranked]
    ranked = [name for name in ranked if name in sizes or not drops_unused]
    if kinds := labels.kinds:
        ranked.sort(key=lambda name: (ISSUE_KINDS.index(kinds[name]), -sizes.get(name, (0, 0))[1]))
    else:
        ranked.sort(key=lambda name: sizes.get(name, (0, 0)), reverse=True)
    return labels._replace(names=[*ranked, *labels.unranked])


def _commonest(store: Store, labels: LabelSet, column: str, sides: str) -> Commonest:
    if labels.kinds is not None:
        return {}
    rows = store.database.rows(
        f"""
        SELECT label, side, words, count(*) AS reviews FROM (
            SELECT DISTINCT row, label, side, words FROM (
                SELECT row, label, {column} AS words, unnest({sides}) AS side
                FROM {labelled_opinions(store, labels)} WHERE words IS NOT NULL
            )
        )
        GROUP BY label, side, words
        QUALIFY row_number() OVER (
            PARTITION BY label, side ORDER BY reviews DESC, words
        ) <= {MOST_LISTED}
        ORDER BY reviews DESC, words
        """
    )
    found: Commonest = {}
    for label, side, words, reviews in rows:
        found.setdefault((label, side), []).append((words, reviews))
    return found


def _memberships(store: Store, column: str, rows: NDArray[np.int64]) -> Memberships:
    database = store.database
    members = database.table("members", f"FROM {group_memberships(store, column)}")
    names = [name for (name,) in database.rows(f"SELECT DISTINCT name FROM {members} ORDER BY 1")]
    found = database.arrays(
        f"""
        SELECT row, code::INTEGER AS code FROM {members} JOIN (
            SELECT name, row_number() OVER (ORDER BY name) - 1 AS code FROM {members} GROUP BY name
        ) USING (name)
        """
    )
    database.drop(members)
    return Memberships(names, np.searchsorted(rows, found["row"]), found["code"])


def count_labels(
    store: Store, labels: LabelSet, by: Sequence[str] = (), drops_unused: bool = False
) -> ReviewLabels:
    """Gather what each review that counts says of each label.

    Args:
        store: The run's tables.
        labels: The kind of label to count.
        by: The columns that group the reviews.
        drops_unused: Leave out the ranked labels that no such review has.
    """
    database, table = store.database, _sentiments(store, labels)
    labels = _in_order(store, table, labels, drops_unused)
    reviews = database.arrays(
        f"""
        SELECT
            row, coalesce(rating, 'nan'::DOUBLE) AS rating,
            coalesce((date - DATE '1970-01-01')::BIGINT, '{_NOT_A_DAY}'::BIGINT) AS day
        FROM {store.reviews} WHERE {COUNTS} ORDER BY row
        """
    )
    cells = database.arrays(
        f"""
        SELECT row, (code - 1)::INTEGER AS code, sentiment
        FROM {table} JOIN unnest($names::VARCHAR[]) WITH ORDINALITY AS _(label, code) USING (label)
        """,
        {"names": list(labels.names)},
    )
    places = np.searchsorted(reviews["row"], cells["row"]).astype(np.int32), cells["code"]
    shape = len(reviews["row"]), len(labels.names)
    side = "if(strength = 0, [], [strength > 0])"
    return ReviewLabels(
        labels=labels,
        table=table,
        sentiments=sparse.csr_array((cells["sentiment"], places), shape),
        ratings=reviews["rating"],
        days=reviews["day"].astype("datetime64[D]"),
        groups={column: _memberships(store, column, reviews["row"]) for column in by},
        terms=_commonest(store, labels, "usual_term", f"list_append({side}, NULL)"),
        expressions=_commonest(store, labels, "usual_expression", side),
    )
