"""Model-written wordings of many domains' issues, and passages put together from them."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from aspectly.evaluation.examples import Coverage, Example, StatementLabel
from recipe.labelling.answers import KINDS

_FOLDER = Path(__file__).parent / "written" / "issues"
_LINE = re.compile(r"([CPR]) (.+?) / (.+?) = (.+)")
_JOINS = (". ", ". ", ". ", ", ", " and ", ", and ", "! ", ". Also, ", " - ", "... ")
_TURNS = (" but ", ", but ", ". However, ", ". ")
_ENDS = (".", ".", ".", "", "!")
_CLAUSES = (1, 1, 2, 2, 3)
_WITH_CONTEXT, _LONGEST_CONTEXT = 0.3, 70


class Wording(NamedTuple):
    """One way to say an issue."""

    kind: str
    topic: str
    issue: str
    clause: str


def wordings(files: str = "*") -> dict[str, list[Wording]]:
    """By file: an English domain, or `languages/CODE`.

    A line is `C Topic / Issue = wording | wording`, with `P` or `R` for its kind.
    """
    return {
        path.stem: [
            Wording(KINDS[kind], topic, issue, clause.strip())
            for kind, topic, issue, clauses in _LINE.findall(path.read_text("utf-8"))
            for clause in clauses.split(" | ")
        ]
        for path in sorted(_FOLDER.glob(f"{files}.txt"))
    }


def _passage(said: Sequence[Wording], context: str, rng: random.Random) -> Example:
    before = context if rng.random() < 1 / 2 else ""
    text, statements = before and f"{before} ", []
    for at, one in enumerate(said):
        if at:
            text += rng.choice(_JOINS if one.kind == said[at - 1].kind else _TURNS)
        span = len(text), len(text) + len(one.clause)
        statements.append(StatementLabel(span, one.kind, one.issue, one.clause))
        text += one.clause
    text += f". {context}" if context and not before else rng.choice(_ENDS)
    return Example(text, (), Coverage.NOTHING, statements=tuple(statements))


def worded_passages(real: Sequence[Example], times: int, files: str = "*") -> Iterator[Example]:
    """Each wording, `times` over, beside others of its domain and `real` words that say nothing."""
    rng = random.Random(0)
    contexts = [
        one.text
        for one in real
        if one.statements == () and one.text.endswith(".") and len(one.text) < _LONGEST_CONTEXT
    ]
    for own in chain.from_iterable([wordings(files).values()] * times):
        left = rng.sample(own, len(own))
        while left:
            said = [left.pop() for _ in range(min(rng.choice(_CLAUSES), len(left)))]
            context = rng.choice(contexts) if rng.random() < _WITH_CONTEXT else ""
            yield _passage(said, context, rng)
