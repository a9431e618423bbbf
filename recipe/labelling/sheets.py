"""Draw the passages to label, as numbered sheets: `sheets DATA FOLDER`."""

import json
import random
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import py3langid

from aspectly.text.markup import mask_markup
from aspectly.text.sentences import PASSAGE_CHARACTERS, split_passages
from recipe.common import arguments
from recipe.labelled import FOLDER
from recipe.labelling.answers import COLUMNS, Record
from recipe.sources import rows

_PASSAGES_PER_REVIEW = 2
_LONGEST = 330
_KEY_REVIEWS = 200
_SURE_OF_LANGUAGE = 30


class Draw(NamedTuple):
    """Where a sheet's passages come from. `columns` gives each one's polarity."""

    file: str
    columns: dict[str, int]
    passages: int = 0
    opinions: bool = True
    rating: str | None = None
    language: str | None = None


def _plain(name: str) -> dict[str, int]:
    return {name: 0}


_BANKING = "unlabelled/apps-banking.csv.gz", _plain("Comment")
_OTHER = "other-languages/unlabelled"
SHEETS = {
    "flights": Draw(
        "unlabelled/airline-flights.csv",
        _plain("Passenger Review Text"),
        900,
        True,
        "Passenger Overall Rating",
    ),
    "seats": Draw("unlabelled/airline-seats.csv", _plain("content"), 200),
    "lounges": Draw("unlabelled/airline-lounges.csv", _plain("content"), 300),
    "hotels": Draw("unlabelled/hotels-chicago.csv", _plain("text"), 600),
    "restaurants": Draw(
        "unlabelled/restaurants-zomato.csv.gz", _plain("Review"), 800, False, "Rating"
    ),
    "clothing": Draw("unlabelled/clothing.csv.gz", _plain("Review Text"), 500, False, "Rating"),
    "phones": Draw(
        "amazon-stars/cell-phones-reviews.csv.gz", _plain("body"), 700, False, "rating", "en"
    ),
    "devices": Draw(
        "amazon-stars/datafiniti-amazon-devices.csv.gz",
        _plain("reviews.text"),
        450,
        False,
        "reviews.rating",
    ),
    "home": Draw("dmaste/home/train.txt", _plain("text"), 350, False),
    "beauty": Draw("dmaste/beauty/train.txt", _plain("text"), 200, False),
    "software": Draw("unlabelled/software-g2.csv", {"love_value": 1, "hate_value": -1}, 800),
    "apps": Draw("feedback/app-intents.csv", _plain("review"), 800, True, "rating"),
    "podcasts": Draw("feedback/app-problems.jsonl", _plain("text"), 500),
    "feedback": Draw("feedback/intents-en.tsv", _plain("text"), 600),
    "banking": Draw(*_BANKING, 1000, True, "Rating", "en"),
    "finance": Draw(
        "feedback/finance-complaints.csv.gz", _plain("Consumer complaint narrative"), 300
    ),
    "employees": Draw(
        "unlabelled/employees.csv.gz", {"Positive_Review": 1, "Negative_Review": -1}, 800
    ),
    "drugs": Draw(
        "unlabelled/drugs.csv.gz",
        {"benefitsReview": 1, "sideEffectsReview": -1, "commentsReview": 0},
        400,
    ),
    "cars": Draw("unlabelled/cars-toyota.csv", _plain("Review"), 350),
    "groceries": Draw("oats/amazon_ff/tuples/train.txt", _plain("text"), 300, False),
    "courses": Draw("oats/coursera/tuples/train.txt", _plain("text"), 350, False),
    "fr-insurance": Draw(f"{_OTHER}/fr-insurance.csv.gz", _plain("avis"), 1200, True, "note"),
    "de-energy": Draw(f"{_OTHER}/de-energy-app.csv.gz", _plain("content"), 1250, True, "score"),
    "pt-shop": Draw(
        f"{_OTHER}/pt-shop.csv.gz", _plain("review_text"), 1400, True, "overall_rating"
    ),
    "es-feedback": Draw("feedback/intents-es.tsv", _plain("text"), 750),
    **{
        f"{code}-banking": Draw(*_BANKING, 800, True, "Rating", code)
        for code in ("es", "it", "fr", "de", "nl", "pt")
    },
}
# Whole reviews for the first keys of issues. None of them is on a sheet above.
KEYS = {
    "banking": SHEETS["banking"],
    "cars": Draw("unlabelled/cars-honda.csv", _plain("review"), 0),
    "employees": SHEETS["employees"],
    "drugs": SHEETS["drugs"]._replace(columns={"benefitsReview": 1, "sideEffectsReview": -1}),
}


