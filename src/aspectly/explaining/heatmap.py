"""Draw an explanation: deeper means more attention, blue is positive and orange negative."""

from collections.abc import Iterable, Iterator
from html import escape

from aspectly.explaining.attention import Explanation, WeightedWord
from aspectly.opinion import STRENGTH_NAMES

# From Okabe and Ito's palette, which stays distinct without colour vision.
_POSITIVE, _NEGATIVE, _NEUTRAL = (86, 180, 233), (230, 159, 0), (170, 170, 170)
_NEUTRAL_BAND = 0.2
_LEGEND = "Deeper colour is more attention. Blue is positive, orange negative, grey neutral."


def shaded(explanation: Explanation) -> Iterator[tuple[str, WeightedWord, str]]:
    """For each word: the space before it, the word, and its background as `#rrggbb`."""
    most = max((word.attention for word in explanation.words), default=1) or 1
    end = None
    for word in explanation.words:
        hue = _POSITIVE if word.sentiment > 0 else _NEGATIVE
        hue = _NEUTRAL if abs(word.sentiment) < _NEUTRAL_BAND else hue
        colour = bytes(round(255 - (255 - value) * word.attention / most) for value in hue)
        yield "" if end in (None, word.span.start) else " ", word, f"#{colour.hex()}"
        end = word.span.end


def headline(explanation: Explanation) -> str:
    """The verdict in words."""
    opinion = explanation.opinion
    verdict = STRENGTH_NAMES[opinion.strength] if opinion.mentioned else "not mentioned"
    return f"{opinion.term}: {verdict} (confidence {opinion.confidence:.2f})"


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
        f'{space}<span style="background:{colour};color:#000;padding:.15em 0" title="attention '
        f'{word.attention:.0%}, sentiment {word.sentiment:+.2f}">{escape(word.span.text)}</span>'
        for space, word, colour in shaded(explanation)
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
