"""Stream a corpus through an analyzer into an output folder."""

import json
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from itertools import tee
from pathlib import Path

from aspectly import __version__
from aspectly.analyzer import Analyzer
from aspectly.errors import InputError
from aspectly.insights.aspects import AspectTally
from aspectly.opinion import Opinion
from aspectly.progress import progress_bar
from aspectly.reading.corpus import Corpus, Review
from aspectly.writing.csv_file import csv_writer
from aspectly.writing.rows import OPINION_COLUMNS, opinion_row, review_columns, review_row
from aspectly.writing.staging import staged

FORMAT_VERSION = 1
OPINIONS, REVIEWS, MANIFEST = "opinions.csv", "reviews.csv", "run.json"
FILES = (OPINIONS, REVIEWS, MANIFEST)


@dataclass
class Outcome:
    """What a run found."""

    statuses: Counter[str] = field(default_factory=Counter)
    opinions: int = 0
    aspects: AspectTally = field(default_factory=AspectTally)


def _effort(review: Review) -> int:
    return 1 + sum(len(text) for _, text in review.texts)


def _analysed(
    corpus: Iterable[Review], analyzer: Analyzer, aspects: list[str] | None
) -> Iterator[tuple[Review, list[tuple[str, Opinion]]]]:
    def fields(review: Review) -> list[tuple[str, str]]:
        # A row without text passes through as "", or a long run of them would pile up in `tee`.
        return review.texts or [("", "")]

    reviews, ahead = tee(corpus)
    results = analyzer.pipe((text for review in ahead for _, text in fields(review)), aspects)
    for review in reviews:
        found = [(name, opinion) for name, _ in fields(review) for opinion in next(results)]
        yield review, [(name, opinion) for name, opinion in found if opinion.mentioned]


def _refuse_to_overwrite_inputs(corpus: Corpus, folder: Path) -> None:
    for source in corpus.sources:
        for path in (folder / name for name in FILES):
            if path.exists() and path.samefile(source.table.path):
                raise InputError(f"The results would overwrite the input {path}. Use another -o.")


def _reported(corpus: Corpus, total: int, action: str) -> Generator[Review]:
    done = 0
    with progress_bar(action, total) as report:
        for review in corpus:
            yield review
            done += _effort(review)
            report(done)


def analyze_corpus(
    corpus: Corpus, analyzer: Analyzer, folder: Path, aspects: list[str] | None = None
) -> Outcome:
    """Write a run's files. They replace those of an earlier run only if all goes well."""
    _refuse_to_overwrite_inputs(corpus, folder)
    # This first pass sizes the progress bar, and meets a broken line before the long work starts.
    total = sum(map(_effort, corpus))
    if not total:
        paths = ", ".join(str(source.table.path) for source in corpus.sources)
        raise InputError(f"There are no rows below the header in {paths}.")
    outcome = Outcome()
    with staged(folder, FILES) as stage:
        reviews = _reported(corpus, total, "Learning the corpus's words")
        if not aspects:
            analyzer.fit(text for review in reviews for _, text in review.texts)
        with (
            csv_writer(stage / OPINIONS, OPINION_COLUMNS) as write_opinion,
            csv_writer(stage / REVIEWS, review_columns(corpus.columns)) as write_review,
            closing(_reported(corpus, total, "Analysing")) as reviews,
        ):
            for review, found in _analysed(reviews, analyzer, aspects):
                for name, opinion in found:
                    write_opinion(opinion_row(review, name, opinion))
                write_review(review_row(review, len(found)))
                outcome.statuses[review.status] += 1
                outcome.opinions += len(found)
                outcome.aspects.add(opinion for _, opinion in found)
        manifest = {
            "format_version": FORMAT_VERSION,
            "aspectly_version": __version__,
            "inputs": [source.choices() for source in corpus.sources],
            "settings": {**asdict(analyzer.settings), "aspects": aspects},
            "model": analyzer.engines.record(),
            "counts": {
                "rows": outcome.statuses.total(),
                "statuses": outcome.statuses,
                "opinions": outcome.opinions,
            },
            "ray_workers": 0,
            "learned": analyzer.engines.rules.learned if analyzer.settings.uses_rules else None,
        }
        (stage / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    return outcome