def _in_language(text: str, language: str | None) -> bool:
    is_short = language == "en" and len(text) < _SURE_OF_LANGUAGE and text.isascii()
    return not language or is_short or py3langid.classify(text)[0] == language


def shuffled_rows(data: Path, draw: Draw) -> Iterator[int]:
    """Rows in a random order, with each rating as likely as another while its rows last."""
    table, rng = rows(data / draw.file), random.Random(0)
    ratings = [row[draw.rating] if draw.rating else "" for row in table]
    counts = {rating: max(ratings.count(rating), len(table) // 50) for rating in set(ratings)}
    keys = [rng.random() * counts[rating] ** 0.8 for rating in ratings]
    for row in sorted(range(len(table)), key=keys.__getitem__):
        if _in_language(" ".join(table[row][x] or "" for x in draw.columns), draw.language):
            yield row


def key_rows(data: Path, name: str) -> list[int]:
    """The rows of a key's reviews."""
    return list(islice(shuffled_rows(data, KEYS[name]), _KEY_REVIEWS))


@cache
def keyed_rows(file: str) -> frozenset[int]:
    """The rows of a file that are in a key of issues, and so in no training."""
    keys = (json.loads(path.read_bytes()) for path in (FOLDER / "keys").glob("*.json"))
    return frozenset(row for key in keys if key["file"] == file for row in key["rows"])


def is_test_row(draw: Draw, row: int) -> bool:
    """Whether a row that is on no sheet is kept for measuring, and so for no training at all."""
    return draw.file.startswith("feedback/") and row % 2 == 1


def _passages(data: Path, name: str) -> Iterator[Record]:
    draw, rng, seen = SHEETS[name], random.Random(0), set()
    barred = set(key_rows(data, name)) if name in KEYS and KEYS[name].file == draw.file else set()
    for row in (row for row in shuffled_rows(data, draw) if row not in barred):
        for column, polarity in draw.columns.items():
            text = mask_markup(rows(data / draw.file)[row][column] or "")
            spans = [(x[0][0], x[-1][1]) for x in split_passages(text, PASSAGE_CHARACTERS)]
            for start, end in sorted(rng.sample(spans, min(len(spans), _PASSAGES_PER_REVIEW))):
                if end - start <= _LONGEST and text[start:end].lower() not in seen:
                    seen.add(text[start:end].lower())
                    place = {"file": draw.file, "column": column, "row": row}
                    place |= {"start": start, "end": end, "column_polarity": polarity}
                    yield place | {"text": text[start:end]}


def _line(text: str, polarity: int) -> str:
    mark = next((mark for mark, own in COLUMNS.items() if own == polarity), "")
    return mark + " ".join(text.split())


def main() -> None:
    """Write NAME.txt for the labeller, and NAME.json with each passage's place."""
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    for name, draw in SHEETS.items():
        drawn = list(islice(_passages(options.data, name), draw.passages))
        task = "Statements and opinions" if draw.opinions else "Statements only"
        lines = [f"{n} {_line(x['text'], x['column_polarity'])}" for n, x in enumerate(drawn, 1)]
        (options.folder / f"{name}.txt").write_text("\n".join([task, *lines, ""]), "utf-8")
        places = {"opinions": draw.opinions, "passages": drawn}
        (options.folder / f"{name}.json").write_text(json.dumps(places), "utf-8")
        print(name, len(drawn))
    for name, draw in KEYS.items():
        table = rows(options.data / draw.file)
        lines = [
            f"{row} " + " ".join(_line(table[row][x], own) for x, own in draw.columns.items())
            for row in key_rows(options.data, name)
        ]
        (options.folder / f"key-{name}.txt").write_text("\n".join([*lines, ""]), "utf-8")


if __name__ == "__main__":
    main()
