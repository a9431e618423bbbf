"""Model labels for passages of the data folder's reviews. The files hold no review text."""

import csv
import gzip
import json
from functools import cache
from pathlib import Path

from aspectly.evaluation.examples import Coverage, Example, Label

_FOLDER = Path(__file__).parent / "labelled"
# Never trained on, so that there is a labelled domain of real text to measure by.
LEFT_OUT = "cars"
DOMAINS = ("laptops-a", "laptops-b", "restaurants", "airlines", "hotels", "software", "goods")


@cache
def _texts(path: Path, column: str | None) -> list[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        return [row[column] for row in csv.DictReader(file)] if column else list(file)


def labelled(data: Path, domain: str) -> list[Example]:
    """One domain's passages."""
    # Goods follow DMASTE, which says nothing about aspects that are only mentioned.
    coverage = ~Coverage.MENTIONS if domain == "goods" else ~Coverage.NOTHING
    records = map(json.loads, (_FOLDER / f"{domain}.jsonl").read_text("utf-8").splitlines())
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
        for one in records
    ]
