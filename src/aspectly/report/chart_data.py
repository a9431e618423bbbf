"""The figures that the page's script draws. It computes none of its own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from aspectly.insights.changes import RatingChanges
from aspectly.insights.figures import Figures, Timeline
from aspectly.insights.groups import MOST_GROUPS, Comparison
from aspectly.insights.intervals import THIN, Estimate, share
from aspectly.report.quotes import CHECKED_OPINIONS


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


def _timeline(timeline: Timeline) -> dict[str, Any]:
    periods = timeline.periods
    return {
        "labels": periods.labels,
        "starts": list(map(str, periods.starts)),
        "ends": list(map(str, periods.ends)),
        "partial": periods.partial,
        "sizes": periods.sizes.tolist(),
        **{
            name: {"counts": x.tolist(), "share": _estimate(share(x, periods.sizes[:, None]))}
            for name, x in (("complaints", timeline.complaints), ("praise", timeline.praise))
        },
        "changes": timeline.changes and _changes(timeline.changes),
    }


def chart_data(figures: Figures) -> dict[str, Any]:
    """As JSON-ready data."""
    marked = np.arange(CHECKED_OPINIONS + 1)
    return {
        "topics": figures.labels,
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
