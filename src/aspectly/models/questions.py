"""What a trained classifier reads: a window of text, and the aspect that it is asked about.

Training and prediction share this.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

from tokenizers import Tokenizer

from aspectly.models.tokens import TokenSpan
from aspectly.models.windows import Window, cut_windows, locate
from aspectly.opinion import Span
from aspectly.text.markup import mask_markup

# The AAC-HABSA paper's 128 tokens, less the two special ones.
_PASSAGE_TOKENS = 126
_MOST_ASPECT_TOKENS = 16


class Mark(IntEnum):
    """What each token is. Attention rests only on the first two kinds."""

    TEXT = 0
    MENTION = 1
    APPENDED = 2
    SPECIAL = 3


@dataclass(frozen=True, slots=True)
class Question:
    """The network's inputs."""

    ids: list[int]
    marks: list[int]
    aspect: list[int]

    def without(self, positions: set[int]) -> "Question":
        """The question with some tokens removed."""
        kept = [i for i in range(len(self.ids)) if i not in positions]
        return replace(self, ids=[self.ids[i] for i in kept], marks=[self.marks[i] for i in kept])


@dataclass(frozen=True, slots=True)
class InputConfig:
    """How a classifier reads.

    Attributes:
        context: The aspect's sentence, a passage of 128 tokens, or the aspect's rule-made phrases.
        appends_aspect: Whether the aspect's words also follow the text, as a second segment.
    """

    context: Literal["sentence", "passage", "phrases"]
    appends_aspect: bool

    def windows(self, text: str, tokenizer: Tokenizer) -> list[Window]:
        """The pieces of a text that the classifier takes one at a time."""
        if self.context == "sentence":
            return cut_windows(text, tokenizer)
        return cut_windows(text, tokenizer, None, _PASSAGE_TOKENS)

    @staticmethod
    def places(
        windows: Sequence[Window], span: Span | None
    ) -> list[tuple[Window, TokenSpan | None]]:
        """Where to ask about an aspect: at its mention, or else in every window."""
        if span is None:
            return [(window, None) for window in windows if window.own]
        index, tokens = locate(span, windows)
        return [(windows[index], tokens)]

    def question(
        self, window: Window, term: str, mention: TokenSpan | None, tokenizer: Tokenizer
    ) -> Question:
        """Ask about a term, which stands at `mention` if the window has it."""
        ids, closing = window.ids, window.ids[-1]
        words = tokenizer.encode(f" {mask_markup(term).strip()}", add_special_tokens=False)
        aspect = words.ids[:_MOST_ASPECT_TOKENS] or [closing]
        marks: list[int] = [Mark.SPECIAL, *[Mark.TEXT] * (len(ids) - 2), Mark.SPECIAL]
        if mention:
            marks[mention[0] : mention[1] + 1] = [Mark.MENTION] * (mention[1] - mention[0] + 1)
        if self.appends_aspect:
            ids, marks = [*ids, *aspect, closing], [*marks, *[Mark.APPENDED] * (len(aspect) + 1)]
        return Question(ids, marks, aspect)
