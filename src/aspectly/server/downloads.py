"""The files that the page offers, and what each holds."""

from contextlib import closing
from pathlib import Path

from aspectly.runs.stored import open_run
from aspectly.runs.summary import summarise
from aspectly.runs.topic_choice import TopicSettings
from aspectly.server.page_schemas import Download
from aspectly.store.database import Database
from aspectly.writing.formats import write_export

_TABLES = {
    "issues": ("Issues", "A row for each issue: its reviews, share, cost in rating and a quote."),
    "changes": ("Changes", "A row for each rise, fall, spike and new issue, with its dates."),
    "topics": ("Topics", "A row for each topic: its complaints, its praise and its terms."),
    "reviews": ("Your rows", "Every row that you gave, and whether it was counted."),
    "opinions": (
        "Opinions",
        "A row for each thing said: its sentence, sentiment, topic and issue.",
    ),
    "review_issues": ("Reviews by issue", "A row for each review and issue, for a pivot table."),
    "review_topics": ("Reviews by topic", "A row for each review and topic, for a pivot table."),
    "groups": ("Groups", "A row for each group and topic, if you chose groups to compare."),
    "periods": ("Periods", "A row for each period and topic, if the reviews have dates."),
}
DOWNLOADS = [
    Download(title=title, holds=holds, files=[f"{name}.xlsx", f"{name}.csv"])
    for name, (title, holds) in _TABLES.items()
]
TABLE_FILES = [name for one in DOWNLOADS for name in one.files]


def export_table(run: Path, topics: TopicSettings, path: Path) -> None:
    """Write the table that `path` names, in a format that the run's folder does not have.

    Raises:
        InputError: Excel cannot hold it.
    """
    with closing(Database(path.parent)) as database:
        _, exports = summarise(database, open_run(database, run), topics, path.parent)
        write_export(database, exports[path.stem], path)
