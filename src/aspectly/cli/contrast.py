"""What `compare` prints."""

from collections.abc import Iterator

import numpy as np

from aspectly.cli.display import print_styled, print_table
from aspectly.insights.comparing import Contrast
from aspectly.insights.intervals import THIN
from aspectly.insights.labels import Floats
from aspectly.insights.net_promoter import net_promoter
from aspectly.insights.ratings import Scale
from aspectly.insights.wording import counted, listing, net_promoter_words, percent
from aspectly.runs.run import Run


def _about_side(ratings: Floats, unit: str, scale: Scale) -> Iterator[str]:
    yield counted(len(ratings), unit)
    if not np.isnan(ratings).all():
        yield f"mean rating {np.nanmean(ratings):.2f}"
    if scale.is_net_promoter and (found := net_promoter(ratings)):
        yield f"Net Promoter Score {net_promoter_words(found)}"


def _conclusion(contrast: Contrast, unit: str) -> str:
    label, rows = contrast.label, contrast.differences
    other = "other " * any(one.change for one in rows)
    if min(contrast.sizes) < THIN or not any(one.is_tested for one in rows):
        return f"There are too few {unit}s to tell whether any {other}{label} differs."
    names = {(x.subject.issue, x.subject.topic) for x in rows}
    untested = len(names - {(x.subject.issue, x.subject.topic) for x in rows if x.is_tested})
    rare = f" Too rare to test: {counted(untested, label)}." if untested else ""
    return f"No {other}{label} differs by more than chance would explain.{rare}"


def show_contrast(contrast: Contrast, run: Run, scale: Scale) -> None:
    """The two sides, then the clear differences, the largest first."""
    if where := run.record.get("where"):
        print_styled([(f"Only {run.unit}s where {listing(where, len(where))}.", "")])
    for title, side, ratings in zip(
        ("First", "Second"), contrast.names, contrast.ratings, strict=True
    ):
        about = ", ".join(_about_side(ratings, run.unit, scale))
        print_styled([(f"{title}, {side}: ", "bold"), (about, "")])
    print_styled([])
    rows = [
        (
            *(one.subject.name, one.subject.kind, one.change),
            *(f"{percent(x / n)} ({x:,})" for x, n in zip(one.counts, contrast.sizes, strict=True)),
        )
        for one in contrast.differences
        if one.change
    ]
    if rows:
        print_table(
            "", (contrast.label.capitalize(), "Kind", "Change", "First", "Second"), rows, (3, 4)
        )
    print_styled([(_conclusion(contrast, run.unit), "")])
