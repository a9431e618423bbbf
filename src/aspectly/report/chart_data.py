"""The counts and figures that the page's script draws. Nothing is rounded until it is shown."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.figures import Figures, Timeline
from aspectly.insights.findings import group_gaps
from aspectly.insights.groups import MOST_GROUPS
from aspectly.insights.intervals import THIN, Estimate
from aspectly.insights.issue_figures import CountedIssue, IssueFigures
from aspectly.insights.rating_changes import RatingChanges


def _listed(values: NDArray[Any]) -> Any:
    """JSON has no NaN."""
    return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]


def _estimate(estimate: Estimate) -> Any:
    """Each as [value, low, high]."""
    return _listed(np.stack(estimate, -1))


def _rating_changes(changes: RatingChanges) -> dict[str, Any]:
    return {
        "means": _listed(changes.means),
        "pairs": changes.pairs,
        "total": _estimate(changes.total),
        "sign": changes.total.sign.tolist(),
        "parts": _estimate(changes.parts),
        "leftOver": _listed(changes.left_over),
    }


def _timeline(timeline: Timeline) -> dict[str, Any]:
    periods = timeline.periods
    starts, ends = map(str, periods.starts), map(str, periods.ends)
    return {
        "unit": periods.unit,
        "periods": list(zip(periods.labels, starts, ends, periods.partial, strict=True)),
        "days": timeline.daily.days.astype(str).tolist(),
        "sizes": timeline.daily.sizes.tolist(),
        "ratings": timeline.rating_changes and _rating_changes(timeline.rating_changes),
    }


def _history(timeline: Timeline, label: int, side: str) -> dict[str, Any]:
    """`daily` has the counts of those `days` that have any, by their place in the timeline."""
    daily = getattr(timeline.daily, side)[:, [label]].toarray().ravel()
    changes = [
        {"kind": one.kind, "from": str(one.start), "to": str(one.end)}
        for one in timeline.changes
        if (one.label, one.is_praise) == (label, side == "praise")
    ]
    (days,) = daily.nonzero()
    return {"days": days.tolist(), "daily": daily[days].tolist(), "changes": changes}


def _subject(figures: Figures, label: int, side: str) -> dict[str, Any]:
    """An issue, or one side of a topic, with its counts by group and by day."""
    compared = (getattr(groups, side) for groups in figures.groups)
    return {
        "name": figures.labels[label],
        "count": int(getattr(figures, side)[label]),
        "groups": [
            {"counts": one.counts[:, label].tolist(), "signs": one.sign[:, label].tolist()}
            for one in compared
        ],
        **(_history(figures.timeline, label, side) if figures.timeline else {}),
    }


def _issue(one: CountedIssue, figures: Figures) -> dict[str, Any]:
    own = {"kind": one.issue.kind, "topic": one.issue.topic, "query": {"issue": one.issue.name}}
    return _subject(figures, one.label, one.side) | own


def _topic(label: int, figures: Figures) -> dict[str, Any]:
    name = figures.labels[label]
    sides = {
        side: _subject(figures, label, side)
        | {"kind": side, "query": {"topic": name, "polarity": side}}
        for side in ("complaints", "praise")
    }
    split = figures.split[label].tolist()
    return {"name": name, "split": split, "cost": figures.cost(label), **sides}


def _groups(column: int, tables: Sequence[Figures]) -> dict[str, Any]:
    groups = tables[0].groups[column]
    return {
        "column": groups.column,
        "names": groups.names,
        "sizes": groups.sizes.tolist(),
        "isTested": np.any([one.groups[column].is_tested for one in tables], 0).tolist(),
        "notable": list(dict.fromkeys(gap.group for gap in group_gaps(tables, column))),
    }


def chart_data(figures: Figures, issues: IssueFigures) -> dict[str, Any]:
    """As JSON-ready data."""
    return {
        "topics": [_topic(label, figures) for label in range(len(figures.labels))],
        "issues": [_issue(one, issues.figures) for one in issues.listed],
        "ranked": figures.ranked,
        "reviews": figures.reviews,
        "stars": figures.rating_unit,
        "thin": THIN,
        "mostGroups": MOST_GROUPS,
        "groups": [_groups(at, [issues.figures, figures]) for at in range(len(figures.groups))],
        "timeline": figures.timeline and _timeline(figures.timeline),
    }
