"""Choose a table's columns when the choice is clear, and list the candidates when it is not."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from aspectly.errors import InputError
from aspectly.reading.table import Table
from aspectly.reading.values import restates_stars

_TEXT_WORDS = (
    "text|review|comment|body|content|feedback|answer|response|verbatim|message|sentence|"
    "transcript|tweet"
)
_TEXT_NAME = re.compile(rf"(?!no )(?:[a-z]+ ){{0,2}}(?:{_TEXT_WORDS})s?")
_QUALIFIERS = "customer|user|guest|passenger|verified|full|free|open|original|raw"
_USUAL_TEXT_NAME = re.compile(rf"(?:(?:{_QUALIFIERS}|{_TEXT_WORDS})s? )*(?:{_TEXT_WORDS})s?")
# A "response" may be a survey's answer, or the seller's reply.
_DOUBTFUL_NAME = re.compile(r"(?:response|answer|message)s?")
_REPLY_NAME = re.compile(r"\b(?:owner|seller|company|developer|manager|management|brand|reply)\b")
_ID_NAME = re.compile(r"(?:(?:review|response|respondent|comment|feedback|ticket|row)s? ?)?u?u?id")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_a-zA-Z]+")
_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}")
_LETTER = re.compile(r"[^\W\d_]")
_TITLE_NAME = re.compile(r"(reviews? |comment )?(?:title|headline|summary)")
_FEWEST_PROSE_WORDS = 3


def plain_name(name: str) -> str:
    """A column's name as lower-case words: `reviewText` and `REVIEW_TEXT` give "review text"."""
    return " ".join(_NAME_WORD.findall(name)).lower()


def name_key(name: str) -> str:
    """What names share that differ only in case and outer spaces."""
    return name.strip().casefold()


def is_text_name(name: str) -> bool:
    """Whether a cell reads as the name of a column of reviews."""
    is_sentence = name.rstrip().endswith((".", "!"))
    return len(name) < 40 and not is_sentence and bool(_TEXT_NAME.fullmatch(plain_name(name)))


def is_usual_text_name(name: str) -> bool:
    """Stricter: "review_text" passes, and "Great content", which may be a review, does not."""
    return is_text_name(name) and bool(_USUAL_TEXT_NAME.fullmatch(plain_name(name)))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)


def find_column(table: Table, name: str) -> int:
    """The position of a column that the user named."""
    found = [i for i, column in enumerate(table.columns) if column == name] or [
        i for i, column in enumerate(table.columns) if name_key(column) == name_key(name)
    ]
    if len(found) > 1:
        raise InputError(f"{table.path} has {len(found)} columns named {name!r}. Rename one.")
    if not found:
        close = get_close_matches(name, table.columns, n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise InputError(
            f"{table.path} has no column {name!r}.{hint} It has {_listed(table.columns)}."
        )
    return found[0]


def guess_id_column(table: Table) -> int | None:
    """The column that identifies a review, if just one is named so."""
    found = [i for i, name in enumerate(table.columns) if _ID_NAME.fullmatch(plain_name(name))]
    return found[0] if len(found) == 1 else None


def _is_prose(values: Sequence[str]) -> bool:
    """Several words a cell, and mostly different cells: not a product's name or a date."""
    words = sum(len(_PROSE_WORD.findall(value[:300])) for value in values)
    return words >= _FEWEST_PROSE_WORDS * len(values) > 0 and 2 * len(set(values)) > len(values)


def _may_be_text(values: Sequence[str]) -> bool:
    return 2 * sum(bool(_LETTER.search(value)) for value in values) >= len(values)


def is_title_column(name: str, values: Sequence[str]) -> bool:
    """Whether a column holds the reviewers' own titles, and not a product's or a page's."""
    named = _TITLE_NAME.fullmatch(plain_name(name))
    if not named or not values or named[1]:
        return bool(named and values)
    own = [value for value in values if not restates_stars(value)]
    return 5 * len(set(own)) >= 3 * len(own)


def guess_text_column(table: Table, values: Sequence[Sequence[str]]) -> tuple[int, list[int]]:
    """The column that holds the reviews, and other columns of prose, from a sample of each."""
    prose = [i for i, cells in enumerate(values) if _is_prose(cells)]
    for name, cells in zip(table.columns, values, strict=True):
        if is_usual_text_name(name) and cells and all(x[:3] in ('[{"', "[]") for x in cells):
            raise InputError(f"{table.path}: {name!r} holds lists. Save one review in each record.")
    named = [
        i
        for i, name in enumerate(table.columns)
        if is_text_name(name) and _may_be_text(values[i])
        if not _REPLY_NAME.search(plain_name(name))
    ]
    candidates = [i for i in named if i in prose] or sorted({*named, *prose})
    if (
        len(table.columns) == 1
        and table.may_lack_header
        and not is_usual_text_name(table.columns[0])
    ):
        raise InputError(
            f"{table.path} has one column, and its first row is {_listed(table.columns)}. If that "
            "is the header, pass it to --text. If it is a review, add a first row that says text."
        )
    if len(table.columns) == 1:
        return 0, []
    if len(candidates) > 1 and len(named) == 1 and _looks_like_speech(values[named[0]]):
        candidates = named
    if len(candidates) == 1 and (rivals := [i for i in prose if i != candidates[0]]):
        is_sparse = any(len(values[i]) > 2 * len(values[candidates[0]]) for i in rivals)
        if is_sparse or _DOUBTFUL_NAME.fullmatch(plain_name(table.columns[candidates[0]])):
            candidates = sorted([*candidates, *rivals])
    if len(candidates) != 1:
        names = [table.columns[i] for i in candidates] or table.columns
        raise InputError(
            f"Cannot tell which column of {table.path} holds the text. "
            f"Choose with --text (repeat it for several), --likes or --dislikes: {_listed(names)}."
        )
    return candidates[0], [i for i in prose if i != candidates[0]]


def _looks_like_speech(values: Sequence[str]) -> bool:
    """Tells short or repeated reviews from a column of codes such as yes and no."""
    return any(len(value.split()) >= _FEWEST_PROSE_WORDS for value in values)
