"""Every interface, engine, reader and writer, each beside its limit and the peers, in one run."""

import csv
import json
import random
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas

from aspectly import Analyzer, analyze_frame
from aspectly.evaluation.formats import read_examples
from aspectly.models.batching import steps
from aspectly.models.folder import GRAPH, SHIPPED
from aspectly.reading.corpus import Corpus, Source
from aspectly.settings import EXTRACTORS, FORMATS
from aspectly.store.database import Database
from aspectly.writing.columns import of_rows, plain
from aspectly.writing.formats import write_export
from benchmarks import peers, serving
from benchmarks.common import command_seconds, seconds_for, sentences
from benchmarks.scale import write_table
from recipe import languages
from recipe.common import arguments, print_markdown, reviews

Row = tuple[object, ...]
# The size of a batch was checked on these, so confirm a new one on other files.
_FILES = {
    "short": ["amazon-stars/amazon_alexa.tsv", "amazon-stars/iphone-xr-amazon-in.csv"],
    "long": ["unlabelled/cars-toyota.csv", "unlabelled/airline-lounges.csv"],
}
# No files have 100,000 reviews, but these have as many short sentences. Those are also the
# hardest case for an interface, since the work on each row weighs most beside the network's.
_SENTENCE_FILES = [
    "amazon-stars/datafiniti-amazon-devices.csv.gz",
    "unlabelled/clothing.csv.gz",
    "unlabelled/restaurants-zomato.csv.gz",
    *_FILES["short"],
]
_LONGEST_SENTENCE = 60
_INPUTS = ["short:100", "short:2500", "long:100", "long:2500", "one-sentence:100000"]
_PEER_SENTENCES, _NETWORK_REVIEWS = 600, 5000
_SEMEVAL_TESTS = ("rest/Restaurants_Test_Gold.xml", "laptop/Laptops_Test_Gold.xml")
_TEXTS_A_REQUEST, _TABLE_ROWS = 500, 20_000
_LONG_SECONDS = 15


def _drained(results: Iterator[object]) -> None:
    deque(results, maxlen=0)


def _seconds(work: Callable[[], object]) -> float:
    """The best of three runs, since a shared machine disturbs short ones. A long one runs once."""
    first = seconds_for(work)
    return min([first, *(seconds_for(work) for _ in range(2 * (first < _LONG_SECONDS)))])


def _count(texts: Sequence[str]) -> int:
    return sum(1 for _ in sentences(texts))


@cache
def _texts(data: Path, kind: str) -> list[str]:
    """Distinct texts, in a fixed random order."""
    found = {text for name in _FILES.get(kind, _SENTENCE_FILES) for text in reviews(data / name)}
    if kind not in _FILES:
        found = {one for one in sentences(found) if len(one) <= _LONGEST_SENTENCE}
    return random.Random(0).sample(sorted(found), len(found))


def _network_rate(analyzer: Analyzer, texts: Sequence[str]) -> float:
    """Sentences a second for the ONNX graph alone, on `pipe`'s batches made beforehand."""
    joint = analyzer.engines.joint
    batches = [one.windows for some, _ in steps((joint, x) for x in texts) for one in some]
    with ThreadPoolExecutor(analyzer.threads) as pool:
        return _count(texts) / _seconds(lambda: _drained(pool.map(joint.run_batch, batches)))


def _interfaces(
    analyzer: Analyzer, texts: Sequence[str], port: int, scratch: Path
) -> Iterator[tuple[str, float]]:
    table = write_table(scratch / "input.csv", iter(texts))
    command = ("analyze", table, "-o", scratch / "out", "--by", "product")
    yield "`Analyzer.pipe`", _seconds(lambda: _drained(analyzer.pipe(texts)))
    frame = pandas.read_csv(table)
    yield "`analyze_frame`", _seconds(lambda: analyze_frame(frame, analyzer=analyzer))
    yield "`aspectly analyze`", _seconds(partial(command_seconds, *command))
    yield "`aspectly report`", command_seconds("report", scratch / "out")
    for each in (1, _TEXTS_A_REQUEST):
        asking = partial(serving.ask, port, texts, serving.CLIENTS, each)
        yield f"The server, {each} a request", _seconds(asking)
    yield "`aspectly analyze --ray`", command_seconds(*command, "--ray")


