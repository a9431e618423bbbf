"""The results: plain data that points into the original text."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

Polarity = Literal["negative", "neutral", "positive"]
Kind = Literal["opinion", "problem", "request"]
TextStatus = Literal["ok", "not_english"]
POLARITIES: tuple[Polarity, ...] = ("negative", "neutral", "positive")
STRENGTH_NAMES = {
    -2: "very negative",
    -1: "negative",
    0: "neutral",
    1: "positive",
    2: "very positive",
}
Offsets = tuple[int, int]


def polarity_of(strength: int) -> Polarity:
    """The sign of a strength, as a word."""
    return "positive" if strength > 0 else "negative" if strength < 0 else "neutral"


@dataclass(frozen=True, slots=True)
class Span:
    """A piece of a text: `original[start:end] == text`."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, original: str, start: int, end: int) -> "Span":
        """Cut the span out of its text."""
        return cls(original[start:end], start, end)

    @property
    def offsets(self) -> Offsets:
        """`(start, end)`."""
        return self.start, self.end

    def to_dict(self) -> dict[str, Any]:
        """The span as JSON-ready data."""
        return {"text": self.text, "start": self.start, "end": self.end}

    def overlaps(self, other: "Span") -> bool:
        """Whether the two share a character."""
        return self.start < other.end and other.start < self.end


class Aspect(NamedTuple):
    """What a classifier is asked about, and where it stands, if it is in the text."""

    term: str
    span: Span | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    """One judgement of one aspect.

    Attributes:
        aspect: The words that name what is judged. `None` when the text does not name it.
        term: What to call the aspect. `None` for an unnamed one.
        expression: The words that carry the judgement, if there are any to point to.
        strength: From -2 (very negative) to 2 (very positive).
        confidence: From 0 to 1.
        sentence: The sentence that holds the opinion.
        mentioned: False only when the text says nothing about a term that was asked for.
        rule: The rule that found the opinion, if a rule did.
        phrase: The short phrase that a rule made of it.
        kind: A judgement, a `problem` that is told as an event, or a `request`.
        statement: The concrete clause that it stands in. `None` for a bare verdict.
        vector: What that clause says, as 128 signed bytes, for grouping.
    """

    aspect: Span | None
    term: str | None
    expression: Span | None
    strength: int
    confidence: float
    sentence: Span
    mentioned: bool = True
    rule: str | None = None
    phrase: str | None = None
    kind: Kind = "opinion"
    statement: Span | None = None
    vector: bytes | None = field(default=None, repr=False, compare=False)

    @property
    def polarity(self) -> Polarity:
        """The sign of `strength`."""
        return polarity_of(self.strength)

    def with_sentiment_of(self, other: "Opinion") -> "Opinion":
        """This opinion with another's sentiment. A problem or a request keeps its own."""
        if self.kind != "opinion":
            return self
        return replace(self, strength=other.strength, confidence=other.confidence)

    def to_dict(self) -> dict[str, Any]:
        """The opinion as JSON-ready data, with `polarity` and without `vector`."""
        values = ((one.name, getattr(self, one.name)) for one in fields(self) if one.repr)
        plain = {name: x.to_dict() if isinstance(x, Span) else x for name, x in values}
        return plain | {"polarity": self.polarity}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Opinion":
        """The reverse of `to_dict`."""
        values: dict[str, Any] = {
            name: Span(**value) if isinstance(value, dict) else value
            for name, value in data.items()
            if name != "polarity"
        }
        return cls(**values)


class Opinions(list[Opinion]):
    """The opinions of one text, as a list that also says whether the text was read.

    Attributes:
        language: The text's ISO 639-1 code, or `und` if it is garbled or the language has none.
        reason: Why the text was not read, as a sentence. `None` if it was.
    """

    # `dataclasses.asdict` and its like rebuild a list from its items alone.
    def __init__(
        self, opinions: Iterable[Opinion] = (), language: str = "und", reason: str | None = None
    ) -> None:
        super().__init__(opinions)
        self.language, self.reason = language, reason

    @property
    def status(self) -> TextStatus:
        """`not_english` if the text is in a language that is not read. The list is then empty."""
        return "not_english" if self.reason else "ok"
