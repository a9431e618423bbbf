"""Each rule method beside spaCy's parsing alone, and how `mlrb` scales."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from aspectly import Analyzer
from aspectly.rules.download import DEFAULT_PARSER
from aspectly.rules.parser import SENTENCES_PER_BATCH, load_pipeline
from benchmarks.common import arguments, print_markdown, reviews, seconds_for, sentences

_ROUNDS = 2


def _analyse(analyzer: Analyzer, texts: Sequence[str]) -> None:
    """As `aspectly analyze` does it: learn from the corpus, then go through it."""
    deque(analyzer.fit(texts).pipe(texts), maxlen=0)


def _beside_spacy(texts: Sequence[str]) -> Iterator[tuple[object, ...]]:
    nlp = load_pipeline(DEFAULT_PARSER)
    runs: dict[str, Callable[[], object]] = {
        "spaCy alone": lambda: deque(nlp.pipe(texts, batch_size=SENTENCES_PER_BATCH), maxlen=0),
        **{m: partial(_analyse, Analyzer(m), texts) for m in ("hierarchical", "mlrb", "phrases")},
    }
    rounds = [{name: seconds_for(run) for name, run in runs.items()} for _ in range(_ROUNDS)]
    best = {name: min(one[name] for one in rounds) for name in runs}
    for name, seconds in best.items():
        yield name, round(len(texts) / seconds), f"{best['spaCy alone'] / seconds:.0%}"


def main() -> None:
    """Print both tables."""
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    options = parser.parse_args()
    files = ("unlabelled/clothing.csv.gz", "unlabelled/airline-flights.csv")
    texts = sorted({one for name in files for one in sentences(reviews(options.data / name))})
    random.Random(0).shuffle(texts)
    print_markdown(("Method", "Sentences/s", "Of spaCy's speed"), _beside_spacy(texts[:3000]))
    timed = (
        (len(texts[:size]), seconds_for(partial(_analyse, Analyzer("mlrb"), texts[:size])))
        for size in options.sizes
    )
    rows = ((f"{size:,}", seconds, round(size / seconds)) for size, seconds in timed)
    print_markdown(("Distinct sentences", "mlrb, seconds", "Sentences/s"), rows)


if __name__ == "__main__":
    main()
