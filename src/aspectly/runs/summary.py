"""From analysed reviews to the stored tables, the issues, the topics and the figures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aspectly.insights.advice import what_to_fix
from aspectly.insights.citing import Cited
from aspectly.insights.counting import count_labels
from aspectly.insights.digest import digest
from aspectly.insights.figures import Figures
from aspectly.insights.issue_figures import IssueFigures
from aspectly.insights.labels import LabelSet
from aspectly.report.about import About
from aspectly.report.page import render_report
from aspectly.report.quotes import Quotes, select_quotes
from aspectly.runs.assigning import assign
from aspectly.runs.languages import read_now, with_language_groups
from aspectly.runs.run import Run
from aspectly.runs.texts import texts_of
from aspectly.runs.topic_choice import TopicSettings
from aspectly.selection.duplicates import RowColumns
from aspectly.selection.status import with_duplicates
from aspectly.store.database import Database
from aspectly.store.files import Store, save_table
from aspectly.store.schema import ASSIGNMENTS, COUNTS, OPINIONS, REVIEWS
from aspectly.topics.topics import OTHER, OVERALL, Topics
from aspectly.writing.columns import Export
from aspectly.writing.exports import all_exports


@dataclass(frozen=True)
class Summary:
    """What a run found. It needs no database."""

    about: About
    topics: Topics
    figures: Figures
    issues: IssueFigures
    quotes: Quotes
    opinions: int
    opinions_that_count: int

    @property
    def text(self) -> Cited:
        """The findings in a few sentences. Empty if there is nothing to say."""
        if self.about.why_no_issues:
            return what_to_fix(self.figures, self.about.unit)
        return digest(self.issues, self.figures, self.about.unit, self.about.filters)

    def html(self) -> str:
        """The report."""
        return render_report(
            self.about, self.topics, self.figures, self.issues, self.quotes, self.text
        )


def _save_reviews(database: Database, run: Run, opinions: str, folder: Path) -> str:
    ids, dates = ({one[role] for one in run.inputs if one[role]} for role in ("id", "date"))
    columns = RowColumns(run.columns, ids, dates)
    query = f"""
        SELECT review.*, coalesce(found, 0) AS opinions
        FROM {with_duplicates(database, with_language_groups(database, run), columns)} AS review
        LEFT JOIN (SELECT row, count(*) AS found FROM {opinions} GROUP BY row) USING (row)
    """
    return save_table(database, folder, REVIEWS, query)


def _counted_texts(database: Database, reviews: str) -> Iterator[str]:
    counted = f"(FROM {reviews} WHERE {COUNTS})"
    for (text,) in database.stream(f"SELECT text FROM {texts_of(counted)}"):
        yield text


def _save_store(
    database: Database, run: Run, settings: TopicSettings, folder: Path
) -> tuple[Store, Topics]:
    opinions = save_table(database, folder, OPINIONS, f"FROM {run.opinions}")
    reviews = _save_reviews(database, run, opinions, folder)
    # Rows outside a filter shape the topics too, so that a filter in place changes none.
    counted = f"SELECT row, language FROM {reviews} WHERE status = 'ok'"
    texts, analysis = _counted_texts(database, reviews), run.record["settings"]
    topics, assigned = assign(database, opinions, counted, texts, settings, analysis)
    assignments = save_table(database, folder, ASSIGNMENTS, assigned)
    return Store(database, reviews, opinions, assignments), topics


def _notes(inputs: Sequence[Mapping[str, Any]]) -> list[str]:
    """What reading left out. Among several inputs, each note names those that it is about."""
    names = defaultdict[str, list[str]](list)
    for one in inputs:
        for note in one["notes"]:
            names[note].append(Path(one["path"]).name)
    notes = []
    for note, own in names.items():
        more = f" and {len(own) - 1:,} more" * (len(own) > 1)
        notes.append(f"{own[0]}{more}: {note}" if len(inputs) > 1 else note[:1].upper() + note[1:])
    return notes


def _why_no_issues(store: Store, settings: Mapping[str, Any]) -> str:
    def has_any(condition: str) -> bool:
        return bool(store.database.count(f"FROM {store.opinions} WHERE {condition} LIMIT 1"))

    if has_any("statement IS NOT NULL") or not has_any("true"):
        return ""
    if settings.get("aspects"):
        return "There are no issues, since --aspect judges only the aspects that you name."
    if settings.get("extractor", "joint") != "joint":
        return "There are no issues, since a rule method finds no statements to group."
    return (
        "There are no issues, since the run holds no concrete statements. If an older release or "
        "model made it, `aspectly report --reanalyze` finds them."
    )


def _about(store: Store, run: Run) -> About:
    statuses = store.database.rows(
        f"SELECT status, count(*) FROM {store.reviews} WHERE selected GROUP BY 1 ORDER BY min(row)"
    )
    ((unrated, undated),) = store.database.rows(
        f"SELECT count(*) - count(rating), count(*) - count(date) FROM {store.reviews} "
        f"WHERE {COUNTS}"
    )
    inputs = run.inputs

    def languages(status: str) -> Counter[str]:
        query = f"""
            SELECT language, count(*) FROM {store.reviews}
            WHERE selected AND status = '{status}' AND language IS NOT NULL
            GROUP BY 1 ORDER BY 2 DESC, 1
        """
        return Counter(dict(store.database.rows(query)))

    unread = languages("not_english")
    missed = Counter({code: unread[code] for code in read_now(run)})
    return About(
        sources=[Path(one["path"]).name for one in inputs],
        notes=_notes(inputs),
        filters=run.record.get("where", []),
        statuses=Counter(dict(statuses)),
        languages=languages("ok"),
        unread_languages=unread - missed,
        missed=missed.total(),
        unit=run.unit,
        unrated=unrated * any(one.get("rating") for one in inputs),
        undated=undated * any(one.get("date") for one in inputs),
        why_no_issues=_why_no_issues(store, run.record["settings"]),
    )


def topic_labels(names: Iterable[str]) -> LabelSet:
    """The topics, as labels to count."""
    return LabelSet("topic", list(names), unranked=(OTHER, OVERALL), general=(OVERALL,))


def summarise(
    database: Database, run: Run, settings: TopicSettings, folder: Path
) -> tuple[Summary, dict[str, Export]]:
    """Write the stored tables into a folder, and count them.

    Returns:
        What was found, and the query of each table to export, by its name.
    """
    store, topics = _save_store(database, run, settings, folder)
    labels = topic_labels(topics.terms)
    counted = count_labels(store, labels, run.by, drops_unused=bool(run.record.get("where")))
    figures = Figures(counted, run.scale(database))
    issues = IssueFigures(store, topics.issues, run.by, figures.scale)
    ((opinions, that_count),) = database.rows(
        f"SELECT coalesce(sum(opinions), 0), coalesce(sum(opinions) FILTER ({COUNTS}), 0) "
        f"FROM {store.reviews} WHERE selected"
    )
    quotes = select_quotes(store, counted, issues, run.by)
    summary = Summary(_about(store, run), topics, figures, issues, quotes, opinions, that_count)
    return summary, all_exports(store, figures, issues, run.columns, run.by)
