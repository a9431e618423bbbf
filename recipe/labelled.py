"""Model labels for passages of the data folder's reviews. The files hold no review text."""

import csv
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from aspectly.disk.files import opened
from aspectly.evaluation.examples import Coverage, Example, Label

_FOLDER = Path(__file__).parent / "labelled"
# Never trained on, so that there is a labelled domain of real text to measure by.
LEFT_OUT = "cars"
DOMAINS = ("laptops-a", "laptops-b", "restaurants", "airlines", "hotels", "software", "goods")
ASKED_DOMAINS = {
    "training": ("flights", "hotels", "restaurants", "apps", "clothing", "phones", "devices"),
    # Single sentences, each with aspects that it implies, and with near misses.
    "near misses": ("sentences",),
    "dev": ("cars",),
    "test": ("seats", "software"),
}


@cache
def _texts(path: Path, column: str | None) -> list[str]:
    with opened(path, "utf-8-sig") as file:
        return [row[column] for row in csv.DictReader(file)] if column else list(file)


def _records(name: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (_FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()))


def labelled(data: Path, domain: str) -> list[Example]:
    """One domain's passages."""
    # Goods follow DMASTE, which says nothing about aspects that are only mentioned.
    coverage = ~Coverage.MENTIONS if domain == "goods" else ~Coverage.NOTHING
    return [
        Example(
            _texts(data / one["file"], one["column"])[one["row"]][one["start"] : one["end"]],
            tuple(
                Label.graded(strength, aspect and tuple(aspect), expression and tuple(expression))
                for aspect, expression, strength in one["opinions"]
            ),
            coverage,
            tokenised=one["column"] is None,
        )
        for one in _records(domain)
    ]


def _asked(terms: list[str], opinions: list[list[Any]]) -> Iterator[Label]:
    """A term whose only labels are arguable gets none. One with both polarities has no polarity."""
    for term in terms:
        strengths = [strength for _, own, strength in opinions if own == term]
        sure = [strength for strength in strengths if strength is not None]
        if sure and not min(sure) < 0 < max(sure):
            yield replace(Label.graded(max(sure, key=abs)), term=term)
        elif sure or not strengths:
            yield Label(None, None, None, term=term, mentioned=bool(sure))


def asked_reviews(data: Path, split: str, by_sentence: bool = False) -> Iterator[Example]:
    """Whole reviews, or their sentences, with aspects that are asked about by name."""
    for one in (x for domain in ASKED_DOMAINS[split] for x in _records(f"asked/{domain}")):
        text = _texts(data / one["file"], one["column"])[one["row"]]
        for at, (start, end) in enumerate(one["sentences"] if by_sentence else [(0, len(text))]):
            opinions = [x for x in one["opinions"] if x[0] == at or not by_sentence]
            asked = tuple(_asked(one["asked"], opinions))
            yield Example(text[start:end], (), Coverage.NOTHING, asked=asked)
