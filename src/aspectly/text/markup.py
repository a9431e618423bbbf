"""Hide what is not prose, without moving any character, so that offsets stay true."""

import html
import re

# The word joiner: it has no width, and tokenizers drop it.
FILLER = "\u2060"
_LINE_TAGS = "br|p|div|li|ul|ol|tr|td|table|blockquote|hr|h[1-6]"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|sup|sub|small|code|mark|html|body"
# Only known tag names count: "<3" and "cost <five but >two" are prose.
_ATTRIBUTES = r"(?:\s[^<>=]{0,50}=[^<>]{0,500})?\s?/?"
_NOT_PROSE = re.compile(
    rf"(?P<line></?(?:{_LINE_TAGS}){_ATTRIBUTES}>)"
    rf"|</?(?:{_INLINE_TAGS}){_ATTRIBUTES}>"
    r"|(?P<entity>&(?:[a-z]{2,8}|#\d{1,6}|#x[0-9a-f]{1,5});)"
    r"|\x1b\[[\d;]*m"
    r"|(?:https?://|www\.)[^\s<>]*[^\s<>.,!?)]",
    re.IGNORECASE,
)
# An emoji that touches a word would turn the whole word into an unknown token.
_SYMBOLS = re.compile(
    "[*\x00-\x08\x0e-\x1f\u200b\u2122\u00a9\u00ae\u2190-\u2bff\ud800-\udfff\ufe0f\ufffd"
    "\U0001f000-\U0001faff]"
)
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u00b4`\u201c\u201d", "''''\"\"")


def _cover(match: re.Match[str]) -> str:
    if match.lastgroup == "line":
        return "\n" * len(match[0])
    kept = html.unescape(match[0]) if match.lastgroup == "entity" else ""
    inside_word = kept.strip() and match.string[match.end() : match.end() + 1].isalnum()
    return kept.ljust(len(match[0]), FILLER if inside_word else " ")


def mask_markup(text: str) -> str:
    """Return a text of the same length with tags, links and emoji blanked and entities decoded."""
    return _SYMBOLS.sub(" ", _NOT_PROSE.sub(_cover, text)).translate(_PLAIN_QUOTES)
