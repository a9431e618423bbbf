"""Every door, engine, reader and writer, each beside its limit and the peers, in one run."""

import csv
import json
import random
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas

from aspectly import Analyzer, analyze_frame
from aspectly.models.folder import GRAPH, SHIPPED
from aspectly.reading.corpus import Corpus, Source
from aspectly.settings import EXTRACTORS, FORMATS
from aspectly.writing.rows import Column
from aspectly.writing.tables import table_writer
from benchmarks import peers, serving
from benchmarks.common import (
    arguments,
    command_seconds,
    print_markdown,
    reviews,
    seconds_for,
    sentences,
)
from benchmarks.scale import write_table

Row = tuple[object, ...]
# Nothing that bears on speed was tuned on these.
_FILES = {
    "Short": ["amazon-stars/amazon_alexa.tsv", "amazon-stars/iphone-xr-amazon-in.csv"],
    "Long": ["unlabelled/cars-toyota.csv", "unlabelled/airline-lounges.csv"],
}
_PEER_REVIEWS = 100
_TABLE_ROWS = 20_000


def _drained(results: Iterator[object]) -> None:
    deque(results, maxlen=0)


def _network_seconds(analyzer: Analyzer, texts: Sequence[str]) -> float:
    """The ONNX graph alone, on tokens made beforehand."""
    joint = analyzer.engines.joint
    windows = [window for text in texts for window in joint.windows(text)]
    with ThreadPoolExecutor(analyzer.threads) as pool:
        return seconds_for(lambda: _drained(pool.map(joint.run, windows)))


def _doors(analyzer: Analyzer, texts: Sequence[str], port: int, scratch: Path) -> dict[str, float]:
    table = write_table(scratch / "input.csv", iter(texts))
    command = ("analyze", table, "-o", scratch / "out", "--by", "product")
    return {
        "The network alone": _network_seconds(analyzer, texts),
        "`Analyzer.pipe`": seconds_for(lambda: _drained(analyzer.pipe(texts))),
        "`analyze_frame`": seconds_for(
            lambda: analyze_frame(pandas.read_csv(table), analyzer=analyzer)
        ),
        "`aspectly analyze`": command_seconds(*command),
        "`aspectly report`": command_seconds("report", scratch / "out"),
        "The server": seconds_for(lambda: serving.ask(port, texts, serving.CLIENTS)),
        "`aspectly analyze --ray`": command_seconds(*command, "--ray"),
    }


def _door_rows(peer: peers.Peer, texts: Sequence[str], port: int) -> Iterator[Row]:
    """The slow peers get the first reviews only. They are given sentences: their best case."""
    analyzer, few = Analyzer(), list(sentences(texts[:_PEER_REVIEWS]))
    count, peer_rate = sum(1 for _ in sentences(texts)), len(few) / seconds_for(partial(peer, few))
    yield "SetFitABSA", "", round(peer_rate), "1.0", ""
    with TemporaryDirectory() as scratch:
        seconds = _doors(analyzer, texts, port, Path(scratch))
    for door, taken in seconds.items():
        limit = f"{seconds['The network alone'] / taken:.0%}"
        yield door, taken, round(count / taken), count / taken / peer_rate, limit


def _one_sentence(peer: peers.Peer, few: Sequence[str], port: int) -> Iterator[Row]:
    analyzer = Analyzer()
    load = f"import onnxruntime; onnxruntime.InferenceSession({str(SHIPPED / 'joint' / GRAPH)!r})"
    each: dict[str, Callable[[], object]] = {
        "SetFitABSA": lambda: [peer([text]) for text in few],
        "`Analyzer.analyze`": lambda: list(map(analyzer.analyze, few)),
        "The server": lambda: serving.ask(port, few, 1),
    }
    yield from ((name, 1000 * seconds_for(work) / len(few)) for name, work in each.items())
    cold: dict[str, Callable[[], float]] = {
        "Python, ONNX Runtime and the model, from cold": lambda: seconds_for(
            lambda: subprocess.run([sys.executable, "-c", load], check=True)
        ),
        "`aspectly text`, from cold": partial(command_seconds, "text", few[0]),
        "`aspectly --help`": partial(command_seconds, "--help"),
    }
    yield from ((name, 1000 * min(run() for _ in range(3))) for name, run in cold.items())


def _engines(texts: Sequence[str]) -> Iterator[Row]:
    cut = list(sentences(texts))
    yield "spaCy's parsing alone", round(len(cut) / peers.spacy_seconds(cut))
    choices = [(name, None) for name in EXTRACTORS] + [("joint", "habsa"), ("joint", "lexicon")]
    for extractor, classifier in choices:
        analyzer = Analyzer(extractor, classifier)
        analyzer.analyze("The first call is slow.")
        taken = seconds_for(partial(lambda x: _drained(x.fit(texts).pipe(texts)), analyzer))
        yield (
            f"`{extractor}`" + (f" with `{classifier}`" if classifier else ""),
            round(len(cut) / taken),
        )
    aspects = sum(len({x.aspect for x in found if x.aspect}) for found in Analyzer().pipe(texts))
    yield "A stand-in for PyABSA", peers.large_encoder_rate(cut[:40], aspects / len(cut))


def _tables(texts: Sequence[str], scratch: Path) -> Iterator[Row]:
    rows = [(str(row), texts[row % len(texts)]) for row in range(_TABLE_ROWS)]

    def write(path: Path) -> None:
        with table_writer(path, [Column("id", str), Column("text", str)]) as write_row:
            _drained(map(write_row, rows))

    def rate(work: Callable[[Path], object], path: Path) -> int:
        return round(len(rows) / seconds_for(partial(work, path)))

    def read(path: Path) -> None:
        _drained(iter(Corpus([Source.open(path)])))

    for kind in FORMATS:
        yield kind, rate(write, scratch / f"a.{kind}"), rate(read, scratch / f"a.{kind}")
    (scratch / "a.json").write_text(json.dumps([{"id": x, "text": y} for x, y in rows]))
    yield "json", "", rate(read, scratch / "a.json")
    with (scratch / "a.csv").open(encoding="utf-8", newline="") as file:
        yield "Python's `csv.reader` alone", "", rate(lambda _: _drained(csv.reader(file)), scratch)


def main() -> None:
    """Print the tables."""
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 2500], help="in reviews")
    parser.add_argument("--lengths", nargs="*", choices=_FILES, default=list(_FILES))
    options = parser.parse_args()
    texts = {
        k: sorted({x for f in v for x in reviews(options.data / f)}) for k, v in _FILES.items()
    }
    for listed in texts.values():
        random.Random(0).shuffle(listed)
    peer, short = peers.setfit(options.data), texts["Short"]
    analyze_frame(pandas.DataFrame({"text": ["The first call imports it."]}))
    with serving.server() as (port, _):
        few = list(sentences(short[:200]))[:100]
        print_markdown(("One sentence", "ms"), _one_sentence(peer, few, port))
        for length, size in product(options.lengths, options.sizes):
            chosen = texts[length][:size]
            header = (f"{length}, {len(chosen):,} reviews", "Seconds", "Sentences/s")
            rows = _door_rows(peer, chosen, port)
            print_markdown((*header, "Times SetFitABSA", "Of the network"), rows)
    print_markdown(("Engine", "Sentences/s"), _engines(short[:400]))
    with TemporaryDirectory() as scratch:
        print_markdown(("Format", "Rows written/s", "Rows read/s"), _tables(short, Path(scratch)))


if __name__ == "__main__":
    main()
