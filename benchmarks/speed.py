"""`joint` beside SetFitABSA, on the same texts in the same run."""

import csv
import random
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from setfit import AbsaModel

from aspectly import Analyzer
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.formats import read_examples
from aspectly.rules.download import DEFAULT_PARSER, find_parser
from benchmarks.common import arguments, print_markdown, reviews, seconds_for, sentences

_PEER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_PEER_TRAINING_SENTENCES = 300


def _peer(data: Path) -> AbsaModel:
    """SetFitABSA with both heads fitted, so that a realistic share of nouns reaches stage two.

    Tuning its encoders would change their weights, but not the work that they do.
    """
    peer = AbsaModel.from_pretrained(_PEER_ENCODER, spacy_model=find_parser(DEFAULT_PARSER))
    examples = read_examples(data / "aste-v2/14res/train_triplets.txt")[:_PEER_TRAINING_SENTENCES]
    examples = [detokenise(example) for example in examples]
    docs, candidates = peer.aspect_extractor([example.text for example in examples])
    polarities = []
    for example, doc, spans in zip(examples, docs, candidates, strict=True):
        gold = {label.aspect: label.polarity for label in example.labels}
        polarities += [gold.get((doc[span].start_char, doc[span].end_char)) for span in spans]
    aspect_inputs, polarity_inputs = (
        list(stage.prepend_aspects(docs, candidates))
        for stage in (peer.aspect_model, peer.polarity_model)
    )
    peer.aspect_model.fit(aspect_inputs, [int(bool(one)) for one in polarities], num_epochs=1)
    judged = [(text, one) for text, one in zip(polarity_inputs, polarities, strict=True) if one]
    peer.polarity_model.fit([text for text, _ in judged], [one for _, one in judged], num_epochs=1)
    return peer


def _network_seconds(analyzer: Analyzer, texts: Sequence[str]) -> float:
    """The ONNX graph alone, on tokens made beforehand."""
    joint = analyzer.engines.joint
    windows = [window for text in texts for window in joint.windows(text)]
    with ThreadPoolExecutor(analyzer.threads) as pool:
        return seconds_for(lambda: deque(pool.map(joint.run, windows), maxlen=0))


def _command_seconds(*words: str) -> float:
    command = [sys.executable, "-m", "aspectly", *words]
    return seconds_for(lambda: subprocess.run(command, check=True, capture_output=True))


def _analyze_command_seconds(texts: Sequence[str]) -> float:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "input.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([text] for text in ["text", *texts])
        return _command_seconds("analyze", str(path), "-o", f"{scratch}/out")


def _rows(
    analyzer: Analyzer, peer: AbsaModel, name: str, texts: Sequence[str]
) -> Iterator[tuple[object, ...]]:
    # The peer reads each candidate with its whole text, so single sentences are its best case.
    cut = list(sentences(texts))
    seconds = {
        "SetFitABSA": seconds_for(lambda: peer.predict(cut)),
        "Analyzer.pipe": seconds_for(lambda: deque(analyzer.pipe(texts), maxlen=0)),
        "aspectly analyze": _analyze_command_seconds(texts),
        "the network alone": _network_seconds(analyzer, texts),
    }
    for door, taken in seconds.items():
        ratio = seconds["SetFitABSA"] / taken
        yield f"{name}, {len(cut):,} sentences", door, round(len(cut) / taken), ratio


def main() -> None:
    """Print throughput, then the time for one sentence."""
    parser = arguments(__doc__)
    parser.add_argument("--reviews", type=int, default=400, help="how many of each file")
    options = parser.parse_args()
    analyzer, peer = Analyzer(), _peer(options.data)
    inputs = {
        name: random.Random(0).sample(reviews(options.data / path), options.reviews // shrink)
        for name, path, shrink in (
            ("Short reviews", "amazon-stars/amazon_alexa.tsv", 1),
            ("Long reviews", "unlabelled/hotels-chicago.csv", 4),
        )
    }
    few = list(sentences(reviews(options.data / "unlabelled/airline-seats.csv")[:30]))[:100]
    one_by_one = {
        "SetFitABSA": seconds_for(lambda: [peer.predict(text) for text in few]) / len(few),
        "Analyzer.analyze": seconds_for(lambda: [analyzer.analyze(text) for text in few])
        / len(few),
        "aspectly text, from a cold start": _command_seconds("text", few[0]),
    }
    rows = (row for name, texts in inputs.items() for row in _rows(analyzer, peer, name, texts))
    print(f"{analyzer.threads} cores\n")
    print_markdown(("Input", "Through", "Sentences/s", "Times SetFitABSA"), rows)
    print_markdown(("One sentence", "ms"), ((door, 1000 * s) for door, s in one_by_one.items()))


if __name__ == "__main__":
    main()
