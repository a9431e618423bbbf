"""What `analyze` and `report` print."""

import textwrap

import click

from aspectly.cli.display import print_styled, print_table, room_beside
from aspectly.insights.issue_figures import CountedIssue, IssueFigures
from aspectly.insights.wording import percent, rating_gap
from aspectly.progress import messages
from aspectly.runs.folder import REPORT, TOPICS, RunFolder
from aspectly.runs.summary import Summary
from aspectly.text.language import ENGLISH
from aspectly.text.language_names import language_mix

_SHOWN = 8
_ISSUE_TABLES = {
    "problem": ("What to fix", 8),
    "request": ("What people ask for", 3),
    "praise": ("What they value", 5),
}
_SHORTEST_QUOTE = 24


def _title(title: str, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total:,})" if total > shown else title


def _notes(issues: IssueFigures, one: CountedIssue) -> str:
    notes = ["new" * one.issue.is_new, one.trend.direction if one.trend else ""]
    if found := issues.higher_in(one):
        column, group = found
        notes.append(f"higher in {issues.figures.groups[column].names[group]}")
    return ", ".join(filter(None, notes))


def _cost(one: CountedIssue, rating_unit: str) -> str:
    if cost := one.clear_cost:
        return f"{rating_gap(cost.value)} {rating_unit}"
    return "unclear" if one.cost else ""


def _issue_table(summary: Summary, kind: str) -> None:
    issues, (title, most) = summary.issues, _ISSUE_TABLES[kind]
    listed, figures = issues.of_kind(kind), summary.figures
    if not (shown := listed[:most]):
        return
    columns = {
        "Issue": [one.issue.name for one in shown],
        f"{summary.about.unit.capitalize()}s": [f"{one.reviews:,}" for one in shown],
        f"Of {figures.reviews:,}": [percent(one.share.value) for one in shown],
        "Adjusted cost": [_cost(one, figures.rating_unit) for one in shown],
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
            f"{counts[i] / figures.reviews:.1%}",
            ", ".join(term for term, _ in figures.terms(i, 3, is_praise)),
            ", ".join(words for words, _ in figures.expressions(i, is_praise, 3)),
        )
        for i in figures.top(is_praise, _SHOWN)
    ]
    if rows:
        units = f"{summary.about.unit.capitalize()}s"
        header = ("Topic", units, f"Of {figures.reviews:,}", "Terms", "They say")
        print_table("Most praised" if is_praise else "Most criticised", header, rows, (1, 2))


def _findings(summary: Summary) -> None:
    if summary.issues.listed:
        for kind in _ISSUE_TABLES:
            _issue_table(summary, kind)
        _topic_table(summary)
    else:
        _ranking(summary, is_praise=True)
        _ranking(summary, is_praise=False)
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
        mix = f" ({language_mix(about.unread_languages)})" * (status == "not_english")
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
