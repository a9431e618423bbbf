"""In a column of likes or dislikes, a bare answer such as "The price" is an opinion too."""

import re
from collections.abc import Iterator

from aspectly.review import Field, Finding
from aspectly.text.markup import mask_markup

_CLAUSE = re.compile(
    r"(?:\W*(?:so far|honestly|currently|at this \w+)\b)*\W*(n\.a|[^.,;:!?\n]*?)"
    r"(?=[.,;:!?\n]|-\s|\s\u2013|\s(?:but|except|other than|apart from|besides)\b|$)",
    re.IGNORECASE,
)
# "Nothing major at this time" is no answer, but "Nothing works" and "No issue tracker" are.
_PADDING = (
    r"a|a lot|about|any|anything|applicable|as such|at all|at|can|comments?|current|else|for now|"
    r"have|honestly|i|idea|in|it|major|much|now|of|particular(?:ly)?|really|right|significant|"
    r"so far|specific|strong|sure|that|(?:the|this) (?:moment|point|stage|time)|think of|yet|as of|"
    r"to (?:add|date|mention|note|report|say|speak of)(?: here)?|(?:\w+ to|top of) mind"
)
_FAULTS = (
    r"dislike[sd]?|(?:don't|do not) like|complain(?:ts?)?|negatives?|positives?|cons|downsides?|"
    r"drawbacks?|disadvantages?|issues?|problems?|bad to say|improve|think of"
)
_NO_ANSWER = re.compile(
    rf"(?:n\W?a|nil|idk|all good|so good|(?:i )?don'?t know|(?:there(?: is|'s) |i have )?"
    rf"(?:no|not|nope|none|nothing))(?:\W+(?:{_PADDING}))*\W*"
    rf"|(?:.*\bnothing|(?:i have |there (?:is|are) )?not?|(?:i|we) (?:\w+n'?t|cannot|\w+ not))"
    rf"(?: (?:{_PADDING}|had|found|find|real|say|something|would|look|to))* (?:{_FAULTS})"
    rf"(?: (?:{_PADDING}|or|with|to|when|here|overall|from|for)\b.*|\W*)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:no|not|none|nothing|never|cannot)\b|n't\b", re.IGNORECASE)
_ITEM = re.compile(
    r"(?:^|, |;|\n|\s&\s|\sand\s)[^\w$]*(?:and )?(?:(?:the|its|their|an?) )?", re.IGNORECASE
)
_LONGEST_ITEM, _LONGEST_ANSWER = 4, 15
_LONGEST_OPENING = 200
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


def _end_of_refusal(masked: str) -> int:
    """Where an opening such as "Nothing to dislike" ends, or 0 if there is none."""
    clause = _CLAUSE.match(masked[:_LONGEST_OPENING])
    return clause.end() if clause and _NO_ANSWER.fullmatch(clause[1]) else 0


def _end(finding: Finding) -> int:
    return finding.expression_end or finding.aspect_end or 0


def with_leaning(field: Field, found: list[Finding], is_asked: bool) -> list[Finding]:
    """A text's findings, given its column. Where aspects were asked for, none is added."""
    if not field.leaning:
        return found
    masked = mask_markup(field.text)
    if end := _end_of_refusal(masked):
        # What follows is as often praise as blame, so it keeps its own polarity.
        has_more = any(map(str.isalpha, masked[end:]))
        return [one for one in found if has_more and _end(one) not in range(1, end + 1)]
    if not is_asked and not any(one.expression for one in found):
        bare = list(_bare(field, masked))
        found = bare if bare and (bare[0].term or not found) else found
    # Alone, "The price" gets a polarity by chance. A whole sentence keeps its own.
    is_bare = len(masked.split()) <= _LONGEST_ITEM
    return [
        one._replace(strength=field.leaning)
        if not one.strength or (is_bare and not one.expression)
        else one
        for one in found
    ]
