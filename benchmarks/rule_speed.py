"""How `mlrb` scales."""

import random
from collections import deque
from collections.abc import Sequence
from functools import partial

from aspectly import Analyzer
from benchmarks.common import seconds_for, sentences
from recipe.common import arguments, print_markdown, reviews


def _analyse(analyzer: Analyzer, texts: Sequence[str]) -> None:
    """As `aspectly analyze` does it: learn from the corpus, then go through it."""
    deque(analyzer.fit(texts).pipe(texts), maxlen=0)


def main() -> None:
    """Print the table."""
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    options = parser.parse_args()
    files = ("unlabelled/clothing.csv.gz", "unlabelled/airline-flights.csv")
    texts = sorted({one for name in files for one in sentences(reviews(options.data / name))})
    random.Random(0).shuffle(texts)
    timed = (
        (len(texts[:size]), seconds_for(partial(_analyse, Analyzer("mlrb"), texts[:size])))
        for size in options.sizes
    )
    rows = ((f"{size:,}", seconds, round(size / seconds)) for size, seconds in timed)
    print_markdown(("Distinct sentences", "mlrb, seconds", "Sentences/s"), rows)


if __name__ == "__main__":
    main()
