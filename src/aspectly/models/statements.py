"""Statements: the clauses that say something concrete, and how they join a text's opinions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectly.models.tokens import TokenSpan
from aspectly.opinion import Opinion, Span

STATEMENT_KINDS = ("problem", "praise", "request")
VECTOR_SIZE = 128
# A token this likely to be in a statement may extend one, but cannot make one.
_EXTENDS = 0.3
_LONGEST_GAP = 2
_STRAY_WORDS = 4
_SIGNS = {"problem": -1, "praise": 1}


class Clause(NamedTuple):
    """A statement in token spans."""

    tokens: TokenSpan
    kind: str
    confidence: float


@dataclass(slots=True)
class _Run:
    first: int
    last: int
    kind: int
    chances: list[float]


def tagged_clauses(tags: NDArray[np.float32]) -> Iterator[Clause]:
    """Every run of tagged words. `tags` is the graph's output of that name."""
    runs: list[_Run] = []
    run = None
    for at, (none, *kinds, begins, continues_word) in enumerate(tags[1:-1].tolist(), 1):
        if continues_word:
            if run and run.last == at - 1:
                run.last = at
        elif 1 - none >= _EXTENDS:
            kind = kinds.index(max(kinds))
            if not run or begins > 0.5 or kind != run.kind or at - run.last > _LONGEST_GAP + 1:
                runs.append(run := _Run(at, at, kind, []))
            run.last = at
            run.chances.append(kinds[kind])
    for run in runs:
        # A clause's edges are always in doubt, so its surer half speaks for it.
        surer = sorted(run.chances)[len(run.chances) // 2 :]
        # A doubtful word or two is mostly a stray piece of a sentence, so its doubt counts more.
        outside = 1 - (run.last - run.first + 1) / (len(tags) - 2)
        confidence = (sum(surer) / len(surer)) ** (1 + outside * _STRAY_WORDS / len(run.chances))
        yield Clause((run.first, run.last), STATEMENT_KINDS[run.kind], confidence)


def pooled_vector(vectors: NDArray[np.float32], tokens: TokenSpan) -> bytes:
    """What a span of tokens says, as int8."""
    total = vectors[tokens[0] : tokens[1] + 1].sum(0)
    return bytes((total * (127 / (np.abs(total).max() + 1e-9))).round().astype(np.int8))


def unpacked(vectors: Sequence[bytes]) -> NDArray[np.float32]:
    """A unit row for each `Opinion.vector`."""
    rows = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, VECTOR_SIZE).astype(np.float32)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


class Statement(NamedTuple):
    """A clause of a text. `aspect` is the likeliest one inside it, if any is likely."""

    span: Span
    kind: str
    confidence: float
    vector: bytes
    sentence: Span
    aspect: Span | None

    def holds(self, opinion: Opinion) -> bool:
        """Whether the opinion is said in this clause."""
        said = opinion.expression or opinion.aspect
        return said is not None and said.overlaps(self.span)

    def only_names(self, aspect: Span) -> bool:
        """Whether the clause is no more than the aspect, with its article."""
        return self.span.end == aspect.end and 0 <= aspect.start - self.span.start <= len("the ")

    def as_opinion(self, column_polarity: int) -> Opinion:
        """The statement as a result of its own."""
        return Opinion(
            aspect=self.aspect,
            term=self.aspect.text if self.aspect else None,
            expression=self.span,
            strength=_SIGNS.get(self.kind, min(column_polarity, 0)),
            confidence=round(self.confidence, 4),
            sentence=self.sentence,
            kind="opinion" if self.kind == "praise" else self.kind,  # type: ignore[arg-type]
            statement=self.span,
            vector=self.vector,
        )


def _settle(statement: Statement, inside: list[Opinion], column_polarity: int) -> list[Opinion]:
    """The results of a clause, given the opinions that were found in it."""
    sign, span, vector = _SIGNS.get(statement.kind, 0), statement.span, statement.vector
    if column_polarity and sign:
        # In a survey's list, "The price" gets a polarity by chance.
        inside = [one if one.expression else replace(one, strength=sign) for one in inside]
    if any(one.strength * sign > 0 for one in inside):
        return [
            replace(one, statement=span, vector=vector) if one.strength * sign > 0 else one
            for one in inside
        ]
    if statement.kind == "request":
        # What is wished for is not praised. What the wish faults stays faulted.
        kept = [one for one in inside if one.strength < 0 and one.expression]
    elif sign > 0 >= column_polarity:
        # Outside a column of likes, praise needs a judging word.
        return inside
    elif any(one.strength and one.confidence >= statement.confidence for one in inside):
        return inside
    else:
        kept = [one for one in inside if not one.strength]
    return [*kept, statement.as_opinion(column_polarity)]


def with_statements(
    opinions: Sequence[Opinion], statements: Iterable[Statement], column_polarity: int
) -> list[Opinion]:
    """Give each statement to the opinions that say it, or else make it a result of its own."""
    results = list(opinions)
    judged = [
        one.aspect
        for one in opinions
        if one.aspect and one.expression and one.expression.start >= one.aspect.end
    ]
    # A noun alone says nothing of its own if the words after it judge it.
    for statement in (one for one in statements if not any(map(one.only_names, judged))):
        inside: list[Opinion] = []
        outside: list[Opinion] = []
        for one in results:
            (inside if not one.statement and statement.holds(one) else outside).append(one)
        results = outside + _settle(statement, inside, column_polarity)
    return results
