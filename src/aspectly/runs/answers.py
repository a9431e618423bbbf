"""In a column of likes or dislikes, a bare answer such as "The price" is an opinion too."""

import re
from collections.abc import Iterator

from aspectly.review import Field, Finding
from aspectly.text.markup import mask_markup

_NO_ANSWER = re.compile(
    r"\W*(?:n\W?a|nil|no|nope|none|nothing|not? (?:really|much|applicable|sure|any\w*|comments?|"
    r"complaints?|dislikes?|cons|issues?|problems?|idea|negative|positive)|"
    r"(?:i )?(?:can'?t|cannot) think of \w+|"
    r"(?:i )?don'?t know|idk|all good|there is nothing)"
    r"(?:\W+(?:much|really|yet|so far|at all|for now|as of now|in particular|as such|comes to mind|"
    r"to \w+|at (?:the|this) \w+|(?:that )?i (?:dislike|can think of)|about it))*\W*",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:no|not|none|nothing|never|cannot)\b|n't\b", re.IGNORECASE)
_ITEM = re.compile(
    r"(?:^|, |;|\n|\s&\s|\sand\s)[^\w$]*(?:and )?(?:(?:the|its|their|an?) )?", re.IGNORECASE
)
_LONGEST_ITEM, _LONGEST_ANSWER = 4, 15
_CONFIDENCE = 0.5


def _bare(field: Field, masked: str) -> Iterator[Finding]:
    """Each item of a short list as an aspect; or one longer phrase as the expression."""
    cuts, items = list(_ITEM.finditer(masked)), []
    for cut, end in zip(cuts, [*(x.start() for x in cuts[1:]), len(masked)], strict=True):
        item = masked[cut.end() : end].rstrip(" \t\r\n.,!?")
        if any(map(str.isalpha, item)):
            items.append((cut.end(), cut.end() + len(item)))
    is_list = all(len(masked[slice(*item)].split()) <= _LONGEST_ITEM for item in items)
    if not is_list and (_DENIAL.search(masked) or len(masked.split()) > _LONGEST_ANSWER):
        return
    for start, end in items if is_list else [(items[0][0], items[-1][1])]:
        span, none = (field.text[start:end], start, end), (None, None, None)
        spans = (span[0], *span, *none) if is_list else (None, *none, *span)
        sentiment = (field.leaning, _CONFIDENCE, field.text.strip())
        yield Finding._make((field.name, *spans, *sentiment, None, None))


def with_leaning(field: Field, found: list[Finding], is_asked: bool) -> list[Finding]:
    """A text's findings, given its column. Where aspects were asked for, none is added."""
    if not field.leaning:
        return found
    masked = mask_markup(field.text)
    if _NO_ANSWER.fullmatch(masked[:200]):
        return []
    if not is_asked and not any(one.expression for one in found):
        bare = list(_bare(field, masked))
        found = bare if bare and (bare[0].term or not found) else found
    return [
        one
        if one.strength and (one.expression or not one.aspect)
        else one._replace(strength=field.leaning)
        for one in found
    ]
