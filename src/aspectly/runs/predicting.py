"""Give each review its opinions, analysing only the distinct texts that have none yet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, cast

from aspectly.prediction.cache import KEY, OUTCOME, PredictionCache
from aspectly.prediction.workers import PendingText, Workers
from aspectly.progress import messages
from aspectly.runs.languages import identified
from aspectly.runs.run import Run
from aspectly.runs.texts import keyed_texts, texts_of
from aspectly.selection.status import after_analysis
from aspectly.store.database import Database, literal

Meter = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class _Known(NamedTuple):
    """SQL for what an earlier run found, by key."""

    outcomes: str
    opinions: str


def _known_predictions(database: Database, earlier: Run, texts: str, workers: Workers) -> _Known:
    """What `earlier` found in any of `texts`."""
    # A text with no opinions beside another may have been passed over as foreign.
    analysed = f"(FROM {earlier.reviews} WHERE status = 'ok')"
    known = database.table(
        "known",
        f"""
        SELECT DISTINCT ON (key) {KEY} AS key, row, place, field, coalesce(count, 0) AS count, first
        FROM {texts_of(analysed)} LEFT JOIN (
            SELECT row, field, count(*) AS count, min(number) AS first
            FROM {earlier.opinions} GROUP BY ALL
        ) USING (row, field)
        WHERE (count > 0 OR row IN (SELECT row FROM {analysed} WHERE len(texts) = 1))
            AND {KEY} IN (SELECT key FROM {texts})
        ORDER BY row
        """,
    )
    # Release 0.4 took some foreign texts for English.
    read = ", ".join(map(literal, workers.coverage.languages))
    languages = identified(database, analysed, known)
    known = f"(FROM {known} JOIN {languages} USING (key) WHERE language IN ({read}))"
    opinions = f"""
        SELECT key, number - first AS number, opinion.* EXCLUDE (row, number, field)
        FROM {earlier.opinions} AS opinion JOIN {known} USING (row, field)
    """
    return _Known(f"SELECT key, 'ok' AS status, language, count FROM {known}", opinions)


def _say_what_is_done(database: Database, texts: str, cached: str) -> None:
    total, done = database.rows(
        f"SELECT count(*), count(status) FROM (SELECT DISTINCT key FROM {texts}) "
        f"LEFT JOIN {cached} USING (key)"
    )[0]
    counts = f"{done:,} of {total:,} texts"
    if done < database.count(f"FROM {cached}"):
        messages.print(
            f"The input changed since the stopped run. {counts} are the same, and are done."
        )
    elif done:
        messages.print(f"Resuming: {counts} are done.")


def _analyze_pending(
    database: Database,
    reviews: str,
    pending: str,
    cache: PredictionCache,
    workers: Workers,
    meter: Meter,
) -> None:
    def batches(size: int) -> Iterator[Sequence[PendingText]]:
        query = f"""
            SELECT key::VARCHAR, text, column_polarity
            FROM {texts_of(reviews)} JOIN {pending} USING (row, place) ORDER BY row, place
        """
        return cast(Iterator[Sequence[PendingText]], database.batches(query, size))

    if total := database.value(f"SELECT sum(characters) FROM {pending}"):
        with meter("Analysing", total) as report:
            done = 0
            for finished in workers.results(batches):
                cache.add(finished.lines)
                report(done := done + finished.characters)


def _by_review(database: Database, reviews: str, texts: str, by_key: str) -> str:
    """A view that gives each review the opinions of its texts, numbered on from text to text."""
    used = database.table(
        "used_texts",
        f"""
        SELECT row, field, key, (sum(count) OVER (
            PARTITION BY row ORDER BY place ROWS UNBOUNDED PRECEDING
        ) - count)::INTEGER AS first
        FROM {texts}
        WHERE count > 0
            AND row NOT IN (SELECT row FROM {reviews} WHERE status IN ('failed', 'not_english'))
        """,
    )
    return database.view(
        "opinions",
        f"""
        SELECT row, first + number AS number, field, opinion.* EXCLUDE (key, number)
        FROM {by_key} AS opinion JOIN {used} USING (key)
        """,
    )


def predict(
    database: Database,
    reviews: str,
    cache: PredictionCache,
    workers: Workers,
    meter: Meter,
    earlier: Run | None = None,
) -> tuple[str, str]:
    """Analyse the reviews' texts.

    Args:
        database: Where the tables are.
        reviews: The reviews.
        cache: The predictions so far, to which the new ones are added.
        workers: Who analyses the texts.
        meter: Shows the progress.
        earlier: A run of the same model, whose texts need no analysis.

    Returns:
        The names of two views: the reviews with their statuses and languages, and their opinions.
    """
    texts = keyed_texts(database, reviews)
    cached = cache.outcomes(database)
    if cache.was_discarded:
        messages.print("The model or settings changed since the stopped run: starting afresh.")
    _say_what_is_done(database, texts, cached)
    known = _known_predictions(database, earlier, texts, workers) if earlier else None

    def with_known(query: str, more: str | None) -> str:
        others = f"UNION ALL BY NAME FROM ({more}) ANTI JOIN {cached} USING (key)" if more else ""
        return f"({query} {others})"

    done = with_known(f"FROM {cached}", known and known.outcomes)
    pending = database.table(
        "pending",
        f"""
        SELECT row, place, key, characters
        FROM {texts} ANTI JOIN {done} USING (key)
        QUALIFY row_number() OVER (PARTITION BY key ORDER BY row, place) = 1
        """,
    )
    _analyze_pending(database, reviews, pending, cache, workers, meter)
    outcomes = with_known(f"SELECT {OUTCOME} FROM {cache.query()}", known and known.outcomes)
    analysed = database.table("analysed", f"FROM {texts} JOIN {outcomes} USING (key)")
    reviews = after_analysis(database, reviews, analysed)
    by_key = with_known(cache.opinions_query(), known and known.opinions)
    opinions = _by_review(database, reviews, analysed, by_key)
    database.drop(texts, pending, analysed)
    return reviews, opinions
