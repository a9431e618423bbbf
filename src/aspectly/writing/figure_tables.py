"""The exported tables of figures."""

import math
from collections.abc import Iterator, Sequence

from aspectly.insights.comparing import Contrast
from aspectly.insights.figures import Figures
from aspectly.insights.intervals import THIN, share
from aspectly.insights.issue_figures import IssueFigures
from aspectly.store.database import Database
from aspectly.writing.columns import Export, of_rows, plain

_LISTED_TERMS = 8
_NO_COST = (None,) * 3
_VERDICTS = {1: "higher", 0: None, -1: "lower"}
_COST = plain(float, "rating_cost rating_cost_low rating_cost_high")
_COMPLAINT_SHARE = [
    *plain(int, "reviews complaints praise"),
    *plain(float, "complaint_share complaint_low complaint_high"),
]


def _rounded(*values: float | None) -> list[float | None]:
    return [None if x is None or math.isnan(x) else round(float(x), 4) + 0.0 for x in values]


def _label_rows(figures: Figures) -> Iterator[Sequence[object]]:
    mentioned, praised = (figures.share(x).value for x in (figures.mentions, figures.praise))
    complained = figures.share(figures.complaints)
    trends = {
        (trend.label, trend.is_praise): trend.direction
        for trend in (figures.timeline.trends if figures.timeline else ())
    }
    for i, label in enumerate(figures.labels):
        if i >= figures.ranked and not figures.mentions[i]:
            continue
        worst, bad, neutral, good, best, mixed = figures.split[i].tolist()
        cost = figures.cost(i) or _NO_COST
        yield (
            *(label, int(figures.mentions[i]), good + best, neutral, worst + bad, mixed),
            *(worst, best, int(figures.complaints[i]), int(figures.praise[i])),
            *_rounded(mentioned[i], *complained.at(i), praised[i], *cost),
            *(trends.get((i, False)), trends.get((i, True))),
            ", ".join(term for term, _ in figures.terms(i, _LISTED_TERMS)),
        )


def label_export(database: Database, figures: Figures) -> Export:
    """A row for each label, such as `topics`."""
    columns = [
        *plain(str, figures.counted.labels.column),
        *plain(int, "reviews positive neutral negative mixed very_negative very_positive"),
        *plain(int, "complaints praise"),
        *plain(float, "share complaint_share complaint_low complaint_high praise_share"),
        *_COST,
        *plain(str, "complaint_trend praise_trend terms"),
    ]
    return of_rows(database, columns, _label_rows(figures))


def issue_export(database: Database, issues: IssueFigures) -> Export:
    """A row for each issue that has reviews."""
    columns = [
        *plain(str, "issue topic kind"),
        *plain(int, "reviews"),
        *plain(float, "share share_low share_high"),
        *_COST,
        *plain(str, "trend"),
        *plain(bool, "new"),
        *plain(str, "quote"),
        *plain(float, "rating_gap nps_cost nps_cost_low nps_cost_high"),
    ]
    rows = (
        (
            *(one.issue.name, one.issue.topic, one.issue.kind, one.reviews),
            *_rounded(*one.share, *(one.cost or _NO_COST)),
            *(one.trend and one.trend.direction, one.issue.is_new, one.quotes[0].text),
            *_rounded(one.rating_gap, *(one.nps_cost or _NO_COST)),
        )
        for one in issues.listed
    )
    return of_rows(database, columns, rows)


def change_export(database: Database, figures: Figures) -> Export:
    """A row for each change, the latest first."""
    columns = [
        *plain(str, "issue topic change start end kind"),
        *plain(int, "reviews total baseline_reviews baseline_total"),
        *plain(float, "share baseline_share"),
    ]
    subjects, rows = figures.counted.labels.subjects, []
    for one in figures.timeline.changes if figures.timeline else ():
        issue, topic, kind = subjects[one.label, one.is_praise]
        counts = one.reviews, one.total, one.baseline_reviews, one.baseline_total
        shares = _rounded(one.after, one.before)
        rows.append((issue, topic, one.kind, str(one.start), str(one.end), kind, *counts, *shares))
    return of_rows(database, columns, rows)


def contrast_export(database: Database, contrast: Contrast) -> Export:
    """A row for each subject that either side has."""
    columns = [
        *plain(str, "issue topic kind change"),
        *plain(int, "first_reviews second_reviews first_total second_total"),
        *plain(float, "first_share second_share"),
        *plain(bool, "tested"),
    ]
    rows = (
        (
            *(*one.subject, one.change or None, *one.counts, *contrast.sizes),
            *_rounded(*(x / size for x, size in zip(one.counts, contrast.sizes, strict=True))),
            one.is_tested,
        )
        for one in contrast.differences
    )
    return of_rows(database, columns, rows)


def _group_rows(figures: Figures) -> Iterator[Sequence[object]]:
    for groups in figures.groups:
        complaints = groups.complaints
        for g, (name, size) in enumerate(zip(groups.names, groups.sizes.tolist(), strict=True)):
            for i, label in enumerate(figures.labels):
                counts = (size, int(complaints.counts[g, i]), int(groups.praise.counts[g, i]))
                shares = _rounded(*(part[g, i] for part in (*complaints.share, *complaints.gap)))
                verdicts = (_VERDICTS[x.sign[g, i]] for x in (complaints, groups.praise))
                yield (groups.column, name, label, *counts, *shares, size < THIN, *verdicts)


def group_export(database: Database, figures: Figures) -> Export:
    """A row for each group and label."""
    columns = [
        *plain(str, f"by group {figures.counted.labels.column}"),
        *_COMPLAINT_SHARE,
        *plain(float, "complaint_gap complaint_gap_low complaint_gap_high"),
        *plain(bool, "thin"),
        *plain(str, "complaint_verdict praise_verdict"),
    ]
    return of_rows(database, columns, _group_rows(figures))


def _period_rows(figures: Figures) -> Iterator[Sequence[object]]:
    if timeline := figures.timeline:
        periods, sizes = timeline.periods, timeline.periods.sizes
        shares = share(timeline.complaints, sizes[:, None])
        for p, period in enumerate(periods.labels):
            for i, label in enumerate(figures.labels):
                counts = map(int, (sizes[p], timeline.complaints[p, i], timeline.praise[p, i]))
                interval = _rounded(*(part[p, i] for part in shares))
                yield (period, label, *counts, *interval, periods.partial[p])


def period_export(database: Database, figures: Figures) -> Export:
    """A row for each period and label."""
    names = plain(str, f"period {figures.counted.labels.column}")
    columns = [*names, *_COMPLAINT_SHARE, *plain(bool, "partial")]
    return of_rows(database, columns, _period_rows(figures))
