"""An explanation as a heatmap: deeper is more attention, blue is positive, orange negative."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

from aspectly.opinion import STRENGTH_NAMES, Opinion, Span

# From Okabe and Ito's palette, which stays distinct without colour vision.
_POSITIVE, _NEGATIVE, _NEUTRAL = (86, 180, 233), (230, 159, 0), (170, 170, 170)
_NEUTRAL_BAND = 0.2
_LEGEND = "Deeper colour is more attention. Blue is positive, orange negative, grey neutral."


@dataclass(frozen=True, slots=True)
class WeightedWord:
    """A word's share of the attention, and its own sentiment from -1 to 1."""

    span: Span
    attention: float
    sentiment: float


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why an aspect got its sentiment.

    Attributes:
        opinion: The classifier's prediction.
        words: The words that it read, in order.
        score: The sum of attention times sentiment over the words, from -1 to 1.
        score_strength: The score's class, from -2 to 2, cut at ±0.2 and ±0.6.
        entropy: Of the attention over words, in nats. Low means focused.
        faithfulness: How far the prediction's probability moves without the most attended words.
    """

    opinion: Opinion
    words: list[WeightedWord]
    score: float
    score_strength: int
    entropy: float
    faithfulness: float

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON-ready data."""
        return {**asdict(self), "opinion": self.opinion.to_dict()}

    def _repr_html_(self) -> str:
        return html_fragment([self])


def shade(sentiment: float, depth: float) -> str:
    """A word's background as `#rrggbb`, white at a `depth` of 0 and full at 1."""
    hue = _POSITIVE if sentiment > 0 else _NEGATIVE
    hue = _NEUTRAL if abs(sentiment) < _NEUTRAL_BAND else hue
    return f"#{bytes(round(255 - (255 - value) * depth) for value in hue).hex()}"


def shaded_word(word: str, colour: str, title: str) -> str:
    """A word on its background, as HTML."""
    style = f"background:{colour};color:#000;padding:.15em 0"
    return f'<span style="{style}" title="{title}">{escape(word)}</span>'


def shaded(explanation: Explanation) -> Iterator[tuple[str, WeightedWord, str]]:
    """For each word: the space before it, the word, and its background as `#rrggbb`."""
    most = max((word.attention for word in explanation.words), default=1) or 1
    end = None
    for word in explanation.words:
        colour = shade(word.sentiment, word.attention / most)
        yield "" if end in (None, word.span.start) else " ", word, colour
        end = word.span.end


def headline(explanation: Explanation) -> str:
    """The prediction in words."""
    opinion = explanation.opinion
    prediction = STRENGTH_NAMES[opinion.strength] if opinion.mentioned else "not mentioned"
    return f"{opinion.term}: {prediction} (confidence {opinion.confidence:.2f})"


def measures(explanation: Explanation) -> str:
    """The most attended words and the three measures, for those who cannot see the colours."""
    top = sorted(explanation.words, key=lambda word: -word.attention)[:3]
    attended = ", ".join(f"{word.span.text} {word.attention:.0%}" for word in top)
    return (
        f"Attention: {attended}. Aspect score {explanation.score:+.2f} "
        f"({STRENGTH_NAMES[explanation.score_strength]}), entropy {explanation.entropy:.2f}, "
        f"faithfulness {explanation.faithfulness:.2f}."
    )


def _figure(explanation: Explanation) -> str:
    title = f"<figcaption><b>{escape(headline(explanation))}</b></figcaption>"
    if not explanation.opinion.mentioned:
        return f"<figure>{title}</figure>"
    words = "".join(
        space
        + shaded_word(
            x.span.text, colour, f"attention {x.attention:.0%}, sentiment {x.sentiment:+.2f}"
        )
        for space, x, colour in shaded(explanation)
    )
    return (
        f'<figure>{title}<p style="font-size:1.2em;line-height:1.7">{words}</p>'
        f"<small>{escape(measures(explanation))}</small></figure>"
    )


def html_fragment(explanations: Iterable[Explanation]) -> str:
    """Heatmaps to put inside a page or a notebook."""
    return "".join(map(_figure, explanations)) + f"<figure><small>{_LEGEND}</small></figure>"


def html_page(explanations: Iterable[Explanation]) -> str:
    """Heatmaps as a page of their own."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>aspectly: explanation</title>'
        '<meta name="viewport" content="width=device-width">'
        f'<body style="font-family:system-ui,sans-serif">{html_fragment(explanations)}</html>'
    )


class Explanations(list[Explanation]):
    """A list of explanations that a notebook shows as heatmaps."""

    def _repr_html_(self) -> str:
        return html_fragment(self)
