"""Analyse a corpus into a run folder, or add it to the run that is there."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.prediction.cache import PredictionCache
from aspectly.prediction.workers import Workers
from aspectly.progress import messages, progress_bar
from aspectly.reading.corpus import Corpus
from aspectly.runs.combining import check_alike, check_scales, combine
from aspectly.runs.folder import TOPICS, RunFolder
from aspectly.runs.predicting import Meter, predict
from aspectly.runs.run import Run
from aspectly.runs.stored import open_run
from aspectly.runs.summary import Summary
from aspectly.runs.texts import texts_of
from aspectly.runs.topic_choice import TopicSettings
from aspectly.selection.status import before_analysis
from aspectly.store.database import Database
from aspectly.store.schema import REVIEW_INPUT, review_record
from aspectly.text.language_names import only_reads


def load_corpus(database: Database, corpus: Corpus) -> Run:
    """Read the inputs once, so that they may change afterwards. The run has no opinions yet.

    Raises:
        InputError: An input cannot be read, there are no rows, or the rating scales differ.
    """
    inputs = [source.record() for source in corpus.sources]
    check_scales(inputs)
    loaded = database.load("input", REVIEW_INPUT, map(review_record, corpus))
    if not database.count(f"FROM {loaded}"):
        names = ", ".join(source.name for source in corpus.sources)
        raise InputError(f"There are no rows below the header in {names}.")
    reviews = database.view("reviews", f"SELECT *, true AS selected FROM {loaded}")
    return Run(reviews, "", corpus.columns.names, {"inputs": inputs})


def _distinct_texts(database: Database, reviews: str) -> Iterator[str]:
    query = f"SELECT text FROM {texts_of(reviews)} GROUP BY text ORDER BY min((row, place))"
    for (text,) in database.stream(query):
        yield text


def analyze_run(
    database: Database,
    run: Run,
    workers: Workers,
    cache_folder: Path,
    meter: Meter = progress_bar,
    earlier: Run | None = None,
) -> Run:
    """Give a run's reviews their opinions, in place of any that they had.

    Args:
        database: Where the tables are.
        run: The reviews.
        workers: Who analyses the texts.
        cache_folder: Where predictions are kept, so that a stopped run can go on.
        meter: Shows the progress.
        earlier: A run that this one will join. Texts that it holds are not analysed again.

    Raises:
        InputError: `earlier` was made with another model or other settings.
        ModelError: A model cannot be loaded, or fails on every text.
    """
    model: dict[str, Any] = workers.prepare(_distinct_texts(database, run.reviews))
    if earlier:
        check_alike({str(cache_folder): earlier.record, "this command": model}, [cache_folder])
    # What `mlrb` finds in a text depends on the corpus that it learned from.
    known = None if model["learned"] else earlier
    cache, reviews = PredictionCache(cache_folder, model), before_analysis(database, run.reviews)
    reviews, opinions = predict(database, reviews, cache, workers, meter, known)
    if unread := database.count(f"FROM {reviews} WHERE status = 'not_english'"):
        rows = f"{unread:,} of {database.count(f'FROM {reviews}'):,} rows"
        messages.print(f"Note: {rows} left out, since {only_reads(*workers.coverage)}.")
    record = {**model, **run.record} | model | {"ray_workers": workers.ray_workers}
    record["languages"] = sorted(workers.coverage.languages)
    return Run(reviews, opinions, run.columns, record)


def analyze_into(
    folder: RunFolder,
    corpus: Corpus,
    workers: Workers,
    topics: TopicSettings,
    meter: Meter = progress_bar,
    *,
    adds: bool = False,
) -> Summary:
    """Write a run's files. After a stop, the same call goes on from where it was.

    Args:
        folder: Where the results go.
        corpus: The inputs.
        workers: Who analyses the texts.
        topics: The topics to keep, or the method that finds them.
        meter: Shows the progress.
        adds: Keep the folder's reviews and topics, and add the corpus to them.

    Raises:
        InputError: An input or the folder cannot be used.
        ModelError: A model cannot be loaded, or fails on every text.
    """
    with folder.opened([source.table.path for source in corpus.sources]) as database:
        earlier = open_run(database, folder.path) if adds else None
        own_topics = folder.path / TOPICS if adds else folder.edited_topics()
        topics = topics.or_from(own_topics if own_topics and own_topics.exists() else None)
        run = load_corpus(database, corpus)
        if earlier:
            check_scales([*earlier.inputs, *run.inputs])
            folder = replace(folder, format=folder.format or earlier.record.get("format"))
        folder.check_fits(database, run)
        run = analyze_run(database, run, workers, folder.path, meter, earlier)
        run = combine(database, [earlier, run]) if earlier else run
        summary = folder.write(database, run, topics)
        folder.discard_cache()
    return summary
