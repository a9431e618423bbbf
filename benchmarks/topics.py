"""B-cubed F1 of topics against the first part of labelled categories, beside four baselines.

Every method gets the gold opinions of one split, and must group them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from aspectly import Analyzer, Opinion, Span
from aspectly.disk.temporary import temporary_folder
from aspectly.opinion import POLARITIES
from aspectly.runs.assigning import assign
from aspectly.runs.topic_choice import TopicSettings
from aspectly.settings import TOPIC_METHODS
from aspectly.store.database import Database
from aspectly.text.terms import find_term
from aspectly.topics.assigning import load_opinions
from aspectly.topics.topics import OTHER, OVERALL
from aspectly.vectors.clustering import clusters
from benchmarks.common import sentence_vectors
from benchmarks.quads import read_quads
from recipe.common import arguments, print_markdown

_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_DOMAINS = {
    **{
        f"M-ABSA {x}": f"m-absa/{x}/" for x in "coursera food laptop phone restaurant sight".split()
    },
    "ACOS laptop": "acos/Laptop-ACOS/*",
    "ACOS restaurant": "acos/Restaurant-ACOS/*",
    "OATS food": "oats/amazon_ff/quads/",
    "OATS coursera": "oats/coursera/quads/",
}


Reviews = Sequence[Sequence[Opinion]]


def _with_statement(gold: Opinion, found: Sequence[Opinion]) -> Opinion:
    """The model's statement that holds a gold opinion or, if that has no place, agrees with it."""
    place = gold.expression or gold.aspect
    for one in found:
        if one.statement and (
            one.statement.overlaps(place) if place else one.polarity == gold.polarity
        ):
            return replace(gold, statement=one.statement, vector=one.vector)
    return gold


def labelled_reviews(path: Path, analyzer: Analyzer) -> tuple[list[str], Reviews, list[str]]:
    """Sentences, the gold opinions of each, and each opinion's category."""
    texts, labels = zip(*read_quads(path), strict=True)
    reviews = []
    for text, quads, found in zip(texts, labels, analyzer.pipe(texts), strict=True):
        opinions = []
        for term, _, polarity, words in quads:
            aspect, expression = (find_term(text, x) if x else None for x in (term, words))
            gold = Opinion(
                aspect=aspect and Span.of(text, *aspect),
                term=term,
                expression=expression and Span.of(text, *expression),
                strength=POLARITIES.index(polarity or "neutral") - 1,
                confidence=1,
                sentence=Span.of(text, 0, len(text)),
            )
            opinions.append(_with_statement(gold, found))
        reviews.append(opinions)
    categories = [re.split("#| (?=[a-z])", quad.category)[0] for quads in labels for quad in quads]
    return list(texts), reviews, categories


def b_cubed(found: Sequence[object], gold: Sequence[object]) -> float:
    """F1, in percent, of the mean precision and the mean recall over items."""
    pairs = list(zip(found, gold, strict=True))
    both, groups, classes = Counter(pairs), Counter(found), Counter(gold)
    precision = fmean(both[pair] / groups[pair[0]] for pair in pairs)
    recall = fmean(both[pair] / classes[pair[1]] for pair in pairs)
    return 200 * precision * recall / (precision + recall)


def _terms(reviews: Reviews) -> list[str]:
    return [(one.term or "").lower() for review in reviews for one in review]


def _minilm(reviews: Reviews, count: int) -> list[int]:
    terms = sorted(set(_terms(reviews)) - {""})
    groups = clusters(sentence_vectors(_MINILM, terms), "average", count=count)
    group_of = {terms[row]: index for index, rows in enumerate(groups) for row in rows}
    return [group_of.get(term, -1) for term in _terms(reviews)]


def assigned(texts: Sequence[str], reviews: Reviews, method: str = TOPIC_METHODS[0]) -> list[str]:
    """Each opinion's topic."""
    with temporary_folder() as scratch, closing(Database(scratch)) as database:
        opinions, settings = load_opinions(database, reviews), TopicSettings(method=method)
        counted = f"SELECT DISTINCT row, 'en' AS language FROM {opinions}"
        _, query = assign(database, opinions, counted, texts, settings, {})
        rows = database.rows(f"SELECT topic FROM ({query}) ORDER BY row, number")
        return [topic for (topic,) in rows]


def _row(texts: Sequence[str], stated: Reviews, gold: Sequence[str]) -> list[float]:
    reviews = [[replace(one, statement=None, vector=None) for one in own] for own in stated]
    default = assigned(texts, reviews)
    count = len(set(default))
    methods: list[Sequence[object]] = [default, assigned(texts, stated), _terms(reviews)]
    methods += [[0] * len(gold), assigned(texts, reviews, "paper-average")]
    methods += [_minilm(reviews, count), _minilm(reviews, 10)]
    other = 100 * default.count(OTHER) / (len(default) - default.count(OVERALL))
    return [*(b_cubed(found, gold) for found in methods), count, other]


def split_paths(data: Path, split: str) -> dict[str, Path]:
    """Each domain's file."""
    return {name: next(data.glob(f"{start}{split}.t*")) for name, start in _DOMAINS.items()}


def main() -> None:
    """Print the table."""
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["train", "dev", "test"], default="test")
    options = parser.parse_args()
    analyzer = Analyzer()
    paths = split_paths(options.data, options.split)
    rows = {name: _row(*labelled_reviews(path, analyzer)) for name, path in paths.items()}
    rows["Mean"] = list(map(fmean, zip(*rows.values(), strict=True)))
    baselines = ("One per term", "One for all", "Paper's", "MiniLM", "MiniLM, 10 topics")
    header = ("Domain", "By terms", "With issues", *baselines, "Topics", "Other, %")
    print_markdown(header, ((name, *row) for name, row in rows.items()))


if __name__ == "__main__":
    main()
