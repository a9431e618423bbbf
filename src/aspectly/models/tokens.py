"""Between characters and tokens. Training and prediction share this."""

from collections.abc import Sequence

from aspectly.opinion import Offsets

# First and last token, both included. Token 0, [CLS], stands for an unnamed aspect.
TokenSpan = tuple[int, int]
NO_SPAN: TokenSpan = (0, 0)

# The most tokens in one pass of the encoder, [CLS] and [SEP] aside.
WINDOW = 96


def tokens_under(span: Offsets, token_offsets: Sequence[Offsets]) -> TokenSpan | None:
    """The tokens that share a character with the span."""
    start, end = span
    covered = [
        i for i, (first, last) in enumerate(token_offsets) if max(first, start) < min(last, end)
    ]
    return (covered[0], covered[-1]) if covered else None
