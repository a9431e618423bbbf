"""Cut text into sentences, as people type them: without capitals, or without the space."""

import re

from aspectly.opinion import Offsets

_BREAK = re.compile(
    r"(?P<stop>[.!?\u2026](?:[ \u00a0\u202f]?[.!?\u2026])*+)"
    r"(?:[\"']|\u00ab(?=\s)|[ \u00a0\u202f]?\u00bb(?!\w))?(?: ?[)\]])?"
    r"|(?P<line>[\n\r\u2028\u2029]\s*+)"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|mt|vs|approx|esp|incl|e\. ?g|i\. ?e|u\. ?s)|(?<!['\w])[eiu]) ?$",
    re.IGNORECASE,
)
# Those of German, French, Spanish, Portuguese, Italian and Dutch, and German ordinals. They are
# matched around a stop, and in their own case, since "size M." and "Reno, CA." end sentences.
_OTHER_ABBREVIATION = re.compile(
    r"\b(?:(?:[zZ]\. ?[BbT]|[dD]\. ?h|[uvo]\. ?[aU]|p(?:ar)?\.? ?e[jxs]|ad es"
    r"|[iI]\.[pv]\.[vm]|m\.b\.t|t\.o\.v|d\.m\.v|[bB]ijv|bv|[dD]hr|[mM]evr"
    r"|[bB]z(?:w|gl)|ca|[eE]vtl?|[gG]gf|[ie]nkl|excl|zzgl|sog|[nN]r|Hr|Fr"
    r"|env|cf|Mme|Mlle|(?:\u00e0|de|avec|par|et|que) M|Sig|[dD]ott"
    r"|[sS]ra|[sS]rta|sr|(?:[eE]l|la|al|del|[oO]|ao|do) Sr|[dD]ra|[uU]ds?|aprox"
    r"|(?:[zZ]um|[bB]eim|[vV]om|de[mnr]) \d\d?)\."
    r"|\d\d?\.(?= ?(?:Januar|Februar|M\u00e4rz|April|Mai|Ju[nl]i|August|September|Oktober|November"
    r"|Dezember|Mal|Stock|Etage|Tag|Woche|Monat|Versuch)\b))"
)
# These end a sentence only before a capital.
_UNIT = re.compile(
    r"\b(?:etc|oz|lbs?|ft|mins?|hrs?|[ap]\. ?m|inc|ave|usw|std|ecc|enz) ?$", re.IGNORECASE
)
_OPENING = "\u00bf\u00a1"
_RUN_ON = re.compile(f"[A-Z\u00c0-\u00dd][a-z\u00df-\u00ff]|I[ ']|A |[CDJL]'[a-z]|[{_OPENING}]")
_NEXT = re.compile(r"\s*(.?)")
_CONTENT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_WORD = re.compile(r"[^\W_]")
_LOOK_BACK, _LOOK_AHEAD = 9, 12
_LINE_BREAK = re.compile(r"[\n\r\u2028\u2029]")
# About three sentences: enough for a pronoun, and short enough that attention costs little.
PASSAGE_CHARACTERS = 250


def _is_abbreviated(text: str, stop: int) -> bool:
    before = max(0, stop - _LOOK_BACK)
    around = _OTHER_ABBREVIATION.finditer(text, before, stop + _LOOK_AHEAD)
    is_english = _ABBREVIATION.search(text, before, stop) is not None
    return is_english or any(one.start() <= stop < one.end() for one in around)


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    start, end = mark.span()
    following = _NEXT.match(text, end)
    next_character = following[1] if following else ""
    if mark["line"]:
        # One line break before a small letter is a wrapped line.
        is_blank_line = mark["line"].count("\n") > 1
        return is_blank_line or not next_character.islower()
    stop, before = mark["stop"], max(0, start - _LOOK_BACK)
    if stop == "." and _is_abbreviated(text, start):
        return False
    if "!" in stop or "?" in stop:
        return next_character not in ",;"
    if not text[end : end + 1].isspace():
        return _RUN_ON.match(text, end) is not None
    if stop != "." or _UNIT.search(text, before, start):
        return next_character.isupper() or next_character in _OPENING
    return next_character not in ",;"


def split_sentences(text: str) -> list[Offsets]:
    """Offsets of each sentence, without its outer spaces. Pieces with no word are left out."""
    cuts = [0, *(mark.end() for mark in _BREAK.finditer(text) if _ends_sentence(text, mark))]
    pieces = zip(cuts, [*cuts[1:], len(text)], strict=True)
    return [
        content.span()
        for start, end in pieces
        if _WORD.search(text, start, end) and (content := _CONTENT.search(text, start, end))
    ]


def split_passages(text: str, characters: int) -> list[list[Offsets]]:
    """The sentences, in runs of at most `characters` that stay within a line."""
    passages: list[list[Offsets]] = []
    for start, end in split_sentences(text):
        last = passages[-1] if passages else None
        fits = last and end - last[0][0] <= characters
        if last and fits and not _LINE_BREAK.search(text, last[-1][1], start):
            last.append((start, end))
        else:
            passages.append([(start, end)])
    return passages
