"""Explain an extracted opinion by the extractor itself: leave out each word, and look again."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from html import escape
from string import punctuation
from typing import Any

from aspectly.explaining.heatmap import shade, shaded_word
from aspectly.opinion import STRENGTH_NAMES, Opinion, Span

Extract = Callable[[Iterable[str]], Iterator[list[Opinion]]]
_WORD = re.compile(r"\w+(?:['\u2019]\w+)*|[^\w\s]+")
# Each word costs a pass over the context, so both are bounded.
_MOST_WORDS, _CONTEXT = 60, 400
_TELLING = 0.1
_LEGEND = "The deeper a word's colour, the less sure the finding is without that word."


@dataclass(frozen=True, slots=True)
class Reason:
    """A word, and the share of an opinion's confidence that goes when it is left out."""

    span: Span
    loss: float


@dataclass(frozen=True, slots=True)
class Reasons:
    """An opinion, and the words of its sentence, in order."""

    opinion: Opinion
    words: list[Reason]

    def to_dict(self) -> dict[str, Any]:
        """As JSON-ready data."""
        return {**asdict(self), "opinion": self.opinion.to_dict()}

    def html(self) -> str:
        """The finding, then its sentence as a heatmap."""
        one, words, end = self.opinion, "", None
        finding = STRENGTH_NAMES[one.strength] if one.kind == "opinion" else f"a {one.kind}"
        title = f"{one.term or _said(one).text}: {finding} (confidence {one.confidence:.2f})"
        for word in self.words:
            words += "" if end in (None, word.span.start) else " "
            colour = shade(one.strength, word.loss)
            words += shaded_word(word.span.text, colour, f"{word.loss:.0%} less sure without it")
            end = word.span.end
        telling = (x for x in self.words if x.loss >= _TELLING and x.span.text.strip(punctuation))
        top = sorted(telling, key=lambda word: -word.loss)[:3]
        needed = ", ".join(f"“{word.span.text}”" for word in top)
        rests = f"It rests most on {needed}." if top else "No single word decides it."
        return (
            f"<figure><figcaption><b>{escape(title)}</b></figcaption>"
            f'<p style="font-size:1.2em;line-height:1.7">{words}</p>'
            f"<small>{escape(rests)} {_LEGEND}</small></figure>"
        )


def _said(opinion: Opinion) -> Span:
    return opinion.expression or opinion.aspect or opinion.sentence


def _confidence(opinion: Opinion, found: Sequence[Opinion], origin: int) -> float:
    """Of the same finding among those of a piece of the text that starts at `origin`."""

    def is_same(own: Span | None, other: Span | None) -> bool:
        if own is None or other is None:
            return own is other
        return own.overlaps(Span(other.text, other.start + origin, other.end + origin))

    same = (
        one.confidence
        for one in found
        if (one.polarity, one.kind == "request") == (opinion.polarity, opinion.kind == "request")
        if is_same(_said(opinion), _said(one))
        if not opinion.aspect or is_same(opinion.aspect, one.aspect)
    )
    return max(same, default=0)


def reasons(text: str, opinion: Opinion, extract: Extract) -> Reasons:
    """Why `extract` finds one of a text's opinions."""
    found = _WORD.finditer(text, *opinion.sentence.offsets)
    spans, said = [Span.of(text, *word.span()) for word in found], _said(opinion)
    nearest = sorted(spans, key=lambda word: abs(word.start + word.end - said.start - said.end))
    spans = sorted(nearest[:_MOST_WORDS], key=lambda word: word.start)
    start, end = max(0, spans[0].start - _CONTEXT), spans[-1].end + _CONTEXT
    without = (f"{text[start : x.start]}{' ' * len(x.text)}{text[x.end : end]}" for x in spans)
    whole, *others = (
        _confidence(opinion, one, start) for one in extract([text[start:end], *without])
    )
    losses = (max(0.0, 1 - one / whole) if whole else 0.0 for one in others)
    return Reasons(opinion, [Reason(x, round(y, 4)) for x, y in zip(spans, losses, strict=True)])
