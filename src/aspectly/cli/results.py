"""What `analyze` and `report` print."""

import textwrap

import click

from aspectly.cli.display import print_styled, print_table, room_beside
from aspectly.insights.figures import Figures
from aspectly.insights.findings import group_gaps, latest_changes, no_gap
from aspectly.insights.intervals import Interval
from aspectly.insights.issue_figures import CountedIssue, IssueFigures
from aspectly.insights.wording import change_dates, percent, rating_gap
from aspectly.progress import messages
from aspectly.runs.folder import REPORT, TOPICS, RunFolder
from aspectly.runs.summary import Summary
from aspectly.text.language import ENGLISH
from aspectly.text.language_names import language_mix

_SHOWN, _SHOWN_FINDINGS = 8, 5
_ISSUE_TABLES = {
    "problem": ("What to fix", 8),
    "request": ("What people ask for", 3),
    "praise": ("What they value", 5),
}
_SHORTEST_QUOTE = 24


def _title(title: str, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total:,})" if total > shown else title


def _notes(issues: IssueFigures, one: CountedIssue) -> str:
    notes, timeline = ["new" * one.issue.is_new], issues.figures.timeline
    if one.trend and timeline:
        periods = timeline.periods
        since = periods.labels[periods.index_of(one.trend.start)]
        notes.append(f"{'up' if one.trend.is_rising else 'down'} since {since}")
    return ", ".join(filter(None, notes))


def _cost(cost: Interval | None, unit: str) -> str:
    if not cost:
        return ""
    return f"{rating_gap(cost.value)} {unit}" if cost.low > 0 else "unclear"


def _issue_table(summary: Summary, kind: str) -> None:
    issues, (title, most) = summary.issues, _ISSUE_TABLES[kind]
    listed, figures = issues.of_kind(kind), summary.figures
    if not (shown := listed[:most]):
        return
    columns = {
        "Issue": [one.issue.name for one in shown],
        f"{summary.about.unit.capitalize()}s": [f"{one.reviews:,}" for one in shown],
        f"Of {figures.reviews:,}": [percent(one.share.value) for one in shown],
        "Adjusted cost": [_cost(one.cost, figures.rating_unit) for one in shown],
        "NPS cost": [_cost(one.nps_cost, "points") for one in shown],
        "Note": [_notes(issues, one) for one in shown],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    numbers = range(1, len(columns) - ("Note" in columns))
    room = room_beside([name, *cells] for name, cells in columns.items())
    if room >= _SHORTEST_QUOTE:
        said = (one.quotes[0].statement for one in shown)
        columns["They say"] = [textwrap.shorten(x, room, placeholder="...") for x in said]
    rows = zip(*columns.values(), strict=True)
    print_table(_title(title, most, len(listed)), list(columns), rows, numbers)


def _topic_table(summary: Summary) -> None:
    figures = summary.figures
    rows = [
        (name, *(f"{x[i]:,}" for x in (figures.mentions, figures.complaints, figures.praise)))
        for i, name in enumerate(figures.labels[: figures.ranked])
        if figures.mentions[i]
    ]
    header = ("Topic", f"{summary.about.unit.capitalize()}s", "Complaints", "Praise")
    print_table(_title("Topics", _SHOWN, len(rows)), header, rows[:_SHOWN], (1, 2, 3))


def _ranking(summary: Summary, is_praise: bool) -> None:
    figures = summary.figures
    counts = figures.praise if is_praise else figures.complaints
    rows = [
        (
            figures.labels[i],
            f"{counts[i]:,}",
            percent(counts[i] / figures.reviews),
            ", ".join(term for term, _ in figures.terms(i, 3, is_praise)),
            ", ".join(words for words, _ in figures.expressions(i, is_praise, 3)),
        )
        for i in figures.top(is_praise, _SHOWN)
    ]
    if rows:
        units = f"{summary.about.unit.capitalize()}s"
        header = ("Topic", units, f"Of {figures.reviews:,}", "Terms", "They say")
        print_table("Most praised" if is_praise else "Most criticised", header, rows, (1, 2))


def _change_table(figures: Figures, unit: str) -> None:
    rows = [
        (
            *(subject.name, subject.kind, one.kind, change_dates(one)),
            *(f"{one.reviews:,} of {one.total:,}", percent(one.after), percent(one.before)),
        )
        for subject, one in latest_changes(figures)
    ]
    if rows:
        label, units = figures.counted.labels.column.capitalize(), f"{unit.capitalize()}s"
        header = (label, "Kind", "Change", "When", units, "Share", "Baseline")
        title = _title("Latest changes", _SHOWN_FINDINGS, len(rows))
        print_table(title, header, rows[:_SHOWN_FINDINGS], (4, 5, 6))


def _group_tables(summary: Summary) -> None:
    figures, unit = summary.figures, summary.about.unit
    for column, groups in enumerate(figures.groups):
        rows = [
            (
                *(one.group, one.subject.name, f"{one.reviews:,} of {one.total:,}"),
                *(percent(one.reviews / one.total), percent(one.rest)),
            )
            for one in group_gaps([summary.issues.figures, figures], column)
        ]
        if not rows:
            print_styled([(no_gap(groups, unit), "")])
            click.echo()
            continue
        header = ("Group", "Said more often", f"{unit.capitalize()}s", "Share", "The rest")
        title = _title(f"Gaps by {groups.column}", _SHOWN_FINDINGS, len(rows))
        print_table(title, header, rows[:_SHOWN_FINDINGS], (2, 3, 4))


def _findings(summary: Summary) -> None:
    if summary.issues.listed:
        for kind in _ISSUE_TABLES:
            _issue_table(summary, kind)
        _topic_table(summary)
    else:
        _ranking(summary, is_praise=True)
        _ranking(summary, is_praise=False)
    _group_tables(summary)
    _change_table(summary.issues.or_topics(summary.figures), summary.about.unit)
    if summary.about.why_no_issues:
        click.echo(summary.about.why_no_issues)
    if text := summary.text:
        print_styled([(text, "bold")])


def show(summary: Summary, folder: RunFolder) -> None:
    """The counts and rankings go to standard output, and where the files are to standard error."""
    about, topics = summary.about, summary.topics
    found = summary.opinions_that_count
    click.echo(f"Found {found:,} opinions in {summary.figures.reviews:,} {about.unit}s.")
    if about.languages.keys() - {ENGLISH}:
        click.echo(f"Languages: {language_mix(about.languages)}.")
    for count, why, status in about.skipped:
        mix = about.languages_of(why)
        click.echo(f"Rows {why}: {count:,}{mix}, marked '{status}' and left out of the figures.")
    for count, what in ((about.unrated, "rating"), (about.undated, "date")):
        if count:
            click.echo(f"With no readable {what}: {count:,}.")
    click.echo()
    _findings(summary)
    if topics.new_terms:
        rows = (
            (name, "new topic" * (name in topics.new_topics), len(terms), ", ".join(terms[:6]))
            for name, terms in topics.new_terms.items()
        )
        print_table("Not in the topics file", ("Topic", "", "New terms", "Commonest"), rows, (2,))
    if (name := folder.topics_name()) != TOPICS:
        messages.print(f"Your edited {TOPICS} is as it was. This run's topics are in {name}.")
    messages.print(f"Wrote the tables to {folder.path}. Open {folder.path / REPORT}")
