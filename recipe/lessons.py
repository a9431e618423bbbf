"""The text that the shipped `joint` model learns from its teachers. No label of it is used."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aspectly.evaluation.examples import Coverage, Example
from aspectly.prediction.batch import in_english
from aspectly.text.sentences import PASSAGE_CHARACTERS
from aspectly.training.augmentation import with_span_of
from benchmarks.common import reviews, sentences
from recipe.labelled import DOMAINS, labelled
from recipe.pool import Sources, training_pool
from recipe.splits import fingerprint, is_own_dev

# How many reviews of each. The left-out domains are not among them.
UNLABELLED = {
    "unlabelled/restaurants-zomato.csv.gz": 4500,
    "unlabelled/airline-flights.csv": 1000,
    "unlabelled/airline-seats.csv": 400,
    "unlabelled/hotels-chicago.csv": 450,
    "unlabelled/clothing.csv.gz": 1500,
    "amazon-stars/apple-products.csv": 900,
    "amazon-stars/cell-phones-reviews.csv.gz": 4500,
    "amazon-stars/datafiniti-amazon-devices.csv.gz": 6000,
}
# The times that a labelled source is shown as it is, and recombined. The rest: twice, and once.
_SHOWINGS = {"MAMS": (8, 4), "DMASTE, other": (4, 1), "SemEval-2014 and ASTE-V2": (1.5, 4)}
_NEIGHBOURS = 200
_CLAUSE_END = re.compile(r"[,.;!] | (?=(?:and|but|with|which|although|so) )")
_SPLICED = 0.4


def unlabelled(data: Path, name: str) -> list[str]:
    """The reviews of a file that are used."""
    if name not in UNLABELLED:
        return []
    texts = list(filter(in_english, reviews(data / name)))
    return random.Random(0).sample(texts, min(UNLABELLED[name], len(texts)))


def _recombined(example: Example, others: Sequence[Example], rng: random.Random) -> str:
    """New text of the same domain, since there is little of it, with clauses and words traded."""
    for kind in ("aspect", "expression", "aspect", "expression"):
        example = with_span_of(example, rng.choice(others), kind, rng)
    other = rng.choice(others).text
    ends, starts = ([one.end() for one in _CLAUSE_END.finditer(x)] for x in (example.text, other))
    if ends and rng.random() < _SPLICED:
        return example.text[: rng.choice(ends)] + other[rng.choice([0, *starts]) :]
    return example.text


def _text_only(text: str) -> Example:
    return Example(text, (), Coverage.EXPRESSIONS)


def _variants(pool: Sequence[Example], times: float, rng: random.Random) -> Iterator[Example]:
    drawn = round(times * sum(one.weight for one in pool))
    for at in rng.choices(range(len(pool)), [one.weight for one in pool], k=drawn):
        text = _recombined(pool[at], pool[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS], rng)
        if text != pool[at].text and len(text) <= PASSAGE_CHARACTERS:
            yield _text_only(text)


def lesson_texts(
    pools: Mapping[str, Sequence[Example]], data: Path, semeval: Path
) -> dict[str, list[Example]]:
    """The labelled `pools`, their variants and unlabelled reviews, less all that is held out."""
    rng = random.Random(0)
    sources: Sources = {}
    for name, pool in pools.items():
        plain, recombined = _SHOWINGS.get(name, (2, 1))
        sources[name] = [replace(one, weight=plain * one.weight) for one in pool]
        sources[f"{name}, recombined"] = _variants(pool, recombined, rng)
    own_dev = (x.text for domain in DOMAINS for x in labelled(data, domain) if is_own_dev(x))
    barred = set(map(fingerprint, sentences(own_dev)))
    for name in UNLABELLED:
        sources[name] = [
            _text_only(text)
            for text in unlabelled(data, name)
            if barred.isdisjoint(map(fingerprint, sentences([text])))
        ]
    return training_pool(sources, data, semeval)
