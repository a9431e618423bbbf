"""Memory and time of a whole run as the rows grow, and the share that topics and the report take.

The network would need hours for a million reviews. So it analyses a pool of real ones, and every
row is one of those with a number added, whose result is replayed. All else is the real pipeline.
With --real, every review is a different pair of real sentences, and is analysed.
"""

import csv
import random
import resource
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from aspectly import Analyzer
from aspectly.prediction.batch import Prediction, analyze_batch
from aspectly.prediction.cache import cache_line
from aspectly.prediction.workers import Batches, Finished, Workers
from aspectly.reading.corpus import Corpus, Source
from aspectly.reading.roles import Choices
from aspectly.review import Field
from aspectly.runs.analysis import analyze_into
from aspectly.runs.folder import REPORT, RunFolder
from aspectly.runs.topic_choice import TopicSettings
from benchmarks.common import sentences
from recipe.common import arguments, print_markdown, reviews

_FILES = (
    "amazon-stars/datafiniti-amazon-devices.csv.gz",
    "amazon-stars/iphone-xr-amazon-in.csv",
    "amazon-stars/amazon_alexa.tsv",
    "amazon-stars/cell-phones-reviews.csv.gz",
    "amazon-stars/unlocked-mobile-part.csv",
    "amazon-stars/apple-products.csv",
    "unlabelled/apps-banking.csv.gz",
)
_MORE_FILES = (
    "unlabelled/clothing.csv.gz",
    "unlabelled/restaurants-zomato.csv.gz",
    "unlabelled/airline-flights.csv",
    "unlabelled/airline-lounges.csv",
    "unlabelled/hotels-chicago.csv",
)
_MARK = " #"


def _now() -> tuple[float, float]:
    """Seconds on the clock, and CPU seconds of all threads."""
    return time.perf_counter(), time.process_time()


@dataclass
class _Timed(Workers):
    """Notes when the analysis ends. With a `pool`, it replays results."""

    pool: dict[str, Prediction] = field(default_factory=dict)
    ended: tuple[float, float] = (0, 0)

    def results(self, batches: Batches) -> Iterator[Finished]:
        if self.pool:
            for batch in batches(200):
                lines = [cache_line(key, self.pool[x.rpartition(_MARK)[0]]) for key, x, _ in batch]
                yield Finished(lines, sum(len(text) for _, text, _ in batch))
        else:
            yield from super().results(batches)
        self.ended = _now()


def write_table(path: Path, texts: Iterator[str]) -> Path:
    """A CSV of these texts, with made-up ids, products, stars and dates."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "product", "stars", "date", "text"])
        for row, text in enumerate(texts):
            day = f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
            writer.writerow([row, f"P{rng.randrange(300)}", rng.randint(1, 5), day, text])
    return path


def _run(table: Path, pool: dict[str, Prediction]) -> tuple[float, ...]:
    workers, folder = _Timed(Analyzer(), pool=pool), RunFolder(table.with_suffix(""))
    start, _ = _now()
    corpus = Corpus([Source.open(table, Choices(by=["product"]))])
    analyze_into(folder, corpus, workers, TopicSettings())
    (end, cpu_end), (analysed, cpu_analysed) = _now(), workers.ended
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    report = (folder.path / REPORT).stat().st_size / 1e6
    return end - start, end - analysed, cpu_end - cpu_analysed, peak, report


def _opening(report: Path) -> tuple[float, ...]:
    """Seconds until the page takes clicks, until all charts are drawn, and to a click's quotes."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("body[data-ready]")
        drawn = time.perf_counter()
        usable = page.evaluate("performance.getEntriesByName('usable')[0].startTime") / 1000
        page.locator("#problem-issues .number").first.click()
        page.wait_for_selector("#quote-list li")
        return usable, drawn - start, time.perf_counter() - drawn


def _pairs(texts: Sequence[str]) -> Iterator[str]:
    """No data set at hand has a million reviews. These never repeat, and have every real term."""
    rng, distinct = random.Random(0), sorted(set(sentences(texts)))
    print(f"From {len(distinct):,} real sentences\n")
    rng.shuffle(distinct)
    for step in range(1, len(distinct)):
        yield from map(" ".join, zip(distinct, distinct[step:] + distinct[:step], strict=True))


def _rows(
    texts: Sequence[str], sizes: Sequence[int], pool_size: int, kept: Path | None
) -> Iterator[tuple[object, ...]]:
    few = texts[:pool_size]
    pool = dict(zip(few, analyze_batch(Analyzer(), [Field("", text) for text in few]), strict=True))
    for size in sizes:
        made = (f"{x}{_MARK}{n}" for n, x in enumerate(cycle(pool))) if pool else _pairs(texts)
        with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            table = write_table(Path(kept or scratch, f"{size}.csv"), islice(made, size))
            figures = fresh.submit(_run, table, pool).result()
            yield f"{size:,}", *figures, *_opening(table.with_suffix("") / REPORT)


def main() -> None:
    """Print the table."""
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--pool", type=int, default=1000)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder to leave the tables and runs in")
    options = parser.parse_args()
    files = _FILES + _MORE_FILES * options.real
    texts = sorted({text for name in files for text in reviews(options.data / name)})
    random.Random(0).shuffle(texts)
    header: tuple[str, ...] = (
        "Reviews",
        "Seconds",
        "Of those, topics, tables and report",
        "Their CPU seconds",
    )
    header += ("Peak MB", "Report, MB", "Seconds to open", "To draw", "To the first quotes")
    rows = _rows(texts, options.sizes, 0 if options.real else options.pool, options.keep)
    print_markdown(header, rows)


if __name__ == "__main__":
    main()
