"""Analyse a corpus's distinct texts, here or on a cluster."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from aspectly import __version__
from aspectly.analyzer import Analyzer
from aspectly.errors import InputError
from aspectly.progress import messages, progress_bar, waiting
from aspectly.reading.corpus import Corpus, group_names
from aspectly.runs.folder import RunFolder
from aspectly.runs.journal import Journal, journal_in
from aspectly.runs.judging import in_english, judge
from aspectly.runs.summary import Run, Summary, TopicSettings

Meter = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
# A stop loses at most this many texts for each core: a second or two.
_BATCH_PER_THREAD = 96


@dataclass
class Workers:
    """Who analyses the texts. This one is the present process."""

    analyzer: Analyzer
    aspects: list[str] | None = None
    ray_workers: int = 0

    def results(self, journal: Journal) -> Iterator[tuple[list[str], list[str]]]:
        """Batches of pending texts with their results, in any order."""
        for texts in journal.pending(_BATCH_PER_THREAD * self.analyzer.threads):
            yield texts, judge(self.analyzer, texts, self.aspects)


def _model_record(workers: Workers, texts: Iterable[str]) -> dict[str, Any]:
    """All that decides a text's result. Loading it now also shows a bad aspect before the run."""
    analyzer, aspects = workers.analyzer, workers.aspects
    if aspects:
        analyzer.classify("", aspects)
    elif analyzer.settings.extractor == "mlrb":
        with waiting("Learning the corpus's words"):
            analyzer.fit(filter(in_english, texts))
    return {
        "aspectly_version": __version__,
        "settings": {**asdict(analyzer.settings), "aspects": aspects},
        "model": analyzer.engines.record(asks=bool(aspects)),
        "learned": analyzer.engines.rules.learned if analyzer.settings.uses_rules else None,
    }


def analyse(journal: Journal, corpus: Corpus, workers: Workers, meter: Meter = progress_bar) -> Run:
    """Give each text of a loaded journal its result."""
    if not journal.rows:
        names = ", ".join(source.name for source in corpus.sources)
        raise InputError(f"There are no rows below the header in {names}.")
    record = _model_record(workers, journal.texts())
    if note := journal.begin(json.dumps(record)):
        messages.print(note)
    if total := journal.characters_pending():
        with meter("Analysing", total) as report:
            done = 0
            for texts, results in workers.results(journal):
                journal.store(texts, results)
                report(done := done + sum(map(len, texts)))
    record["inputs"] = [source.record() for source in corpus.sources]
    record["ray_workers"] = workers.ray_workers
    reviews = partial(journal.reviews, is_asked=bool(workers.aspects))
    return Run(reviews, corpus.columns.names, group_names(corpus.sources), record)


def analyze_into(
    folder: RunFolder,
    corpus: Corpus,
    workers: Workers,
    topics: TopicSettings,
    meter: Meter = progress_bar,
) -> Summary:
    """Write a run's files. After a stop, the same call goes on from where it was."""
    inputs: list[Path] = [source.table.path for source in corpus.sources]
    folder.check(inputs)
    topics = topics.or_from(folder.edited_topics())
    with journal_in(folder.path) as journal:
        journal.load(folder.fitting(corpus))
        summary = folder.write(analyse(journal, corpus, workers, meter), topics)
        journal.is_finished = True
    return summary
