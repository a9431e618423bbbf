"""What `analyze` and `report` print."""

import click

from aspectly.cli.display import print_styled, print_table
from aspectly.insights.advice import what_to_fix
from aspectly.progress import messages
from aspectly.runs.folder import REPORT, TOPICS, RunFolder
from aspectly.runs.summary import Summary

_SHOWN = 8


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


def show(summary: Summary, folder: RunFolder) -> None:
    """The counts and rankings go to standard output, and where the files are to standard error."""
    about, topics = summary.about, summary.topics
    found = summary.opinions_that_count
    click.echo(f"Found {found:,} opinions in {summary.figures.reviews:,} {about.unit}s.")
    for count, why, status in about.skipped:
        click.echo(f"Rows {why}: {count:,}, marked '{status}' and left out of the figures.")
    for count, what in ((about.unrated, "rating"), (about.undated, "date")):
        if count:
            click.echo(f"With no readable {what}: {count:,}.")
    click.echo()
    _ranking(summary, is_praise=True)
    _ranking(summary, is_praise=False)
    if advice := what_to_fix(summary.figures, about.unit):
        print_styled([(advice, "bold")])
    if topics.new_terms:
        rows = (
            (name, "new topic" * (name in topics.new_topics), len(terms), ", ".join(terms[:6]))
            for name, terms in topics.new_terms.items()
        )
        print_table("Not in the topics file", ("Topic", "", "New terms", "Commonest"), rows, (2,))
    if (name := folder.topics_name()) != TOPICS:
        messages.print(f"Your edited {TOPICS} is as it was. This run's topics are in {name}.")
    messages.print(f"Wrote the tables to {folder.path}. Open {folder.path / REPORT}")
