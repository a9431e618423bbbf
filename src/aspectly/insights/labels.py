"""What each review says of each label. Every figure is computed from this.

A label is what opinions are counted under, such as a topic or an issue.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# A review's sentiment on a label is its strongest opinion's strength plus 3, or else mixed.
NEUTRAL, MIXED = 3, 6
NO_GROUP = "(blank)"
Floats = NDArray[np.float64]
Counts = NDArray[np.int64]
Mask = NDArray[np.bool_]
# Booleans of [review, label], as a NumPy array or as a SciPy sparse one.
Flags = Any
Commonest = dict[tuple[str, bool | None], list[tuple[str, int]]]


class Subject(NamedTuple):
    """What a share is of: an issue or, with no `issue`, a topic's complaints or its praise."""

    issue: str | None
    topic: str
    kind: str

    @property
    def name(self) -> str:
        """As a table shows it."""
        side = "Praise for" if self.kind == "praise" else "Complaints about"
        return self.issue or f"{side} {self.topic}"


class LabelSet(NamedTuple):
    """A kind of label.

    Attributes:
        column: The column of the stored assignments that holds it. NULL there is no label.
        names: Every label, in the order that breaks ties.
        unranked: Those that are shown last, in this order, and never ranked.
        general: The last of the unranked ones, which restate a rating and explain none.
        kinds: For issues, each one's kind. That, and not a strength, then decides its side.
        topics: For issues, each one's topic.
    """

    column: str
    names: Sequence[str]
    unranked: Sequence[str] = ()
    general: Sequence[str] = ()
    kinds: Mapping[str, str] | None = None
    topics: Mapping[str, str] | None = None

    @property
    def subjects(self) -> dict[tuple[int, bool], Subject]:
        """Those of the ranked labels."""
        ranked = len(self.names) - len(self.unranked)
        return {key: one for key, one in self.all_subjects.items() if key[0] < ranked}

    @property
    def all_subjects(self) -> dict[tuple[int, bool], Subject]:
        """Those of every label, by position and by whether they are praise."""
        names = self.names
        if self.kinds and self.topics:
            found = [(i, Subject(x, self.topics[x], self.kinds[x])) for i, x in enumerate(names)]
        else:
            kinds = "problem", "praise"
            found = [(i, Subject(None, x, kind)) for i, x in enumerate(names) for kind in kinds]
        return {(i, one.kind == "praise"): one for i, one in found}

    @property
    def causes(self) -> int:
        """How many of the first labels may explain a rating."""
        if self.kinds is None:
            return len(self.names) - len(self.general)
        return sum(self.kinds[name] == "problem" for name in self.names)


class Memberships(NamedTuple):
    """Which reviews are in which groups of one column. A review may be in several."""

    names: list[str]
    reviews: NDArray[np.integer]
    codes: NDArray[np.integer]


@dataclass(frozen=True)
class ReviewLabels:
    """The reviews that count, in order, with their sentiment on each label.

    Attributes:
        labels: The labels in order. Topics go by complaints, and issues by kind, then by reviews.
        table: The name of the database's table of `row`, `label` and `sentiment`.
        sentiments: A sparse array of [review, label].
        ratings: NaN where a review has none.
        days: NaT where a review has none.
        groups: By the column's name.
        terms: The commonest, with their reviews, by label and by praise, complaint or `None`: any.
        expressions: Likewise. Issues have neither.
    """

    labels: LabelSet
    table: str
    sentiments: Any
    ratings: Floats
    days: NDArray[np.datetime64]
    groups: dict[str, Memberships]
    terms: Commonest
    expressions: Commonest

    def side(self, is_praise: bool) -> Flags:
        """Which reviews praise, or complain about, each label. A mixed one does both.

        A request is on the side of the complaints, whatever its strength.
        """
        values, flags = self.sentiments.data, self.sentiments.astype(bool)
        if kinds := self.labels.kinds:
            praised = np.array([kinds[name] == "praise" for name in self.labels.names], bool)
            flags.data = praised[flags.indices] == is_praise
        else:
            flags.data = values > NEUTRAL if is_praise else (values < NEUTRAL) | (values == MIXED)
        flags.eliminate_zeros()
        return flags