def _interface_rows(
    peer: peers.Peer, texts: Sequence[str], port: int, beside: Path | None
) -> Iterator[Row]:
    """The peer gets only the first sentences, already cut, which is its best case."""
    analyzer, count = Analyzer(), _count(texts)
    few = list(islice(sentences(texts), _PEER_SENTENCES))
    peer_rate = len(few) / _seconds(partial(peer, few))
    yield "SetFitABSA", "", round(peer_rate), "1.0", ""
    limit = _network_rate(analyzer, texts[:_NETWORK_REVIEWS])
    yield "The network alone", "", round(limit), limit / peer_rate, ""
    if beside:
        other, some = Analyzer(model=beside), texts[:_NETWORK_REVIEWS]
        rate = _count(some) / _seconds(lambda: _drained(other.pipe(some)))
        yield f"`pipe` with {beside.name}", "", round(rate), rate / peer_rate, ""
    with TemporaryDirectory() as scratch:
        for interface, taken in _interfaces(analyzer, texts, port, Path(scratch)):
            rate = count / taken
            yield interface, taken, round(rate), rate / peer_rate, f"{rate / limit:.0%}"


def _one_sentence(peer: peers.Peer, few: Sequence[str], port: int) -> Iterator[Row]:
    analyzer = Analyzer()
    load = f"import onnxruntime; onnxruntime.InferenceSession({str(SHIPPED / 'joint' / GRAPH)!r})"
    each: dict[str, Callable[[], object]] = {
        "SetFitABSA": lambda: [peer([text]) for text in few],
        "`Analyzer.analyze`": lambda: list(map(analyzer.analyze, few)),
        "The server": lambda: serving.ask(port, few, 1),
    }
    yield from ((name, 1000 * seconds_for(work) / len(few)) for name, work in each.items())
    cold: dict[str, Callable[[], object]] = {
        "Python, ONNX Runtime and the model, from cold": partial(
            subprocess.run, [sys.executable, "-c", load], check=True
        ),
        "`aspectly text`, from cold": partial(command_seconds, "text", few[0]),
        "`aspectly --help`": partial(command_seconds, "--help"),
    }
    yield from ((name, 1000 * _seconds(run)) for name, run in cold.items())


def _languages(data: Path) -> Iterator[Row]:
    """The same sentences in each language, from M-ABSA."""
    analyzer, rates = Analyzer(), {}
    for code in ("en", *languages.TRANSLATED_INTO):
        texts = [
            x.text for x in languages.m_absa(data, languages.LEFT_OUT_DOMAIN, code, "train") if x
        ]
        rates[code] = len(texts) / _seconds(partial(lambda x: _drained(analyzer.pipe(x)), texts))
        yield code, round(rates[code]), f"{rates[code] / rates['en']:.0%}"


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
        with closing(Database(scratch)) as database:
            write_export(database, of_rows(database, plain(str, "id text"), rows), path)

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
    parser.add_argument("semeval", type=Path, nargs="?", help="SemEval-2014's rest/ and laptop/")
    parser.add_argument("--inputs", nargs="*", default=_INPUTS, help=f"default: {_INPUTS}")
    parser.add_argument(
        "--beside", type=Path, help="another `joint` folder, to time its `pipe` too"
    )
    options = parser.parse_args()
    peer, short = peers.setfit(options.data), _texts(options.data, "short")
    analyze_frame(pandas.DataFrame({"text": ["The first call imports it."]}))
    with serving.server() as (port, _):
        few = list(sentences(short[:200]))[:100]
        print_markdown(("One sentence", "ms"), _one_sentence(peer, few, port))
        sizes = (one.split(":") for one in options.inputs)
        inputs = [(kind, _texts(options.data, kind)[: int(size)]) for kind, size in sizes]
        if options.semeval:
            tests = (read_examples(options.semeval / name) for name in _SEMEVAL_TESTS)
            inputs.insert(0, ("SemEval", [one.text for test in tests for one in test]))
        for kind, chosen in inputs:
            header = (f"{kind}, {len(chosen):,} reviews", "Seconds", "Sentences/s")
            rows = _interface_rows(peer, chosen, port, options.beside)
            print_markdown((*header, "Times SetFitABSA", "Of the network"), rows)
    print_markdown(("Language", "Sentences/s", "Of English"), _languages(options.data))
    print_markdown(("Engine", "Sentences/s"), _engines(short[:400]))
    with TemporaryDirectory() as scratch:
        print_markdown(("Format", "Rows written/s", "Rows read/s"), _tables(short, Path(scratch)))


if __name__ == "__main__":
    main()
