"""What the page says of a run before its report is opened."""

from aspectly.insights.findings import no_change
from aspectly.insights.wording import change_words
from aspectly.runs.summary import Summary
from aspectly.server.page_schemas import Findings
from aspectly.server.wording import for_page

_CHANGES_SHOWN = 5


def findings(summary: Summary) -> Findings:
    """The summary, the latest changes, and what was left out."""
    about, issues, changes = summary.about, summary.issues, dict[str, str]()
    for one, change in issues.latest_changes[:_CHANGES_SHOWN]:
        changes.setdefault(one.issue.name, change_words(change, about.unit))
    undated = "No change can be seen, since there are no dates." * (not issues.figures.timeline)
    skipped = [f"Rows {why}, which are left out: {count:,}" for count, why, _ in about.skipped]
    return Findings(
        reviews=summary.figures.reviews,
        unit=about.unit,
        sources=list(about.sources),
        summary=str(summary.text),
        notes=[for_page(note) for note in (*skipped, *about.notes)],
        changes=changes,
        why_no_changes=undated or no_change(issues.figures, about.unit),
    )
