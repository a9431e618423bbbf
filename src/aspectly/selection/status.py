"""The one place that sets a review's status once it has been read.

Reading marks the rows that have no usable text. Each later reason applies only to a review that is
still `ok`, so the first reason stays.
"""

from aspectly.selection.duplicates import RowColumns, find_duplicates
from aspectly.store.database import Database

_TITLE_NAME = "(?i)title|headline|summary|titel|berschrift|titre|titolo|t[ií]tulo"


def _marked(database: Database, reviews: str, reasons: str, more: str = "") -> str:
    return database.view(
        "reviews",
        f"""
        SELECT review.* REPLACE (
            if(review.status = 'ok', coalesce(reason.status, 'ok'), review.status) AS status
            {more}
        )
        FROM {reviews} AS review LEFT JOIN {reasons} AS reason USING (row)
        """,
    )


def _cleared(database: Database, reviews: str, statuses: str) -> str:
    status = f"if(status IN ({statuses}), 'ok', status)"
    return database.view("reviews", f"SELECT * REPLACE ({status} AS status) FROM {reviews}")


def before_analysis(database: Database, reviews: str) -> str:
    """Stored reviews, without what an earlier analysis decided about them."""
    return _cleared(database, reviews, "'failed', 'not_english'")


def before_counting(database: Database, reviews: str) -> str:
    """Stored reviews, with no duplicates marked: those depend on which rows are selected."""
    return _cleared(database, reviews, "'duplicate'")


def deciding_texts(database: Database, texts: str) -> str:
    """Create a table of the `status` and `language` that each `row` takes from its texts.

    The longest text decides, unless another was read and is long enough to be sure of.
    A title decides only where there is nothing else: a foreign review often has an English one.

    Args:
        database: Where the tables are.
        texts: For each text, its `row`, `place`, `field`, `status`, `language`, `characters` and
            `has_four_words`.
    """
    is_body = f"NOT regexp_matches(field, '{_TITLE_NAME}')"
    # As one number, which takes far less memory to aggregate than a struct does.
    rank = f"""
        ((status <> 'only_stars')::BIGINT << 50) + (({is_body})::BIGINT << 49)
        + ((status = 'ok' AND has_four_words AND {is_body})::BIGINT << 48)
        + (characters::BIGINT << 16) - place
    """
    return database.table(
        "deciding",
        f"""
        SELECT row, language, CASE
            WHEN has_failed THEN 'failed' WHEN status = 'not_english' THEN status
        END AS status
        FROM (SELECT row, status, language, {rank} AS rank FROM {texts}) JOIN (
            SELECT row, max({rank}) AS rank, bool_or(status = 'failed') AS has_failed
            FROM {texts} GROUP BY row
        ) USING (row, rank)
        """,
    )


def after_analysis(database: Database, reviews: str, texts: str) -> str:
    """Give the reviews their language, and mark those that failed or were not read.

    `texts` is as for `deciding_texts`.
    """
    return _marked(
        database, reviews, deciding_texts(database, texts), ", reason.language AS language"
    )


def after_combining(database: Database, reviews: str, superseded: str) -> str:
    """Mark the reviews whose `row` is in the table `superseded`."""
    reasons = f"(SELECT DISTINCT row, 'superseded' AS status FROM {superseded})"
    return _marked(database, reviews, reasons)


def with_duplicates(database: Database, reviews: str, columns: RowColumns) -> str:
    """Mark the duplicates, and add the column `duplicate_of`. See `find_duplicates`."""
    duplicates = find_duplicates(database, reviews, columns)
    marked = _marked(database, reviews, f"(SELECT row, 'duplicate' AS status FROM {duplicates})")
    return database.view("reviews", f"FROM {marked} LEFT JOIN {duplicates} USING (row)")
