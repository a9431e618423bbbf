"""Find a run's issues and topics, and assign its opinions to them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.grouping import Grouped, IssueGrouping
from aspectly.runs.topic_choice import TopicSettings
from aspectly.store.database import Database
from aspectly.topics.assigning import Vocabulary
from aspectly.topics.grouping import brand_keys, product_keys
from aspectly.topics.topics import Topics


def _required(grouped: Grouped, settings: TopicSettings) -> set[str]:
    """The subjects of new issues, and those of given ones that the file lists as terms.

    They count however rare they are, so a run's own file ranks the terms as the run did.
    """
    listed = Topics({x: list(y) for x, y in settings.given.terms.items()} if settings.given else {})
    new = {grouped.subjects[x.name] for x in grouped.issues if not x.topic}
    return new | set(filter(listed.of_term, grouped.subjects.values()))


class Assigner:
    """Assigns one set of opinions, as often as a user edits the topics. See `assign`.

    Attributes:
        tally: The counts of the opinions' terms.
    """

    def __init__(
        self, database: Database, opinions: str, counted: str, analysis: Mapping[str, Any]
    ) -> None:
        self._database, self._counted, self._aspects = database, counted, analysis.get("aspects")
        self._vocabulary = Vocabulary(database, opinions)
        self.tally = tally = self._vocabulary.tally(counted)
        products = set(product_keys(tally))
        catalogue = Catalogue(Path(analysis["model"]) if analysis.get("model") else None)
        brands = {word for key in brand_keys(tally, products) for word in key.split()[:1]}
        self._with_terms = self._vocabulary.with_usual_terms(tally, products)
        self._grouping = IssueGrouping(database, catalogue, self._with_terms, counted, brands)

    def assign(self, settings: TopicSettings, texts: Iterable[str] = ()) -> tuple[Topics, str]:
        """The topics with their issues, and SQL for each opinion's assignment."""
        database, grouping, tally = self._database, self._grouping, replace(self.tally)
        if self._vocabulary.has_statements:
            grouped = grouping.group(
                list(settings.issues(tally, grouping.catalogue)), settings.drops_unused
            )
        else:
            kept = settings.given.issues if settings.given and not settings.drops_unused else ()
            grouped = replace(grouping.subjects_only(), issues=list(kept))
        said = f"{grouped.table} JOIN {self._with_terms} USING (row, number)"
        said = f"{said} SEMI JOIN ({self._counted}) USING (row)"
        said = database.table("said", f"SELECT row, issue, subject, key, usual_term FROM {said}")

        def reviews_by(column: str, condition: str) -> Counter[str]:
            query = f"SELECT {column}, count(DISTINCT row) FROM {said} WHERE {condition} GROUP BY 1"
            return Counter(dict(database.rows(f"{query} ORDER BY 1")))

        tally.subjects = reviews_by("subject", "issue IS NOT NULL OR key IS NULL")
        tally.in_issues = reviews_by("key", "issue IS NOT NULL AND key IS NOT NULL")
        foreign = f"{said} WHERE key IS NOT NULL AND usual_term IS NULL"
        # An issue's subject is surer than that of a stray statement.
        usual = "mode(subject ORDER BY subject)"
        usual = f"coalesce({usual} FILTER (issue IS NOT NULL), {usual})"
        query = f"SELECT key, {usual} FROM {foreign} GROUP BY key"
        tally.stands_for = dict(database.rows(query))
        database.drop(said)
        tally.required = _required(grouped, settings)
        topics = settings.topics(tally, texts, self._aspects)
        return self._vocabulary.assign(topics, tally, grouped)


def assign(
    database: Database,
    opinions: str,
    counted: str,
    texts: Iterable[str],
    settings: TopicSettings,
    analysis: Mapping[str, Any],
) -> tuple[Topics, str]:
    """The topics with their issues, and SQL for each opinion's assignment.

    Args:
        database: Where the tables are.
        opinions: The table of opinions.
        counted: A query for the `row` and `language` of each review that may shape the topics.
        texts: Those reviews' texts, for the paper's methods.
        settings: What to keep, or how to find it.
        analysis: The `settings` of `run.json`.
    """
    return Assigner(database, opinions, counted, analysis).assign(settings, texts)
