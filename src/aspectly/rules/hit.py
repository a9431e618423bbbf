"""What a rule finds."""

from dataclasses import dataclass

from aspectly.rules.words import Word


@dataclass(frozen=True, slots=True)
class Hit:
    """An aspect from `first` to `last`.

    `opinion` is set by rules that pick the opinion word too, `term` by those that rename.
    """

    rule: str
    first: Word
    last: Word
    opinion: Word | None = None
    term: str | None = None
    phrase: str | None = None
