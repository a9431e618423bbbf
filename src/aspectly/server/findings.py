"""What the page says of a run before its report is opened."""

from aspectly.insights.wording import change_words
from aspectly.runs.summary import Summary
from aspectly.server.page_schemas import Findings
from aspectly.server.wording import for_page

_CHANGES_SHOWN = 5


def _why_no_changes(summary: Summary) -> str:
    figures = summary.issues.figures
    if not figures.timeline:
        return "The reviews have no dates that could show a change."
    if not figures.is_tested_for_trends:
        return "There are too few reviews to tell whether any issue rose or fell."
    return "No issue rose or fell by more than chance would explain."


def findings(summary: Summary) -> Findings:
    """The summary, the latest changes, and what was left out."""
    about, latest = summary.about, summary.issues.latest_changes[:_CHANGES_SHOWN]
    skipped = [f"Rows {why}, which are left out: {count:,}" for count, why, _ in about.skipped]
    return Findings(
        reviews=summary.figures.reviews,
        unit=about.unit,
        sources=list(about.sources),
        summary=str(summary.text),
        notes=[for_page(note) for note in (*skipped, *about.notes)],
        changes={one.issue.name: change_words(change, about.unit) for one, change in latest},
        why_no_changes="" if latest else _why_no_changes(summary),
    )
