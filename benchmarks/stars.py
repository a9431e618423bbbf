"""Starred phone reviews for the AAC-HABSA experiment, split with and without leaks."""

import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from textwrap import shorten

from aspectly.evaluation.examples import Label
from aspectly.reading.corpus import Corpus, Source
from aspectly.training.aspect_data import Item, read_stars, with_noun_aspects
from benchmarks.experiments import Split

_TABLES = (
    "cell-phones-reviews.csv.gz",
    "iphone-xr-amazon-in.csv",
    "unlocked-mobile-part.csv",
    "apple-products.csv",
)
# About 90 tokens, which leaves nearly every review within the paper's 128.
_LONGEST_REVIEW = 400
_LONGEST_SHORT_REVIEW = 120
CLEAN = "Distinct reviews, one aspect each"


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def short_reviews(data: Path, size: int) -> Split:
    """Short, distinct reviews in their natural mix of stars, one noun aspect each."""
    strengths = read_stars(data / "amazon-stars" / _TABLES[0], "rating", None)
    short = [x for x in strengths if len(x) <= _LONGEST_SHORT_REVIEW and x.isascii()]
    short = list(filter(_has_words, short))
    chosen = random.Random(0).sample(short, min(len(short), size + size // 2))
    items = with_noun_aspects({text: strengths[text] for text in chosen}, most=1)
    return Split(items[: len(items) * 2 // 3], items[len(items) * 2 // 3 :])


def read_rows(data: Path) -> list[tuple[str, int]]:
    """Each row's text and strength, with the duplicates that the tables have, shuffled."""
    rows = []
    for name in _TABLES:
        for review in Corpus([Source.open(data / "amazon-stars" / name)]):
            text = max((one.text for one in review.texts), key=len, default="")
            text = shorten(text, _LONGEST_REVIEW, placeholder="")
            if review.rating and _has_words(text):
                rows.append((text, int(review.rating) - 3))
    random.Random(0).shuffle(rows)
    return rows


def _by_review(reviews: Sequence[list[Item]]) -> Split:
    cut = len(reviews) * 4 // 5
    return Split([*chain(*reviews[:cut])], [*chain(*reviews[cut:])])


def _by_row(reviews: Sequence[list[Item]]) -> Split:
    rows = [item for items in reviews for item in items]
    random.Random(0).shuffle(rows)
    return Split(rows[: len(rows) * 4 // 5], rows[len(rows) * 4 // 5 :], leaks=True)


def splits(rows: Sequence[tuple[str, int]]) -> dict[str, Split]:
    """Four fifths to train on, by each way of making rows and of splitting them."""
    aspects: dict[str, list[Item]] = {}
    for item in with_noun_aspects(dict(rows), most=_LONGEST_REVIEW):
        aspects.setdefault(item.text, []).append(item)
    every = [
        [Item(text, Label.graded(strength, item.label.aspect)) for item in aspects[text]]
        for text, strength in rows
    ]
    distinct: dict[str, list[Item]] = {}
    for items in every:
        distinct.setdefault("".join(filter(str.isalnum, items[0].text.lower())), items)
    # The first copies of repeated texts come early, and would all be trained on.
    reviews = random.Random(0).sample(list(distinct.values()), len(distinct))
    return {
        CLEAN: _by_review([items[:1] for items in reviews]),
        "Duplicates left in": _by_row([items[:1] for items in every]),
        "A row for each aspect, split by review": _by_review(reviews),
        "A row for each aspect, split by row": _by_row(reviews),
        "The same, duplicates left in": _by_row(every),
    }
