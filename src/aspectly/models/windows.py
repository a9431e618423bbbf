"""Cut a text into the windows that the encoder reads: runs of sentences, or parts of one."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tokenizers import Encoding, Tokenizer

from aspectly.errors import no_word_in
from aspectly.models.tokens import WINDOW, TokenSpan, tokens_under
from aspectly.opinion import Offsets, Span
from aspectly.text.markup import mask_markup, whole_end
from aspectly.text.sentences import split_passages

# Tokens of context on each side of the part of a long sentence that a window answers for.
_MARGIN = 20


@dataclass(frozen=True, slots=True)
class Window:
    """Token ids from [CLS] to [SEP], and where they stand in the original text."""

    text: str
    passage: Span
    sentences: Sequence[Offsets]
    ids: list[int]
    offsets: list[Offsets]  # counted from `origin`
    origin: int
    own: range  # windows overlap: an opinion belongs to the one that owns its first token

    def span(self, tokens: TokenSpan) -> Span:
        """The original characters under a span of tokens."""
        start = self.origin + self.offsets[tokens[0]][0]
        end = self.origin + self.offsets[tokens[1]][1]
        return Span.of(self.text, start, whole_end(self.text, end))

    def owns(self, start: int) -> bool:
        """Whether it is this window that answers for what starts at this character."""
        first, last = self.offsets[self.own.start][0], self.offsets[self.own.stop - 1][1]
        return first <= start - self.origin < last

    def sentence_around(self, start: int, end: int) -> Span:
        """The window's part of the sentences that hold these characters."""
        held = [one for one in self.sentences if one[0] < end and start < one[1]]
        first, last = (held[0][0], held[-1][1]) if held else (start, end)
        first, last = max(first, self.passage.start), min(last, self.passage.end)
        return Span.of(self.text, min(start, first), max(end, last))

    def tokens(self, span: Offsets) -> TokenSpan | None:
        """The window's tokens under a span of the original text."""
        return tokens_under((span[0] - self.origin, span[1] - self.origin), self.offsets)


def locate(span: Span, windows: Sequence[Window]) -> tuple[int, TokenSpan]:
    """The index of the window that owns a span, and the span's tokens there."""
    first = bisect_right(windows, span.start, key=lambda window: window.passage.end)
    for index in range(first, len(windows)):
        window = windows[index]
        if window.passage.start >= span.end:
            break
        tokens = window.tokens(span.offsets)
        if tokens and tokens[0] in window.own:
            return index, tokens
    raise no_word_in(span)


def cut_windows(
    text: str, tokenizer: Tokenizer, characters: int | None = 0, size: int = WINDOW
) -> list[Window]:
    """Windows of at most `size` tokens, that between them own every token of the text, once.

    Sentences share a window up to `characters`. With `None`, the windows ignore sentences.
    """
    masked = mask_markup(text)
    windows: list[Window] = []
    passages = split_passages(masked, characters or 0)
    if characters is None and passages:
        passages = [[(passages[0][0][0], passages[-1][-1][1])]]
    for sentences in passages:
        start, end = sentences[0][0], sentences[-1][1]
        encoding = tokenizer.encode(masked[start:end])
        if len(encoding) > size + 2:
            windows.extend(_overlapping(text, sentences, encoding, size))
        else:
            passage, own = Span.of(text, start, end), range(1, len(encoding) - 1)
            ids, offsets = encoding.ids, encoding.offsets
            windows.append(Window(text, passage, sentences, ids, offsets, start, own))
    return windows


def _overlapping(
    text: str, sentences: Sequence[Offsets], encoding: Encoding, size: int
) -> Iterator[Window]:
    origin = sentences[0][0]
    ids, offsets, words = encoding.ids, encoding.offsets, encoding.word_ids
    end, step = len(ids) - 1, size - 2 * _MARGIN
    for own_start in range(1, end, step):
        own_end = min(own_start + step, end)
        first, stop = max(1, own_start - _MARGIN), min(end, own_end + _MARGIN)
        while first < own_start and words[first] == words[first - 1]:
            first += 1
        while stop > own_end and words[stop] == words[stop - 1]:
            stop -= 1
        yield Window(
            text,
            Span.of(text, origin + offsets[first][0], origin + offsets[stop - 1][1]),
            sentences,
            [ids[0], *ids[first:stop], ids[-1]],
            [offsets[0], *offsets[first:stop], offsets[-1]],
            origin,
            range(own_start - first + 1, own_end - first + 1),
        )
