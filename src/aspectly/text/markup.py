"""Hide what is not prose, without moving any character, so that offsets stay true."""

import html
import re
import unicodedata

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
    r"|(?:https?://|(?<!\w)www\.(?=\w))[^\s<>]*[^\s<>.,!?)]",
    re.IGNORECASE,
)
# An emoji that touches a word would turn the whole word into an unknown token.
_SYMBOLS = re.compile(
    "[*\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069\u20e3\ufeff\ue000-\uf8ff"
    "\u2122\u00a9\u00ae\u2190-\u2bff\ud800-\udfff\ufe0f\ufffd"
    "\U0001f000-\U0001faff\U000e0000-\U000e007f]"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
# Curly quotes, and the line breaks that a tokenizer would delete, gluing two words together.
_PLAIN = str.maketrans("\u2018\u2019\u00b4`\u201c\u201d\v\f\x85", "''''\"\"\n\n\n")
# Some exports quote every text, and the model takes "Cashier" in quotes for a sneer. Marks inside
# must be apostrophes or a quotation of their own: `"Great" food, "fast"` is not one quotation.
_QUOTED = re.compile(
    r"""\s*+"++((?:[^"]++|(?<=\s)"[^"]++")++)"++\s*+"""
    r"|\s*+'((?:[^']++|\b'\b)++)'\s*+"
    r"|\s*+\u00ab([^\u00ab\u00bb]++)\u00bb\s*+"
    r'|\s*+\u201e([^\u201e"]++)"\s*+'
)
# Most texts. One match spares them the search for each kind of markup.
_ONLY_PROSE = re.compile(r"[A-Za-z0-9][A-Za-z0-9 .,;!?'()$%\n-]*+")


def _unquoted(text: str) -> str:
    if not (quoted := _QUOTED.fullmatch(text)):
        return text
    start, end = quoted.span(quoted.lastindex or 0)
    return (" " * start + text[start:end]).ljust(len(text))


def _cover(match: re.Match[str]) -> str:
    if match.lastgroup == "line":
        return "\n" * len(match[0])
    kept = html.unescape(match[0]) if match.lastgroup == "entity" else ""
    inside_word = kept.strip() and match.string[match.end() : match.end() + 1].isalnum()
    return kept.ljust(len(match[0]), FILLER if inside_word else " ")


def mask_markup(text: str) -> str:
    """Return a text of the same length, with entities decoded.

    Tags, links, emoji and quotation marks around the whole are blanked.
    """
    if _ONLY_PROSE.fullmatch(text) and "www." not in text.lower():
        return text
    return _unquoted(_SYMBOLS.sub(" ", _NOT_PROSE.sub(_cover, text)).translate(_PLAIN))


def whole_end(text: str, end: int) -> int:
    """Move a word's end past the rest of an entity, or an accent, that a tokenizer left out."""
    if (entity := _ENTITY.match(text, end - 1)) and html.unescape(entity[0]) != entity[0]:
        end = entity.end()
    while end < len(text) and unicodedata.combining(text[end]):
        end += 1
    return end


def folded(words: str) -> str:
    """Words without their markup, case and spacing, for counting them together."""
    return " ".join(mask_markup(words).replace(FILLER, "").lower().split())


def encodable(text: str) -> str:
    """JSON can hold half an emoji, which UTF-8 cannot. One "?" for it keeps the offsets true."""
    return text if text.isascii() else text.encode(errors="replace").decode()
