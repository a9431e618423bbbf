"""Who analyses the texts of a run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from aspectly import __version__
from aspectly.analyzer import Analyzer
from aspectly.engines import Coverage
from aspectly.prediction.batch import analyze_batch
from aspectly.prediction.cache import cache_line
from aspectly.progress import waiting
from aspectly.reading.values import restates_stars
from aspectly.review import Field

# A text that has no prediction yet: its key, the text, and its column's polarity.
PendingText = tuple[str, str, int]
# Gives the pending texts in batches of a chosen size.
Batches = Callable[[int], Iterator[Sequence[PendingText]]]
# A stop loses at most this many texts for each core: a few seconds.
_BATCH_PER_THREAD = 1000


class Finished(NamedTuple):
    """A batch's lines for the cache, and how many characters its texts had."""

    lines: list[bytes]
    characters: int


@dataclass
class Workers:
    """Analyses texts in the present process. `aspects` are judged in place of extraction."""

    analyzer: Analyzer
    aspects: list[str] | None = None
    ray_workers: int = 0

    @property
    def coverage(self) -> Coverage:
        """The languages that are read."""
        return self.analyzer.engines.coverage(asks=bool(self.aspects))

    @property
    def model(self) -> dict[str, str]:
        """What identifies each model in use."""
        return self.analyzer.engines.record(asks=bool(self.aspects))

    def prepare(self, texts: Iterable[str]) -> dict[str, Any]:
        """Load the models, fit them to the corpus, and return all that decides a prediction."""
        analyzer = self.analyzer
        if self.aspects:
            # This also shows a bad aspect before the long work.
            analyzer.classify("", self.aspects)
        elif analyzer.settings.learns_from_corpus:
            with waiting("Learning the corpus's words"):
                analyzer.fit(text for text in texts if not restates_stars(text))
        return {
            "aspectly_version": __version__,
            "settings": {**asdict(analyzer.settings), "aspects": self.aspects},
            "model": self.model,
            "learned": analyzer.extractor.learned,
        }

    def analyze(self, batch: Sequence[PendingText]) -> Finished:
        """Analyse one batch here."""
        fields = [Field("", text, column_polarity) for _, text, column_polarity in batch]
        predictions = analyze_batch(self.analyzer, fields, self.aspects)
        lines = list(map(cache_line, (key for key, _, _ in batch), predictions))
        return Finished(lines, sum(len(field.text) for field in fields))

    def results(self, batches: Batches) -> Iterator[Finished]:
        """Analyse all pending texts. The batches may come back in any order."""
        return map(self.analyze, batches(_BATCH_PER_THREAD * self.analyzer.threads))
