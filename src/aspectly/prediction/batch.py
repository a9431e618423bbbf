"""Analyse a batch of texts, so that one text that cannot be analysed costs only itself."""

from collections.abc import Sequence
from typing import NamedTuple

from aspectly.analyzer import Analyzer
from aspectly.errors import ModelError
from aspectly.opinion import Opinion
from aspectly.reading.values import restates_stars
from aspectly.review import Field
from aspectly.text.language import is_english
from aspectly.vectors.words import word_vectors

_TOO_MANY_FOR_CHANCE = 5


class Prediction(NamedTuple):
    """A text's opinions. `status` is `ok`, `failed`, `not_english` or `only_stars`."""

    status: str
    opinions: Sequence[Opinion] = ()


def in_english(text: str) -> bool:
    """Whether the models can read a text."""
    return is_english(text, word_vectors().knows)


def reason_to_skip(text: str) -> str | None:
    """The status of a text that is not given to the model, or `None` for one that is."""
    if restates_stars(text):
        return "only_stars"
    return None if in_english(text) else "not_english"


def _opinions(
    analyzer: Analyzer, fields: Sequence[Field], aspects: list[str] | None
) -> list[list[Opinion]]:
    found = {
        polarity: analyzer.pipe(
            [field.text for field in fields if field.column_polarity == polarity],
            aspects,
            column_polarity=polarity,
        )
        for polarity in {field.column_polarity for field in fields}
    }
    results = {polarity: iter(list(each)) for polarity, each in found.items()}
    return [[x for x in next(results[field.column_polarity]) if x.mentioned] for field in fields]


def _predictions(
    analyzer: Analyzer, fields: Sequence[Field], aspects: list[str] | None
) -> list[Prediction]:
    try:
        return [Prediction("ok", found) for found in _opinions(analyzer, fields, aspects)]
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
    reasons = [reason_to_skip(field.text) for field in fields]
    readable = [field for field, reason in zip(fields, reasons, strict=True) if not reason]
    predictions = iter(_predictions(analyzer, readable, aspects))
    return [Prediction(reason) if reason else next(predictions) for reason in reasons]
