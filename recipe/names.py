"""The names that issues can get: their synonyms and their topics."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from aspectly.evaluation.examples import Example
from recipe.labelling.answers import KINDS
from recipe.wordings import wordings

_HERE = Path(__file__).parent
Name = tuple[str, str]  # a kind, and an issue


@cache
def _families() -> dict[Name, str]:
    """For a name that has synonyms, the one that stands for all: `C Name = member | member`."""
    lines = (_HERE / "synonyms.txt").read_text("utf-8").splitlines()
    return {
        (KINDS[head[0]], member): head[2:]
        for head, members in (line.split(" = ") for line in lines)
        for member in members.split(" | ")
    }


def with_merged_names(passages: Iterable[Example]) -> list[Example]:
    """Give one name to issues that a backlog would hold as one, such as "rude" and "unfriendly"."""
    return [
        replace(
            passage,
            statements=passage.statements
            and tuple(
                one._replace(issue=_families().get((one.kind, one.issue), one.issue))
                for one in passage.statements
            ),
        )
        for passage in passages
    ]


def topics_of_names() -> dict[Name, str]:
    """The topic of each model-written name. A family has that of its namesake, or first member."""
    with (_HERE / "catalogue.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    topics = {(x.kind, x.issue): x.topic for x in chain(*wordings().values())}
    topics |= {(kind, issue): topic for kind, topic, issue in rows}
    for member, family in _families().items():
        topics.setdefault((member[0], family), topics[member])
    return topics
