"""In a column of likes or dislikes, a bare answer such as "The price" is an opinion too."""

import re
from collections.abc import Iterator
from dataclasses import replace

from aspectly.opinion import Offsets, Opinion, Span
from aspectly.prediction.refusals import end_of_refusal
from aspectly.review import Field
from aspectly.text.markup import mask_markup

_EXCEPTION = re.compile(
    r"\W*(?:but|except(?: for)?|other than|apart from|besides)\b", re.IGNORECASE
)
_DENIAL = re.compile(r"\b(?:no|not|none|nothing|never|cannot)\b|n't\b", re.IGNORECASE)
_ITEM = re.compile(
    r"(?:^|, |;|\n|\s&\s|\sand\s)[^\w$]*(?:and )?(?:(?:the|its|their|an?) )?", re.IGNORECASE
)
_LONGEST_ITEM, _LONGEST_ANSWER = 4, 15
_CONFIDENCE = 0.5


def _items(masked: str) -> list[Offsets]:
    cuts, items = list(_ITEM.finditer(masked)), []
    for cut, end in zip(cuts, [*(x.start() for x in cuts[1:]), len(masked)], strict=True):
        item = masked[cut.end() : end].rstrip(" \t\r\n.,!?")
        if any(map(str.isalpha, item)):
            items.append((cut.end(), cut.end() + len(item)))
    return items


def _bare(field: Field, masked: str, items: list[Offsets], is_list: bool) -> Iterator[Opinion]:
    """Each item of a short list as an aspect; or one longer phrase as the expression."""
    if not is_list and (_DENIAL.search(masked) or len(masked.split()) > _LONGEST_ANSWER):
        return
    text = field.text
    sentence = Span.of(text, len(text) - len(text.lstrip()), len(text.rstrip()))
    for start, end in items if is_list else [(items[0][0], items[-1][1])]:
        span = Span.of(text, start, end)
        yield Opinion(
            aspect=span if is_list else None,
            term=span.text if is_list else None,
            expression=None if is_list else span,
            strength=field.column_polarity,
            confidence=_CONFIDENCE,
            sentence=sentence,
        )


def with_column_polarity(field: Field, found: list[Opinion], is_asked: bool) -> list[Opinion]:
    """A text's opinions, given its column. Where aspects were asked for, none is added."""
    if not field.column_polarity:
        return found
    masked = mask_markup(field.text)
    if end := end_of_refusal(masked, field.column_polarity):
        if not any(map(str.isalpha, masked[end:])):
            return []
        found = [x for x in found if not (span := x.expression or x.aspect) or span.end > end]
        if not (exception := _EXCEPTION.match(masked, end)):
            # What follows is as often praise as blame, so it keeps its own polarity.
            return found
        masked = masked[exception.end() :].rjust(len(masked))
    items = _items(masked)
    is_list = all(len(masked[slice(*item)].split()) <= _LONGEST_ITEM for item in items)
    if not is_asked and not any(one.expression for one in found):
        bare = list(_bare(field, masked, items, is_list))
        found = bare if bare and (bare[0].term or not found) else found
    # In a list, "The price" gets a polarity by chance. A whole sentence keeps its own.
    return [
        replace(one, strength=field.column_polarity)
        if not one.strength or (is_list and not one.expression)
        else one
        for one in found
    ]
