"""The one place that sets a review's status once it has been read.

Reading marks the rows that have no usable text. Each later reason applies only to a review that is
still `ok`, so the first reason stays.
"""

from aspectly.selection.duplicates import RowColumns, find_duplicates
from aspectly.store.database import Database

_TITLE_NAME = "(?i)title|headline|summary|titel|titre|titolo|t[ií]tulo"


def _marked(database: Database, reviews: str, reasons: str) -> str:
    return database.view(
        "reviews",
        f"""
        SELECT review.* REPLACE (
            if(review.status = 'ok', coalesce(reason.status, 'ok'), review.status) AS status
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


def after_analysis(database: Database, reviews: str, texts: str) -> str:
    """Mark the reviews that failed or are not in English.

    The longest text decides the language, unless another is long enough to be surely English.
    A title decides only where there is nothing else: a foreign review often has an English one.

    Args:
        database: Where the tables are.
        reviews: The reviews.
        texts: For each text, its `row`, `place`, `field`, `status`, `characters` and
            `has_four_words`.
    """
    reasons = database.table(
        "unanalysed",
        f"""
        SELECT row, CASE
            WHEN bool_or(status = 'failed') THEN 'failed'
            WHEN NOT bool_or(status = 'ok' AND has_four_words AND NOT is_title)
                THEN arg_max(status, (NOT is_title, characters, -place::INTEGER))
        END AS status
        FROM (SELECT *, regexp_matches(field, '{_TITLE_NAME}') AS is_title FROM {texts})
        WHERE status <> 'only_stars'
            AND row IN (SELECT row FROM {texts} WHERE status NOT IN ('ok', 'only_stars'))
        GROUP BY row
        """,
    )
    return _marked(database, reviews, reasons)


def after_combining(database: Database, reviews: str, superseded: str) -> str:
    """Mark the reviews whose `row` is in the table `superseded`."""
    reasons = f"(SELECT DISTINCT row, 'superseded' AS status FROM {superseded})"
    return _marked(database, reviews, reasons)


def with_duplicates(database: Database, reviews: str, columns: RowColumns) -> str:
    """Mark the duplicates, and add the column `duplicate_of`. See `find_duplicates`."""
    duplicates = find_duplicates(database, reviews, columns)
    marked = _marked(database, reviews, f"(SELECT row, 'duplicate' AS status FROM {duplicates})")
    return database.view("reviews", f"FROM {marked} LEFT JOIN {duplicates} USING (row)")
