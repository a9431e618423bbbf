"""Read M-ABSA, OATS and ACOS, which give an opinion's category and, but for ACOS, no offsets."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.opinion import POLARITIES, Polarity
from aspectly.text.terms import find_term


class Quad(NamedTuple):
    """A gold opinion, in words."""

    term: str | None
    category: str
    polarity: Polarity | None
    expression: str | None


def _acos_quads(text: str, quads: Sequence[str]) -> Iterator[Quad]:
    def words(span: str) -> str | None:
        return " ".join(text.split()[slice(*map(int, span.split(",")))]) or None

    for aspect, category, polarity, expression in map(str.split, quads):
        yield Quad(words(aspect), category, POLARITIES[int(polarity)], words(expression))


def _quad(term: str, category: str, polarity: str, expression: str = "NULL") -> Quad:
    known = next((x for x in POLARITIES if x[:3] == polarity.strip().lower()[:3]), None)
    named, words = (None if x == "NULL" else x for x in (term, expression))
    return Quad(named, category, known, words)


def read_quads(path: Path) -> Iterator[tuple[str, list[Quad]]]:
    """Each sentence with its opinions."""
    for line in path.read_text("utf-8").splitlines():
        if "####" in line:
            text, _, listed = line.rpartition("####")
            yield text, [_quad(*row) for row in ast.literal_eval(listed)]
        else:
            text, *quads = line.strip().split("\t")
            yield text, list(_acos_quads(text, quads))


def quad_examples(path: Path) -> list[Example]:
    """The sentences that have a named aspect, with each term at its first place."""
    examples = []
    for text, quads in read_quads(path):
        labels = tuple(
            Label(find_term(text, x.term) or (-1, at), None, x.polarity)
            for at, x in enumerate(quads)
            if x.term
        )
        if labels:
            examples.append(Example(text, labels, Coverage.MENTIONS))
    return examples
