"""Print random opinions, and low-rated reviews with their complaints, for someone to read."""

import random
from collections import Counter
from functools import cache
from pathlib import Path

from aspectly import Analyzer, Opinion
from aspectly.reading.corpus import Corpus, Source
from aspectly.text.language import detect_language
from recipe import unlabelled
from recipe.common import arguments
from recipe.labelled import DOMAINS, labelled
from recipe.statements import LEFT_OUT, SEEN

_OPINIONS_FROM = (
    "cars-toyota.csv",
    "hotels-chicago.csv",
    "airline-flights.csv",
    "apps-banking.csv.gz",
)
_LOW_RATED_FROM = (
    "unlabelled/airline-flights.csv",
    "unlabelled/apps-banking.csv.gz",
    "unlabelled/restaurants-zomato.csv.gz",
    "amazon-stars/unlocked-mobile-part.csv",
)
_EACH = 50


@cache
def _trained_on(data: Path) -> set[str]:
    """How each labelled passage starts, and each review that the teacher was asked about."""
    names = [*DOMAINS, *(f"statements/{name}" for name in (*SEEN, *LEFT_OUT))]
    counts = unlabelled.LIKE_THE_BENCHMARKS | unlabelled.SEEN
    counts |= unlabelled.LEFT_OUT | unlabelled.LEFT_OUT_GOODS
    sources = [*(labelled(data, x) for x in names), *unlabelled.unlabelled(data, counts).values()]
    return {one.text[:40] for source in sources for one in source}


def _unseen(data: Path, name: str, highest_rating: float | None = None) -> list[str]:
    """English reviews of which no passage was trained on, in a random order."""
    trained = _trained_on(data)
    texts = {
        review.texts[-1].text
        for review in Corpus([Source.open(data / name)])
        if review.texts and (highest_rating is None or (review.rating or 9) <= highest_rating)
    }
    drawn = random.Random(0).sample(sorted(texts), min(len(texts), 600))
    return [
        x
        for x in drawn
        if detect_language(x) == "en" and not any(start in x for start in trained if start[20:])
    ]


def _described(one: Opinion) -> str:
    words = one.expression.text if one.expression else "_"
    reading = one.kind if one.kind == "request" else one.polarity
    return " ".join(f"{one.term or '_'} > {words} > {reading}".split())


def main() -> None:
    """Print both samples, and each domain's commonest terms."""
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    data, analyzer = options.data, Analyzer(model=options.model)
    for name in _OPINIONS_FROM:
        texts = _unseen(data, f"unlabelled/{name}")[: 2 * _EACH]
        opinions = [one for found in analyzer.pipe(texts) for one in found]
        terms = Counter(one.term.lower() for one in opinions if one.term)
        print(f"# Opinions: {name}. Top terms: {', '.join(x for x, _ in terms.most_common(25))}")
        for one in random.Random(0).sample(opinions, _EACH):
            print(_described(one), "|", " ".join(one.sentence.text.split()))
    for name in _LOW_RATED_FROM:
        print(f"# Low-rated: {name}")
        texts = _unseen(data, name, highest_rating=2)[:_EACH]
        for text, found in zip(texts, analyzer.pipe(texts), strict=True):
            complaints = "; ".join(_described(one) for one in found if one.strength < 0)
            print(" ".join(text.split()), "|", complaints.replace(" > negative", ""))


if __name__ == "__main__":
    main()
