"""The text on which the student learns its teacher's answers. No label of it is used."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from aspectly.evaluation.examples import Coverage, Example
from aspectly.text.sentences import PASSAGE_CHARACTERS
from aspectly.training.augmentation import with_span_of
from recipe.labelled import is_tokenised, records
from recipe.labelling.sheets import SHEETS, Draw, is_test_row, keyed_rows, shuffled_rows
from recipe.pool import Sources
from recipe.sources import text_at

# How many reviews of each sheet's file.
LIKE_THE_BENCHMARKS = {"restaurants": 1000, "phones": 1300, "devices": 1200, "apple": 400}
SEEN = {
    **{"flights": 800, "lounges": 200, "hotels": 300, "clothing": 600, "software": 500},
    **{"apps": 1500, "podcasts": 1500, "feedback": 1500, "alexa": 600, "films": 100},
}
LEFT_OUT = {
    **{"banking": 3000, "queries": 3000, "finance": 300, "cars": 400, "employees": 3000},
    **{"drugs": 400, "courses": 700},
}
LEFT_OUT_GOODS = {"groceries": 1200}
_DRAWS = SHEETS | {
    "apple": Draw("amazon-stars/apple-products.csv", {"Reviews": 0}),
    "alexa": Draw("amazon-stars/amazon_alexa.tsv", {"verified_reviews": 0}, rating="rating"),
    "films": Draw("unlabelled/movies-imdb.tsv", {"Text": 0}),
    "queries": Draw("feedback/banking77/train.csv", {"text": 0}),
}
_NEIGHBOURS = 200
_CLAUSE_END = re.compile(r"[,.;!] | (?=(?:and|but|with|which|although|so) )")
_SPLICED = 0.4


def _text_only(text: str, column_polarity: int = 0, tokenised: bool = False) -> Example:
    return Example(text, (), Coverage.EXPRESSIONS, tokenised, column_polarity=column_polarity)


def _reviews(data: Path, name: str, count: int) -> Iterator[Example]:
    draw = _DRAWS[name]
    labelled = {one["row"] for one in records(f"statements/{name}")} if name in SHEETS else set()
    labelled |= keyed_rows(draw.file)
    free = (x for x in shuffled_rows(data, draw) if x not in labelled and not is_test_row(draw, x))
    for _, row in zip(range(count), free, strict=False):
        for column, polarity in draw.columns.items():
            text = text_at(data, draw.file, column, row)
            yield _text_only(text, polarity, is_tokenised(draw.file))


def unlabelled(data: Path, counts: Mapping[str, int]) -> Sources:
    """Reviews that are neither labelled nor kept for tests."""
    return {f"{name}, unlabelled": _reviews(data, name, count) for name, count in counts.items()}


def _recombined(example: Example, others: Sequence[Example], rng: random.Random) -> str:
    for kind in ("aspect", "expression", "aspect", "expression"):
        example = with_span_of(example, rng.choice(others), kind, rng)
    other = rng.choice(others).text
    ends, starts = ([one.end() for one in _CLAUSE_END.finditer(x)] for x in (example.text, other))
    if ends and rng.random() < _SPLICED:
        return example.text[: rng.choice(ends)] + other[rng.choice([0, *starts]) :]
    return example.text


def recombined(pool: Sequence[Example], times: float) -> Iterator[Example]:
    """New text of a domain that has little, with clauses and words traded between its passages."""
    rng, drawn = random.Random(0), round(times * sum(one.weight for one in pool))
    for at in rng.choices(range(len(pool)), [one.weight for one in pool], k=drawn):
        text = _recombined(pool[at], pool[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS], rng)
        if text != pool[at].text and len(text) <= PASSAGE_CHARACTERS:
            yield _text_only(text)
