"""B-cubed F1 of topics against the first part of labelled categories, beside four baselines.

Every method gets the gold opinions of one split, and must group them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean

from aspectly import Opinion, Span
from aspectly.disk.temporary import temporary_folder
from aspectly.store.database import Database
from aspectly.text.terms import find_term
from aspectly.topics.assigning import Vocabulary
from aspectly.topics.grouping import group_terms
from aspectly.topics.paper import paper_topics
from aspectly.topics.topics import OTHER, OVERALL, Topics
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


def labelled_reviews(path: Path) -> tuple[list[str], Reviews, list[str]]:
    """Sentences, the gold opinions of each, and each opinion's category."""
    texts, reviews, categories = [], [], []
    for text, labels in read_quads(path):
        opinions = []
        for term, category, _, expression in labels:
            offsets = find_term(text, term) if term else None
            opinions.append(
                Opinion(
                    aspect=Span.of(text, *offsets) if offsets else None,
                    term=term,
                    expression=Span(expression, 0, 0) if expression else None,
                    strength=0,
                    confidence=1,
                    sentence=Span.of(text, 0, len(text)),
                )
            )
            categories.append(re.split("#| (?=[a-z])", category)[0])
        texts.append(text)
        reviews.append(opinions)
    return texts, reviews, categories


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


def assigned(texts: Sequence[str], reviews: Reviews) -> tuple[list[str], list[str]]:
    """Each opinion's topic by the default method, and by the paper's."""
    with temporary_folder() as scratch, closing(Database(scratch)) as database:
        vocabulary = Vocabulary.of(database, reviews)
        tally = vocabulary.tally()

        def under(topics: Topics) -> list[str]:
            query = (
                f"SELECT topic FROM ({vocabulary.assignments(topics, tally)}) ORDER BY row, number"
            )
            return [topic for (topic,) in database.rows(query)]

        return under(group_terms(tally)), under(paper_topics(tally, texts, "average"))


def _row(texts: Sequence[str], reviews: Reviews, gold: Sequence[str]) -> list[float]:
    default, paper = assigned(texts, reviews)
    count = len(set(default))
    methods: list[Sequence[object]] = [default, _terms(reviews), [0] * len(gold)]
    methods += [paper, _minilm(reviews, count), _minilm(reviews, 10)]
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
    paths = split_paths(options.data, options.split)
    rows = {name: _row(*labelled_reviews(path)) for name, path in paths.items()}
    rows["Mean"] = list(map(fmean, zip(*rows.values(), strict=True)))
    methods = ("Default", "One per term", "One for all", "Paper's", "MiniLM", "MiniLM, 10 topics")
    header = ("Domain", *methods, "Topics", "Other, %")
    print_markdown(header, ((name, *row) for name, row in rows.items()))


if __name__ == "__main__":
    main()
