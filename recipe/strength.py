"""Public labels of intensity: SST-5, star ratings, and Hu and Liu's products."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from aspectly.disk.files import opened, read_lines
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.evaluation.hu_liu import marked_sentences
from aspectly.text.sentences import split_sentences
from aspectly.text.terms import find_term

_STARRED = (
    ("amazon-stars/cell-phones-reviews.csv.gz", "body", "rating"),
    ("amazon-stars/datafiniti-amazon-devices.csv.gz", "reviews.text", "reviews.rating"),
    ("unlabelled/clothing.csv.gz", "Review Text", "Rating"),
)
_REVIEWS_PER_STAR = 300
_LONGEST_REVIEW = 140


def sst5(data: Path) -> Iterator[Example]:
    """Film sentences in five classes."""
    for line in (data / "sst5/sst_train.txt").read_text("utf-8").splitlines():
        grade, text = line.split("\t")
        yield Example(text, (Label.graded(int(grade[-1]) - 3),), Coverage.NOTHING, tokenised=True)


def stars(data: Path) -> Iterator[Example]:
    """Reviews of one sentence, whose stars can only be about that sentence, evenly by stars."""
    texts: dict[str, set[str]] = {star: set() for star in "1245"}
    for name, text_column, rating_column in _STARRED:
        with opened(data / name, "utf-8") as file:
            for row in csv.DictReader(file):
                text, star = row[text_column], row[rating_column]
                is_short = star in texts and text.isascii() and len(text) <= _LONGEST_REVIEW
                if is_short and len(split_sentences(text)) == 1:
                    texts[star].add(text)
    for star, found in texts.items():
        for text in random.Random(0).sample(sorted(found), min(_REVIEWS_PER_STAR, len(found))):
            yield Example(text, (Label.graded(int(star) - 3),), Coverage.NOTHING)


def hu_liu(data: Path) -> Iterator[Example]:
    """Aspects graded 1 (mild) or 3 (strong). Grade 2 is given to both kinds, so it is left out."""
    for path in sorted((data / "hu-liu/5-products").glob("*_*.txt")):
        for text, marks in marked_sentences(read_lines(path)):
            labels = tuple(
                Label.graded(grade, aspect)
                for term, grade, _ in marks
                if abs(grade) != 2 and (aspect := find_term(text, term))
            )
            if labels:
                yield Example(text, labels, Coverage.NOTHING, tokenised=True)
