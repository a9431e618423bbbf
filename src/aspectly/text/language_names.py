"""Languages in words, for messages."""

from collections import Counter
from collections.abc import Collection

_MOST_LISTED = 7
_NAMES = dict(
    entry.split(":")
    for entry in (
        "af:Afrikaans ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech cy:Welsh da:Danish "
        "de:German el:Greek en:English es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish "
        "fr:French ga:Irish gl:Galician he:Hebrew hi:Hindi hr:Croatian hu:Hungarian id:Indonesian "
        "is:Icelandic it:Italian ja:Japanese ko:Korean lt:Lithuanian lv:Latvian ms:Malay "
        "nl:Dutch no:Norwegian pl:Polish pt:Portuguese ro:Romanian ru:Russian sk:Slovak "
        "sl:Slovenian sq:Albanian sr:Serbian sv:Swedish sw:Swahili ta:Tamil th:Thai tl:Tagalog "
        "tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese und:Unidentified"
    ).split()
)


def language_name(code: str) -> str:
    """The English name of an ISO 639-1 code. A rare language goes by its code."""
    return _NAMES.get(code, code)


def language_mix(counts: Counter[str]) -> str:
    """The commonest languages with their counts, such as "French 1,200, Dutch 31"."""
    listed = counts.most_common(_MOST_LISTED)
    parts = [f"{language_name(code)} {count:,}" for code, count in listed]
    others = counts.total() - sum(count for _, count in listed)
    return ", ".join(parts + [f"others {others:,}"] * bool(others))


def only_reads(reader: str, languages: Collection[str]) -> str:
    """Such as "--aspect reads only English"."""
    *others, last = sorted(map(language_name, languages))
    return f"{reader} reads only {', '.join(others)}{' and ' * bool(others)}{last}"


def why_unread(language: str, reader: str, languages: Collection[str]) -> str:
    """A sentence that says why a text has no opinions."""
    found = f"in {_NAMES[language]}" if language in _NAMES else f"in the language {language!r}"
    found = "in no known language" if language == "und" else found
    return f"The text is {found}, and {only_reads(reader, languages)}."
