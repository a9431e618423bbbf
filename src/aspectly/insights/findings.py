"""The changes and gaps that a reader should see first, among issues or among topics."""

from collections.abc import Sequence
from typing import NamedTuple

from aspectly.insights.changes import Change
from aspectly.insights.figures import Figures
from aspectly.insights.groups import Groups
from aspectly.insights.intervals import THIN
from aspectly.insights.labels import Subject
from aspectly.insights.wording import dates


class GroupGap(NamedTuple):
    """A group in which something is clearly said more often than in the other reviews."""

    group: str
    subject: Subject
    reviews: int
    total: int
    rest: float


def latest_changes(figures: Figures) -> list[tuple[Subject, Change]]:
    """Every change. The latest period's come first, led by large problems."""
    if not (timeline := figures.timeline):
        return []
    subjects = figures.counted.labels.subjects

    def rank(found: tuple[Subject, Change]) -> tuple[int, bool, float]:
        subject, change = found
        return -timeline.periods.index_of(change.day), subject.kind != "problem", -change.excess

    return sorted(((subjects[x.label, x.is_praise], x) for x in timeline.changes), key=rank)


def no_change(figures: Figures, unit: str) -> str:
    """What to say if nothing changed, or nothing lately. Otherwise, or with no dates, nothing."""
    if not (timeline := figures.timeline):
        return ""
    periods, label = timeline.periods, figures.counted.labels.column
    if timeline.changes:
        start = periods.starts[-1]
        if timeline.changes[0].day >= start or periods.sizes[-1] < THIN:
            return ""
        return f"No {label} clearly changed {dates(start, periods.last_day)}."
    if figures.is_tested_for_trends:
        return f"No {label} rose, fell or spiked by more than chance would explain."
    if periods.first_day == periods.last_day:
        return f"Every dated {unit} is from one day, so there is no change to look for."
    return f"There are too few dated {unit}s to tell what changed."


def group_gaps(tables: Sequence[Figures], column: int) -> list[GroupGap]:
    """One column's gaps in issues or topics.

    Unranked topics come last. Problems come first, by the low end of the interval.
    """
    found = []
    for figures in tables:
        groups = figures.groups[column]
        for (label, is_praise), subject in figures.counted.labels.all_subjects.items():
            side = groups.praise if is_praise else groups.complaints
            for g in (side.sign[:, label] > 0).nonzero()[0]:
                counts = int(side.counts[g, label]), int(groups.sizes[g])
                gap = GroupGap(groups.names[g], subject, *counts, float(side.rest.value[g, label]))
                rank = label >= figures.ranked, subject.kind != "problem", -side.gap.low[g, label]
                found.append((rank, gap))
    return [gap for _, gap in sorted(found, key=lambda pair: pair[0])]


def no_gap(groups: Groups, unit: str) -> str:
    """What to say of a column whose groups show no gap."""
    if len(groups.names) == 1:
        return f"Every {unit} has the same {groups.column}, so there is nothing to compare."
    if not groups.is_tested.any():
        return f"There are too few {unit}s to compare by {groups.column}."
    return f"By {groups.column}, nothing is clearly said more in one group than in the rest."
