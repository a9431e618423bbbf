"""From texts to results that can be stored or sent, and from those back to findings."""

import json
from collections.abc import Iterator, Sequence
from itertools import compress

from aspectly.analyzer import Analyzer
from aspectly.errors import ModelError
from aspectly.opinion import Opinion, Span
from aspectly.review import Field, Finding
from aspectly.text.language import is_english
from aspectly.text.words import word_vectors

_TOO_MANY_FOR_CHANCE = 5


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
    except Exception as error:
        # One text must not end an hour's run. Find it, and give it a status.
        if len(texts) == 1:
            return ["failed"]
        results = [result for text in texts for result in _analysed(analyzer, [text], aspects)]
        if results.count("failed") == len(texts) >= _TOO_MANY_FOR_CHANCE:
            raise ModelError(f"The analysis fails on every text: {error!r}") from error
        return results


def judge(analyzer: Analyzer, texts: Sequence[str], aspects: list[str] | None) -> list[str]:
    """For each text, its opinions as a JSON list, or else the status that says why it has none."""
    english = list(map(in_english, texts))
    results = iter(_analysed(analyzer, list(compress(texts, english)), aspects))
    return [next(results) if ok else "not_english" for ok in english]


def unpacked(field: Field, result: str) -> Iterator[Finding]:
    """The findings in a text's result."""
    name, text, _ = field
    for term, a, b, c, d, strength, confidence, start, end, rule, phrase in json.loads(result):
        aspect, expression = b and text[a:b], d and text[c:d]
        sentiment = strength, confidence, text[start:end]
        yield Finding(name, term, aspect, a, b, expression, c, d, *sentiment, rule, phrase)
