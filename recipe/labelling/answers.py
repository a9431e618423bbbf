"""Read a labeller's answers, in the notation of GUIDE.md, as offsets."""

import re
from typing import Any

from aspectly.opinion import Offsets

KINDS = {"C": "problem", "P": "praise", "R": "request"}
COLUMNS = {"[likes] ": 1, "[dislikes] ": -1}
_MARKED = re.compile(r"\{([CPR]) ([^{}]+?) ?= ?([^{}=]+)\}")
Record = dict[str, Any]


def _pattern(words: str) -> str:
    escaped = r"\s+".join(map(re.escape, words.split()))
    return re.sub("['\u2019]", "['\u2019]", escaped)


def places(text: str, span: str) -> list[Offsets]:
    """Where a span may stand: as whole words if it can."""
    words, nth = re.fullmatch(r"(.*?)(?:#(\d))?", span.strip()).groups()  # type: ignore[union-attr]
    inner = r".*?(?<!\w)".join(map(_pattern, words.split(" .. ")))
    for pattern in (_pattern(words), inner):
        for edged in (rf"(?<!\w){pattern}(?!\w)", pattern):
            found = [one.span() for one in re.finditer(edged, text, re.IGNORECASE | re.DOTALL)]
            if words and len(found) >= int(nth or 1):
                return [found[int(nth) - 1]] if nth else found
    raise ValueError(f"{span.strip()!r} is not in the passage")


def _statement(text: str, entry: str, taken: list[list[Any]]) -> list[Any]:
    span, _, issue = entry[2:].rpartition("=")
    for start, end in places(text, span):
        if not any(start < other[2] and other[1] < end for other in taken):
            return [KINDS[entry[0]], start, end, issue.strip()]
    raise ValueError(f"{span.strip()!r} overlaps another statement")


def _opinion(text: str, entry: str) -> list[Any]:
    *spans, strength = entry[2:].split("|")
    aspects, expressions = ([None] if x.strip() == "_" else places(text, x) for x in spans)
    if abs(int(strength)) > 2 or aspects == expressions:
        raise ValueError(f"{entry!r} is no opinion")
    pairs = [(aspect, expression) for aspect in aspects for expression in expressions]
    nearest = min(pairs, key=lambda x: abs(x[0][0] - x[1][0]) if x[0] and x[1] else 0)
    return [*nearest, int(strength)]


def read_answer(text: str, answer: str, has_opinions: bool) -> Record:
    """The `statements` of a passage and, if its sheet asks for them, its `opinions`."""
    statements: list[list[Any]] = []
    opinions = []
    for entry in [] if answer == "-" else map(str.strip, answer.split(";;")):
        if entry[:2] == "O ":
            opinions.append(_opinion(text, entry))
        elif entry[:1] in KINDS and "=" in entry:
            statements.append(_statement(text, entry, statements))
        else:
            raise ValueError(f"cannot read {entry!r}")
    return {"statements": statements} | ({"opinions": opinions} if has_opinions else {})


def read_written(line: str) -> Record:
    """A written passage's `text`, `column_polarity` and labels."""
    column = next((mark for mark in COLUMNS if line.startswith(mark)), "")
    line = line.removeprefix(column)
    text, is_answered, answer = line.partition(" ::: ")
    if is_answered:
        labels = read_answer(text, answer.strip(), has_opinions=True)
        return {"text": text, "column_polarity": COLUMNS.get(column, 0), **labels}
    polarity = COLUMNS.get(column, 0)
    if " ::: " in line:
        text, answer = line.split(" ::: ")
        return {
            "text": text,
            "column_polarity": polarity,
            **read_answer(text, answer.strip(), True),
        }
    opinions: Record = {"opinions": []} if line.startswith("~ ") else {}
    line, statements = line.removeprefix("~ "), []
    while mark := _MARKED.search(line):
        start, (kind, words, issue) = mark.start(), mark.groups()
        statements.append([KINDS[kind], start, start + len(words), issue.strip()])
        line = line[:start] + words + line[mark.end() :]
    if "{" in line or "}" in line:
        raise ValueError("a mark is not of the form {C words = Issue}")
    return {"text": line, "column_polarity": polarity, "statements": statements, **opinions}
