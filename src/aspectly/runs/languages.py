"""The languages of a run's reviews: for folders that lack them, and as groups to compare."""

from aspectly.models.folder import MULTILINGUAL, ModelFolder
from aspectly.review import LANGUAGE_COLUMN
from aspectly.runs.run import Run
from aspectly.runs.texts import keyed_texts, texts_of
from aspectly.selection.status import deciding_texts
from aspectly.store.database import Database
from aspectly.text.language import ENGLISH, detect_language


def identified(database: Database, reviews: str, texts: str) -> str:
    """Create a view of the `language` of each `key` in a query that also has `row` and `place`."""
    distinct = f"(SELECT DISTINCT ON (key) key, row, place FROM {texts})"
    query = f"SELECT key::VARCHAR, text FROM {texts_of(reviews)} JOIN {distinct} USING (row, place)"
    found = (
        {"key": key, "language": detect_language(text)} for key, text in database.stream(query)
    )
    return database.load("languages", {"key": "UUID", "language": "VARCHAR"}, found)


def with_languages(database: Database, reviews: str) -> str:
    """The reviews, each with a language even if a release before 0.5 stored it."""
    lacking = f"(FROM {reviews} WHERE language IS NULL AND status <> 'failed')"
    if not database.count(f"FROM {texts_of(lacking)} LIMIT 1"):
        return reviews
    texts = keyed_texts(database, lacking)
    languages = identified(database, lacking, texts)
    # Those releases read only English.
    status = "if(language = 'en', 'ok', 'not_english') AS status"
    decided = deciding_texts(
        database, f"(SELECT *, {status} FROM {texts} JOIN {languages} USING (key))"
    )
    database.drop(texts)
    return database.view(
        "reviews",
        f"""
        SELECT review.* REPLACE (coalesce(review.language, found.language) AS language)
        FROM {reviews} AS review LEFT JOIN {decided} AS found USING (row)
        """,
    )


def read_now(run: Run) -> frozenset[str]:
    """The languages that this release reads with the run's settings."""
    if "languages" in run.record:
        return frozenset(run.record["languages"])
    settings = run.record["settings"]
    has_own_parts = any(map(settings.get, ("model", "classifier", "aspects")))
    if has_own_parts or settings.get("extractor", "joint") != "joint":
        return frozenset({ENGLISH})
    return ModelFolder.open(MULTILINGUAL, "joint", checks_files=False).languages


def with_language_groups(database: Database, run: Run) -> str:
    """The run's reviews, with the language among their `groups` if the run is compared by it."""
    if LANGUAGE_COLUMN not in run.by:
        return run.reviews
    groups = f"map_concat(groups, MAP {{'{LANGUAGE_COLUMN}': coalesce(language, '')}})"
    return database.view("reviews", f"SELECT * REPLACE ({groups} AS groups) FROM {run.reviews}")
