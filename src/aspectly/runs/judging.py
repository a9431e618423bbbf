"""From texts to results that can be stored or sent, and from those back to findings."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import compress

from aspectly.analyzer import Analyzer
from aspectly.errors import ModelError
from aspectly.opinion import Opinion, Span
from aspectly.review import Field, Finding
from aspectly.text.language import is_english
from aspectly.topics.words import word_vectors

_NO_ANSWER = re.compile(
    r"\W*(?:n\W?a|nil|no|nope|none|nothing|not? (?:really|much|applicable|sure|any\w*|comments?|"
    r"complaints?|dislikes?|cons|issues?|problems?|idea)|(?:i )?(?:can'?t|cannot) think of \w+|"
    r"(?:i )?don'?t know|idk|all good|there is nothing)"
    r"(?:\W+(?:much|really|yet|so far|at all|for now|as of now|in particular|as such|comes to mind|"
    r"to \w+|at (?:the|this) \w+|(?:that )?i (?:dislike|can think of)|about it))*\W*",
    re.IGNORECASE,
)
_LISTED = re.compile(r"(?:^|[,;&\n]|\band\b)\W*(?:(?:the|its|their|an?) )?", re.IGNORECASE)
_LONGEST_BARE_ANSWER = 4
_BARE_CONFIDENCE = 0.5


def in_english(text: str) -> bool:
    """Whether the models can read a text."""
    return is_english(text, word_vectors().knows)


def _offsets(span: Span | None) -> tuple[int | None, int | None]:
    return span.offsets if span else (None, None)


def _packed(opinions: Sequence[Opinion]) -> str:
    return json.dumps(
        [
            (
                *(one.term, *_offsets(one.aspect), *_offsets(one.expression)),
                *(one.strength, one.confidence, *one.sentence.offsets, one.rule, one.phrase),
            )
            for one in opinions
            if one.mentioned
        ]
    )


def _analysed(analyzer: Analyzer, texts: Sequence[str], aspects: list[str] | None) -> list[str]:
    try:
        return list(map(_packed, analyzer.pipe(texts, aspects)))
    except (ModelError, OSError):
        raise
    except Exception:
        # One text must not end an hour's run. Find it, and give it a status.
        if len(texts) == 1:
            return ["failed"]
        return [result for text in texts for result in _analysed(analyzer, [text], aspects)]


def judge(analyzer: Analyzer, texts: Sequence[str], aspects: list[str] | None) -> list[str]:
    """For each text, its opinions as a JSON list, or else the status that says why it has none."""
    english = list(map(in_english, texts))
    results = iter(_analysed(analyzer, list(compress(texts, english)), aspects))
    return [next(results) if ok else "not_english" for ok in english]


def _unpacked(field: Field, result: str) -> Iterator[Finding]:
    name, text, _ = field
    for term, a, b, c, d, strength, confidence, start, end, rule, phrase in json.loads(result):
        aspect, expression = b and text[a:b], d and text[c:d]
        sentiment = strength, confidence, text[start:end]
        yield Finding(name, term, aspect, a, b, expression, c, d, *sentiment, rule, phrase)


def _bare_answers(field: Field) -> Iterator[Finding]:
    """Each short item of "The price, the parking and support" as an aspect."""
    cuts = list(_LISTED.finditer(field.text))
    for cut, end in zip(cuts, [*(c.start() for c in cuts[1:]), len(field.text)], strict=True):
        item = field.text[cut.end() : end].rstrip(" \t\r.!?")
        if len(item.split()) > _LONGEST_BARE_ANSWER:
            return
        if any(map(str.isalpha, item)):
            place = (cut.end(), cut.end() + len(item))
            sentiment = (field.leaning, _BARE_CONFIDENCE, field.text.strip())
            yield Finding._make(
                (field.name, item, item, *place, *[None] * 3, *sentiment, None, None)
            )


def findings(field: Field, result: str) -> list[Finding]:
    """A text's findings. In a column of likes or dislikes, a bare answer takes its leaning."""
    found = list(_unpacked(field, result))
    if not field.leaning:
        return found
    if _NO_ANSWER.fullmatch(field.text.replace("\u2019", "'")):
        return []
    if not any(one.expression for one in found):
        found = list(_bare_answers(field)) or found
    return [
        one if one.expression and one.strength else one._replace(strength=field.leaning)
        for one in found
    ]
