"""Count a run's issues and topics again after each edit, with no table or report written."""

import shutil
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aspectly.runs.assigning import Assigner
from aspectly.runs.topic_choice import TopicSettings
from aspectly.server.editing import Present
from aspectly.server.page_schemas import CountedIssue, CountedTopic, Quote, Quotes
from aspectly.store.database import Database
from aspectly.store.files import open_table
from aspectly.store.schema import OPINIONS, REVIEWS
from aspectly.topics.file import TopicsFile, as_given
from aspectly.topics.topics import OTHER, OVERALL, Topics
from aspectly.vectors.words import word_vectors

_TERMS_SHOWN = 80
_CONTEXT = 300
_OBJECTS = "SELECT table_type = 'VIEW', table_name FROM information_schema.tables"


def _quote(sentence: str, said: str, date: str | None, rating: float | None) -> Quote:
    before, found, after = sentence.partition(said)
    before = "…" * (len(before) > _CONTEXT) + before[-_CONTEXT:] if found else ""
    after = after[:_CONTEXT] + "…" * (len(after) > _CONTEXT)
    return Quote(sentence=sentence, before=before, said=said, after=after, date=date, rating=rating)


class Counter:
    """Assigns opinions just as a rebuild does, and keeps what no edit changes.

    It works on a copy of the store, so the run's folder may be written meanwhile.

    Attributes:
        reviews: How many count.
        topics: Those of the latest `count`, with their counts.
        present: The same, to edit.
    """

    def __init__(self, run: Path, settings: Mapping[str, Any], scratch: Path) -> None:
        self._database = database = Database(scratch)
        for table in (REVIEWS, OPINIONS):
            shutil.copyfile(run / table.file, scratch / table.file)
        reviews, self._opinions = (open_table(database, scratch, x) for x in (REVIEWS, OPINIONS))
        query = f"SELECT row, language, date, rating FROM {reviews} WHERE status = 'ok'"
        self._reviews = database.table("counted", query)
        counted = f"SELECT row, language FROM {self._reviews}"
        self.reviews = database.count(counted)
        self._assigner = Assigner(database, self._opinions, counted, settings)
        self._lasting = {*database.rows(_OBJECTS), *scratch.iterdir()}

    def close(self) -> None:
        """Free its memory and its files."""
        self._database.close()
        shutil.rmtree(self._database.scratch)

    def _forget_last_count(self) -> None:
        for is_view, name in set(self._database.rows(_OBJECTS)) - self._lasting:
            self._database.execute(f"DROP {'VIEW' if is_view else 'TABLE'} {name}")
        for path in self._database.scratch.glob("*.parquet"):
            if path not in self._lasting:
                path.unlink()

    def _reviews_by(self, label: str) -> dict[str, int]:
        query = f"SELECT {label}, count(DISTINCT row) FROM {self._assigned} GROUP BY 1"
        return defaultdict(int, self._database.rows(query))

    def _terms(self, topics: Topics, name: str) -> list[tuple[str, int]]:
        key, reviews = word_vectors().key, self._assigner.tally.reviews
        terms = [*topics.terms[name], *(topics.left_over if name == OTHER else ())]
        counted = ((term, reviews[key(term)]) for term in terms)
        return sorted((one for one in counted if one[1]), key=lambda one: -one[1])[:_TERMS_SHOWN]

    def _leading_keys(self) -> dict[str, str]:
        query = f"""
            SELECT issue, mode(lower(term)) FROM {self._assigned} JOIN {self._opinions}
            USING (row, number) WHERE issue IS NOT NULL GROUP BY issue
            HAVING 2 * list_max(map_values(histogram(lower(term)))) > count(*)
        """
        return {issue: word_vectors().key(term) for issue, term in self._database.rows(query)}

    def count(self, given: TopicsFile | None) -> None:
        """Assign every opinion under these topics."""
        self._forget_last_count()
        topics, query = self._assigner.assign(TopicSettings(given))
        self._assigned = self._database.table(
            "counted",
            f"SELECT row, number, topic, issue, similarity FROM ({query}) "
            f"SEMI JOIN {self._reviews} USING (row)",
        )
        by_topic, by_issue = self._reviews_by("topic"), self._reviews_by("issue")
        issues = defaultdict(list)
        for one in sorted(topics.issues, key=lambda one: -by_issue[one.name]):
            issues[one.topic].append(CountedIssue(**vars(one), reviews=by_issue[one.name]))
        names = sorted(topics.terms, key=lambda x: (x == OTHER, x == OVERALL, -by_topic[x]))
        self.topics = [
            CountedTopic(
                name=x, reviews=by_topic[x], issues=issues[x], terms=self._terms(topics, x)
            )
            for x in names
        ]
        self.present = Present(as_given(topics), self._leading_keys)

    def quotes(self, label: str, name: str, most: int, is_reversed: bool) -> Quotes:
        """A quote from each review of an `issue` or a `topic`, the most typical first."""
        nearest = f"""
            SELECT row, number, similarity FROM {self._assigned} WHERE {label} = $name
            QUALIFY row_number() OVER (PARTITION BY row ORDER BY similarity DESC, number) = 1
        """
        order = f"ORDER BY similarity {'ASC' if is_reversed else 'DESC'}, row"
        rows = self._database.rows(
            f"""
            SELECT
                sentence, coalesce(statement, expression, aspect, sentence), date::VARCHAR, rating
            FROM {self._opinions} JOIN ({nearest} {order} LIMIT {most}) USING (row, number)
            JOIN {self._reviews} USING (row) {order}
            """,
            {"name": name},
        )
        return Quotes(reviews=self._reviews_by(label)[name], quotes=[_quote(*x) for x in rows])
