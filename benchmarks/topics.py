"""B-cubed F1 of topics against the first part of labelled categories, beside four baselines.

Every method gets the gold opinions of one split, and must group them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from aspectly.review import Field, Finding, Review
from aspectly.text.terms import find_term
from aspectly.topics.clustering import clusters
from aspectly.topics.grouping import group_terms
from aspectly.topics.paper import paper_topics
from aspectly.topics.tally import Tally
from aspectly.topics.topics import OTHER, OVERALL, Topics
from benchmarks.common import arguments, print_markdown, sentence_vectors
from benchmarks.quads import read_quads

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


def labelled_reviews(path: Path) -> tuple[list[Review], list[str]]:
    """Sentences with their gold opinions as findings, and each opinion's category."""
    reviews, categories = [], []
    for row, (text, labels) in enumerate(read_quads(path)):
        review = Review(row, "", "", [], [Field("text", text)], "ok")
        for term, category, _, expression in labels:
            start, end = (term and find_term(text, term)) or (None, None)
            found = Finding("text", term, term, start, end, expression, 0, 0, 0, 1, "", None, None)
            review.findings.append(found)
            categories.append(re.split("#| (?=[a-z])", category)[0])
        reviews.append(review)
    return reviews, categories


def b_cubed(found: Sequence[object], gold: Sequence[object]) -> float:
    """F1, in percent, of the mean precision and the mean recall over items."""
    pairs = list(zip(found, gold, strict=True))
    both, groups, classes = Counter(pairs), Counter(found), Counter(gold)
    precision = fmean(both[pair] / groups[pair[0]] for pair in pairs)
    recall = fmean(both[pair] / classes[pair[1]] for pair in pairs)
    return 200 * precision * recall / (precision + recall)


def _terms(reviews: Sequence[Review]) -> list[str]:
    return [(one.term or "").lower() for review in reviews for one in review.findings]


def assigned(topics: Topics, reviews: Sequence[Review]) -> list[str]:
    """Each opinion's topic."""
    return [topics.topic_of(one) for review in reviews for one in review.findings]


def _minilm(reviews: Sequence[Review], count: int) -> list[int]:
    terms = sorted(set(_terms(reviews)) - {""})
    groups = clusters(sentence_vectors(_MINILM, terms), "average", count=count)
    group_of = {terms[row]: index for index, rows in enumerate(groups) for row in rows}
    return [group_of.get(term, -1) for term in _terms(reviews)]


def _row(reviews: Sequence[Review], gold: Sequence[str]) -> list[float]:
    tally = Tally.of(reviews)
    default = assigned(group_terms(tally), reviews)
    paper = paper_topics(tally, (review.texts[0].text for review in reviews), "average")
    count = len(set(default))
    methods: list[Sequence[object]] = [default, _terms(reviews), [0] * len(gold)]
    methods += [assigned(paper, reviews), _minilm(reviews, count), _minilm(reviews, 10)]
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
