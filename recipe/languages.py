"""The passages in other languages than English: native, written and translated."""

import ast
import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from aspectly.disk.files import opened
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.opinion import POLARITIES
from aspectly.text.terms import find_term
from recipe.labelled import FOLDER, labelled, records
from recipe.labelling.sheets import SHEETS, is_test_row, keyed_rows
from recipe.sources import rows
from recipe.statements import written_statements

OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
LANGUAGES = tuple(sorted(("en", *OTHER_LANGUAGES)))
TRANSLATED_INTO = ("de", "es", "fr", "nl", "pt")
# No stage trains on this domain of M-ABSA, in any language.
LEFT_OUT_DOMAIN = "coursera"
# In a hundred reviews. There is little real Dutch, and measuring needs it most.
_TESTED, _TESTED_IN_DUTCH, _FOR_DEV = 14, 60, 6
_ARTICLE = re.compile(r"(?:the|an?|el|la|los|las|una?|unos|unas|su|sus|este|esta) ", re.IGNORECASE)


def sheets_in(language: str) -> list[str]:
    """The names of its files of labels."""
    return sorted(path.stem for path in FOLDER.glob(f"languages/{language}-*.jsonl"))


def split_of(language: str, file: str, row: int) -> str:
    """Whether a review is for `train`, `dev` or `test`. One of a key is for none."""
    if row in keyed_rows(file):
        return "key"
    place = crc32(f"{file} {row}".encode()) % 100
    tested = _TESTED_IN_DUTCH if language == "nl" else _TESTED
    return "test" if place < tested else "dev" if place < tested + _FOR_DEV else "train"


def native(data: Path, language: str, split: str) -> Iterator[Example]:
    """Real passages, with model labels."""
    for name in (f"languages/{name}" for name in sheets_in(language)):
        for record, example in zip(records(name), labelled(data, name), strict=True):
            if split_of(language, record["file"], record["row"]) == split:
                yield example


def written_in(language: str) -> list[Example]:
    """Model-written passages, in domains that the real ones lack."""
    return written_statements(f"languages/{language}")


def unlabelled_reviews(data: Path, name: str) -> Iterator[Example]:
    """The reviews of a sheet's file, less those that are kept for measuring."""
    draw = SHEETS[name]
    on_sheet = {one["row"] for one in records(f"languages/{name}")}
    for at, row in enumerate(rows(data / draw.file)):
        is_free = at not in on_sheet and at not in keyed_rows(draw.file)
        if is_free and not is_test_row(draw, at):
            yield from (Example(row[x] or "", (), Coverage.EXPRESSIONS) for x in draw.columns)


def portuguese_hotels(data: Path) -> Iterator[Example]:
    """ABSAPT's reviews, without their labels, which are not exhaustive."""
    with opened(data / "other-languages/absapt/train2024.csv.gz", "utf-8") as file:
        texts = dict.fromkeys(row["texto"] for row in csv.DictReader(file, delimiter=";"))
    return (Example(text, (), Coverage.EXPRESSIONS) for text in texts)


def _translated(line: str, tokenised: bool) -> Example | None:
    text, _, triples = line.partition("####")
    try:
        named = {(x, polarity) for x, _, polarity in ast.literal_eval(triples) if x != "NULL"}
    except (SyntaxError, ValueError):
        return None
    labels = tuple(
        Label(find_term(text, aspect), None, polarity if polarity in POLARITIES else None)
        for aspect, polarity in sorted(named)
    )
    is_aligned = all(label.aspect for label in labels)
    return Example(text, labels, Coverage.MENTIONS, tokenised) if is_aligned else None


def m_absa(data: Path, domain: str, language: str, split: str) -> list[Example | None]:
    """Line by line, with `None` for one that is broken or does not hold its aspects."""
    folder = (
        f"m-absa/{domain}" if language == "en" else f"other-languages/m-absa/{domain}/{language}"
    )
    lines = (data / folder / f"{split}.txt").read_text("utf-8").splitlines()
    return [_translated(line, language == "en") for line in lines]


def opener(data: Path, language: str, split: str) -> Iterator[Example]:
    """OpeNER's targets, less their articles. Its expressions are longer than ours, so they go."""
    with opened(data / f"other-languages/opener/{language}-{split}.json.gz", "utf-8") as file:
        sentences = json.load(file)
    for sentence in sentences:
        labels: dict[Label, None] = {}
        for opinion in sentence["opinions"]:
            for place in opinion["Target"][1]:
                start, end = map(int, place.split(":"))
                article = _ARTICLE.match(sentence["text"], start, end)
                aspect = article.end() if article else start, end
                labels[Label(aspect, None, opinion["Polarity"].lower())] = None
        yield Example(sentence["text"], tuple(labels), Coverage.MENTIONS, tokenised=True)
