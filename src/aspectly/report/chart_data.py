"""The figures that the page's script draws. It computes none of its own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.figures import Figures, Timeline
from aspectly.insights.groups import MOST_GROUPS, Comparison, Groups
from aspectly.insights.intervals import THIN, Estimate, share
from aspectly.insights.issue_figures import CountedIssue, IssueFigures
from aspectly.insights.rating_changes import RatingChanges
from aspectly.report.quotes import CHECKED_OPINIONS

_GROUPS_PER_ISSUE = 8


def _listed(values: NDArray[Any]) -> Any:
    """JSON has no NaN."""
    listed = np.round(values, 4).astype(object)
    listed[np.isnan(values)] = None
    return listed.tolist()


def _estimate(estimate: Estimate) -> Any:
    """Each as [value, low, high]."""
    return _listed(np.stack(estimate, -1))


def _comparison(side: Comparison) -> dict[str, Any]:
    return {
        "counts": side.counts.tolist(),
        "share": _estimate(side.share),
        "rest": _listed(side.rest.value),
        "gap": _estimate(side.gap),
        "sign": side.sign.tolist(),
    }


def _changes(changes: RatingChanges) -> dict[str, Any]:
    return {
        "means": _listed(changes.means),
        "pairs": changes.pairs,
        "total": _estimate(changes.total),
        "sign": changes.total.sign.tolist(),
        "parts": _estimate(changes.parts),
        "leftOver": _listed(changes.left_over),
    }


def _series(counts: NDArray[np.int64], sizes: NDArray[np.int64]) -> dict[str, Any]:
    return {"counts": counts.tolist(), "share": _estimate(share(counts, sizes))}


def _timeline(timeline: Timeline) -> dict[str, Any]:
    periods = timeline.periods
    return {
        "labels": periods.labels,
        "starts": list(map(str, periods.starts)),
        "ends": list(map(str, periods.ends)),
        "partial": periods.partial,
        "sizes": periods.sizes.tolist(),
        **{
            name: _series(x, periods.sizes[:, None])
            for name, x in (("complaints", timeline.complaints), ("praise", timeline.praise))
        },
        "changes": timeline.rating_changes and _changes(timeline.rating_changes),
    }


def _issue_groups(one: CountedIssue, groups: Groups) -> list[Any]:
    """The groups that clearly differ, then the largest, as [group, count, share, rest, sign]."""
    side, i = one.among(groups), one.label
    clear_gaps = np.abs(np.nan_to_num(side.gap.value[:, i]) * side.sign[:, i])
    shown = np.sort(np.argsort(-clear_gaps, kind="stable")[:_GROUPS_PER_ISSUE])
    shares = _estimate(Estimate(*(part[shown, i] for part in side.share)))
    columns = (shown.tolist(), side.counts[shown, i].tolist(), shares)
    rest, signs = _listed(side.rest.value[shown, i]), side.sign[shown, i].tolist()
    return list(zip(*columns, rest, signs, strict=True))


def _issue(one: CountedIssue, figures: Figures) -> dict[str, Any]:
    timeline = figures.timeline
    return {
        "name": one.issue.name,
        "kind": one.issue.kind,
        "topic": one.issue.topic,
        "groups": [_issue_groups(one, groups) for groups in figures.groups],
        "history": timeline
        and _series(getattr(timeline, one.side)[:, one.label], timeline.periods.sizes),
    }


def chart_data(figures: Figures, issues: IssueFigures) -> dict[str, Any]:
    """As JSON-ready data."""
    marked = np.arange(CHECKED_OPINIONS + 1)
    return {
        "topics": figures.labels,
        "issues": [_issue(one, issues.figures) for one in issues.listed],
        "ranked": figures.ranked,
        "reviews": figures.reviews,
        "thin": THIN,
        "mostGroups": MOST_GROUPS,
        "split": figures.split.tolist(),
        "complaints": figures.complaints.tolist(),
        "costs": figures.costs and _estimate(figures.costs.cost),
        "groups": [
            {
                "column": groups.column,
                "names": groups.names,
                "sizes": groups.sizes.tolist(),
                "complaints": _comparison(groups.complaints),
                "praise": _comparison(groups.praise),
            }
            for groups in figures.groups
        ],
        "timeline": figures.timeline and _timeline(figures.timeline),
        # By how many opinions are marked, then how many of those are right.
        "precision": _estimate(share(np.minimum(marked, marked[:, None]), marked[:, None])),
    }
