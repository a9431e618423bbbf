"""The texts of a run's reviews, as SQL."""

from aspectly.prediction.cache import KEY
from aspectly.store.database import Database


def texts_of(reviews: str) -> str:
    """SQL for each text of the reviews: `row`, `place`, `field`, `text` and `column_polarity`."""
    return f"""(
        SELECT row, generate_subscripts(texts, 1) AS place, unnest(texts, recursive := true)
        FROM {reviews}
    )"""


def keyed_texts(database: Database, reviews: str) -> str:
    """Create a table of where each text stands, its key and its length, without the text."""
    return database.table(
        "texts",
        rf"""
        SELECT
            row, place, field, {KEY} AS key, length(text)::INTEGER AS characters,
            regexp_matches(text, '(\S+\s+){{3}}\S') AS has_four_words
        FROM {texts_of(reviews)}
        """,
    )
