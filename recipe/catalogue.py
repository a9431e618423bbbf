"""The names that issues can get, and a model's catalogue of them, with their vectors."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from aspectly.evaluation.examples import Example
from aspectly.issues.catalogue import CATALOGUE
from recipe.labelling.answers import KINDS
from recipe.meanings import Meanings
from recipe.wordings import wordings

_HERE = Path(__file__).parent
# A rarer name is mostly too particular to be true of other people's reviews.
_FEWEST_USES = 3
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


def _topics() -> dict[Name, str]:
    """The topic of each model-written name. A family has that of its namesake, or first member."""
    with (_HERE / "catalogue.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    topics = {(x.kind, x.issue): x.topic for x in chain(*wordings().values())}
    topics |= {(kind, issue): topic for kind, topic, issue in rows}
    for member, family in _families().items():
        topics.setdefault((member[0], family), topics[member])
    return topics


def write_catalogue(folder: Path, passages: Iterable[Example], meanings: Meanings) -> None:
    """Of the issues in the training `passages`. A name's vector is its statements' mean target."""
    targets, topics = defaultdict(list), _topics()
    for one in (one for passage in passages for one in passage.statements or ()):
        if one.clause != one.issue:
            targets[one.kind, one.issue].append(meanings.target(one))
    names = sorted(name for name in topics if len(targets[name]) >= _FEWEST_USES)
    vectors = torch.stack([torch.stack(targets[name]).mean(0) for name in names])
    np.savez_compressed(
        folder / CATALOGUE,
        names=[issue for _, issue in names],
        kinds=[kind for kind, _ in names],
        subjects=[topics[name].lower() for name in names],
        vectors=(127 * vectors / vectors.abs().amax(1, keepdim=True)).round().char().numpy(),
    )
