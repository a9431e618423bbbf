"""Analyse a batch of texts, so that one text that cannot be analysed costs only itself."""

from collections.abc import Sequence
from typing import NamedTuple

from aspectly.analyzer import Analyzer
from aspectly.errors import ModelError
from aspectly.opinion import Opinion, Opinions
from aspectly.reading.values import restates_stars
from aspectly.review import Field
from aspectly.text.language import detect_language

_TOO_MANY_FOR_CHANCE = 5


class Prediction(NamedTuple):
    """A text's opinions. `status` is `ok`, `failed`, `not_english` or `only_stars`."""

    status: str
    language: str | None = None
    opinions: Sequence[Opinion] = ()


def _opinions(
    analyzer: Analyzer, fields: Sequence[Field], aspects: list[str] | None
) -> list[Opinions]:
    found = {
        polarity: analyzer.pipe(
            [field.text for field in fields if field.column_polarity == polarity],
            aspects,
            column_polarity=polarity,
        )
        for polarity in {field.column_polarity for field in fields}
    }
    results = {polarity: iter(list(each)) for polarity, each in found.items()}
    return [next(results[field.column_polarity]) for field in fields]


def _predictions(
    analyzer: Analyzer, fields: Sequence[Field], aspects: list[str] | None
) -> list[Prediction]:
    try:
        return [
            Prediction(found.status, found.language, [one for one in found if one.mentioned])
            for found in _opinions(analyzer, fields, aspects)
        ]
    except (ModelError, OSError):
        raise
    except Exception as error:
        # One text must not end an hour's run. Find it, and give it a status.
        if len(fields) == 1:
            return [Prediction("failed")]
        each = [_predictions(analyzer, [field], aspects)[0] for field in fields]
        if len(each) >= _TOO_MANY_FOR_CHANCE and all(one.status == "failed" for one in each):
            raise ModelError(f"The analysis fails on every text: {error!r}") from error
        return each


def analyze_batch(
    analyzer: Analyzer, fields: Sequence[Field], aspects: list[str] | None = None
) -> list[Prediction]:
    """Predict each text's opinions.

    Args:
        analyzer: What finds them.
        fields: The texts, each with its column's polarity.
        aspects: Judge these, and extract nothing.

    Returns:
        A prediction for each text, in order.

    Raises:
        ModelError: A model cannot be loaded, or it fails on every text.
    """
    only_stars = [restates_stars(field.text) for field in fields]
    worded = [field for field, skipped in zip(fields, only_stars, strict=True) if not skipped]
    predictions = iter(_predictions(analyzer, worded, aspects))
    return [
        Prediction("only_stars", detect_language(field.text)) if skipped else next(predictions)
        for field, skipped in zip(fields, only_stars, strict=True)
    ]
