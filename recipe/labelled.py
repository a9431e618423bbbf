"""Model labels for passages of the data folder's reviews. The files hold no review text."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.evaluation.examples import Coverage, Example, Label, StatementLabel
from recipe.sources import text_at

FOLDER = Path(__file__).parent / "labelled"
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


def is_tokenised(file: str) -> bool:
    """Whether a file of the data folder has spaces round its punctuation."""
    return file.startswith(("acos/", "dmaste/", "oats/"))


def records(name: str) -> list[dict[str, Any]]:
    """The lines of a file of labels."""
    return list(map(json.loads, (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()))


def example(record: dict[str, Any], text: str, coverage: Coverage = ~Coverage.NOTHING) -> Example:
    """A passage with its stored labels. It covers nothing if it has no list of opinions."""
    labels = tuple(
        Label.graded(strength, aspect and tuple(aspect), expression and tuple(expression))
        for aspect, expression, strength in record.get("opinions", ())
    )
    statements = tuple(
        StatementLabel((start, end), kind, issue, text[start:end])
        for kind, start, end, issue in record.get("statements", ())
    )
    return Example(
        text,
        labels,
        coverage if "opinions" in record else Coverage.NOTHING,
        tokenised=is_tokenised(record.get("file", "")),
        statements=statements if "statements" in record else None,
        column_polarity=record.get("column_polarity", 0),
    )


def labelled(data: Path, name: str) -> list[Example]:
    """The passages of one file of labels, such as `hotels` or `statements/hotels`."""
    # Goods follow DMASTE, which says nothing about aspects that are only mentioned.
    coverage = ~Coverage.MENTIONS if name == "goods" else ~Coverage.NOTHING
    return [
        example(one, _text(data, one)[one["start"] : one["end"]], coverage) for one in records(name)
    ]


def _text(data: Path, record: dict[str, Any]) -> str:
    return text_at(data, record["file"], record["column"], record["row"])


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
    for one in (x for domain in ASKED_DOMAINS[split] for x in records(f"asked/{domain}")):
        text = _text(data, one)
        for at, (start, end) in enumerate(one["sentences"] if by_sentence else [(0, len(text))]):
            opinions = [x for x in one["opinions"] if x[0] == at or not by_sentence]
            asked = tuple(_asked(one["asked"], opinions))
            yield Example(text[start:end], (), Coverage.NOTHING, asked=asked)
