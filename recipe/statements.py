"""The passages whose statements are labelled, by domain."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from aspectly.evaluation.examples import Coverage, Example, Label, StatementLabel
from recipe.labelled import example, labelled
from recipe.labelling.answers import read_written
from recipe.meanings import listed_terms
from recipe.pool import Sources, weighted
from recipe.splits import is_own_dev

_WRITTEN = Path(__file__).parent / "written"
SEEN = (
    *("flights", "lounges", "hotels", "restaurants", "software", "apps", "podcasts"),
    *("feedback", "phones", "devices", "clothing", "home", "beauty"),
)
# Only the last stage trains on these, so the model before it shows how it reads a new domain.
LEFT_OUT = ("banking", "finance", "cars", "employees", "drugs", "groceries", "courses")
_LAST = (*LEFT_OUT, "seats")
_WRITTEN_SEEN, _WRITTEN_LEFT_OUT = ("surveys", "services", "apps-and-goods"), ("left-out",)
_BARE_ANSWERS, _WANTED_STATES = 900, 500
_COMPARATIVES = ("Better", "Better", "Improved", "Nicer", "Easier", "More")
_MOVED, _STRAY, _WHOLE_SENTENCE = 0.12, 0.15, 60


def written_statements(name: str) -> list[Example]:
    """Model-written passages, in the labelling guide's notation."""
    lines = (_WRITTEN / f"{name}.txt").read_text("utf-8").splitlines()
    return [example(record, record["text"]) for record in map(read_written, filter(None, lines))]


def _in_columns(passages: Iterable[Example]) -> Iterator[Example]:
    """Few passages are survey answers, so move some others to the column where they would stand."""
    rng = random.Random(0)
    for passage in passages:
        signs = {1 if one.kind == "praise" else -1 for one in passage.statements or ()}
        if len(signs) == 1 and not passage.column_polarity and rng.random() < _MOVED:
            is_stray = len(passage.text) > _WHOLE_SENTENCE and rng.random() < _STRAY
            yield replace(passage, column_polarity=signs.pop() * (-1 if is_stray else 1))
        else:
            yield passage


def statement_sources(data: Path, left_out: bool = False) -> Sources:
    """The training part of the domains that are seen from the start, or of the others."""
    domains, written = (_LAST, _WRITTEN_LEFT_OUT) if left_out else (SEEN, _WRITTEN_SEEN)
    sources: Sources = {name: labelled(data, f"statements/{name}") for name in domains}
    sources |= {f"written {name}": written_statements(name) for name in written}
    return {name: _in_columns(filterfalse(is_own_dev, each)) for name, each in sources.items()}


def _phrase(text: str, kind: str) -> Example:
    statement = StatementLabel((0, len(text)), kind, text, text)
    return Example(text, (), Coverage.NOTHING, statements=(statement,))


def _bare_answer(terms: Sequence[str], column: int, rng: random.Random) -> Example:
    text, labels, statements = rng.choice(("", "", "the ", "The ")), [], []
    for at, term in enumerate(terms):
        text += rng.choice((", ", " and ", " & ")) if at else ""
        span = len(text), len(text) + len(term)
        text += term
        labels.append(Label.graded(column, span))
        statements.append(StatementLabel(span, "praise" if column > 0 else "problem", term, term))
    return Example(
        text, tuple(labels), ~Coverage.NOTHING, statements=tuple(statements), column_polarity=column
    )


def survey_answers() -> Iterator[Example]:
    """Answers whose meaning lies in their column: written ones, and bare lists of subjects."""
    yield from weighted(filterfalse(is_own_dev, written_statements("answers")), 2)
    rng, terms = random.Random(0), listed_terms(per_topic=3)
    for _ in range(_BARE_ANSWERS):
        drawn = rng.sample(terms, rng.choice((1, 1, 1, 2, 3)))
        yield from (_bare_answer(drawn, column, rng) for column in (-1, 1))


def _wanted_state(term: str, column: int, rng: random.Random) -> Example:
    text = f"{rng.choice(_COMPARATIVES)} {term}"
    statement = StatementLabel((0, len(text)), "praise" if column > 0 else "request", text, text)
    # Among dislikes it judges nothing. Among likes, whether it does is left open.
    coverage = Coverage.NOTHING if column > 0 else ~Coverage.NOTHING
    return Example(text, (), coverage, statements=(statement,), column_polarity=column)


def indirect_statements() -> Iterator[Example]:
    """Problems that must be inferred, indirect requests, and wanted states in either column."""
    yield from weighted(filterfalse(is_own_dev, written_statements("indirect")), 2.5)
    # A test asks about this one.
    rng, terms = random.Random(0), [x for x in listed_terms(per_topic=3) if "battery" not in x]
    for term in rng.sample(terms, _WANTED_STATES):
        yield from (_wanted_state(term, column, rng) for column in (-1, 1))


def phrases(passages: Iterable[Example], term_weight: float) -> Iterator[Example]:
    """The passages' issue names, and bare terms: users describe issues and aspects like that."""
    names = {(x.issue, x.kind) for passage in passages for x in passage.statements or ()}
    yield from (replace(_phrase(*name), weight=0.7) for name in sorted(names))
    yield from weighted((_phrase(term, "") for term in listed_terms()), term_weight)
