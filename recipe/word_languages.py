"""Count the words of reviews in each language, for `aspectly.text.word_languages`."""

import csv
import gzip
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aspectly.text.language import ENGLISH, fasttext_scores
from aspectly.text.word_languages import FILE, STEP, hashed, words_in
from aspectly.vectors.words import word_vectors
from recipe.common import arguments, reviews

# The share of a new review's words that its language's counts lack. Little text leaves more.
_UNSEEN = {"en": 0.02, "de": 0.08, "es": 0.06, "fr": 0.05, "it": 0.12, "nl": 0.1, "pt": 0.05}
# How much of an unlisted language's text is spelled like these languages' words.
_SHARED, _FLOOR = 0.12, 1e-6
_LEAST_COUNT, _LEAST_FREQUENCY = 2, 2e-5
# The word vectors' vocabulary adds the rarer English words.
_VOCABULARY_COUNT = 3
_MOST_TEXTS, _SURE, _FEWEST_WORDS_IF_MIXED = 5000, 0.8, 6
_WRITTEN = Path(__file__).parent / "written/languages"
MIXED = "unlabelled/apps-banking.csv.gz"
TABLES = {
    "de": ["other-languages/unlabelled/de-energy-app.csv.gz"],
    "en": [
        "amazon-stars/iphone-xr-amazon-in.csv",
        "amazon-stars/amazon_alexa.tsv",
        "amazon-stars/datafiniti-amazon-devices.csv.gz",
        "unlabelled/clothing.csv.gz",
        "unlabelled/movies-imdb.tsv",
        "unlabelled/restaurants-zomato.csv.gz",
        "unlabelled/airline-flights.csv",
        "unlabelled/cars-honda.csv",
        "unlabelled/employees.csv.gz",
        "unlabelled/hotels-chicago.csv",
        "unlabelled/software-g2.csv",
    ],
    "fr": ["other-languages/unlabelled/fr-insurance.csv.gz"],
    "pt": ["other-languages/unlabelled/pt-shop.csv.gz"],
}


def is_held_out(text: str) -> bool:
    """Whether a text is among the quarter that is kept for `benchmarks.language`."""
    return zlib.crc32(" ".join(words_in(text)).encode(errors="replace")) % 4 == 0


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def _sources(data: Path) -> Iterator[tuple[str | None, list[str]]]:
    """Each set of texts, with the language that nearly all of them are in, if there is one."""
    other = data / "other-languages"
    yield None, reviews(data / MIXED)
    for language, names in TABLES.items():
        yield from ((language, reviews(data / name)[:_MOST_TEXTS]) for name in names)
    for path in sorted(other.glob("m-absa/*/*/train.txt")):
        yield path.parent.name, [line.partition("####")[0] for line in _lines(path)]
    for path in sorted(data.glob("m-absa/*/train.txt")):
        yield "en", [line.partition("####")[0] for line in _lines(path)]
    for path in sorted(_WRITTEN.glob("*.txt")):
        yield path.name[:2], [line.partition(":::")[0] for line in _lines(path)]
    for language in ("en", "es", "fr"):
        lines = _lines(data / f"feedback/intents-{language}.tsv")
        yield language, [line.partition("\t")[2] for line in lines]
    with gzip.open(other / "opener/es-train.json.gz") as file:
        yield "es", [one["text"] for one in json.load(file)]
    with gzip.open(other / "absapt/train2024.csv.gz", "rt", encoding="utf-8") as table:
        yield "pt", sorted({row["texto"] for row in csv.DictReader(table, delimiter=";")})


def _counts(data: Path) -> dict[str, Counter[str]]:
    counts = defaultdict[str, Counter[str]](Counter)
    for usual, texts in _sources(data):
        for words in (words_in(text) for text in texts if not is_held_out(text)):
            scores = fasttext_scores(words[:30]) if len(words) >= _FEWEST_WORDS_IF_MIXED else {}
            language = next((code for code, score in scores.items() if score >= _SURE), usual)
            if language in _UNSEEN:
                counts[language].update(words)
    counts[ENGLISH].update(dict.fromkeys(word_vectors().vocabulary, _VOCABULARY_COUNT))
    return counts


def main() -> None:
    """Write the table into the package."""
    counts = _counts(arguments(__doc__).parse_args().data)
    totals = {language: counts[language].total() for language in _UNSEEN}
    print("Words counted:", totals)
    least = {x: min(_LEAST_COUNT, _LEAST_FREQUENCY * totals[x]) for x in _UNSEEN}
    words = sorted({word for x in _UNSEEN for word, n in counts[x].items() if n >= least[x]})
    keys, order = np.unique(hashed(words), return_index=True)
    words = [words[at] for at in order]
    frequencies = np.array(
        [[counts[x][word] / totals[x] for x in _UNSEEN] for word in [*words, ""]]
    )
    elsewhere = _SHARED * frequencies.mean(1, keepdims=True) + _FLOOR
    unseen = np.array(list(_UNSEEN.values()))
    log_odds = np.log(unseen + (1 - unseen) * frequencies / elsewhere)
    np.savez_compressed(
        FILE,
        languages=list(_UNSEEN),
        keys=keys,
        table=np.round(log_odds / STEP).astype(np.int8),
    )
    print(f"Wrote {len(words):,} words to {FILE}")


if __name__ == "__main__":
    main()
