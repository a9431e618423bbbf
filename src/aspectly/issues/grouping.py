"""Give each stored statement its issue: find the issues in a sample, then assign all."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.discovery import (
    FEWEST_REVIEWS,
    Cluster,
    Sample,
    described,
    discover,
    nearest_centres,
)
from aspectly.issues.exclusions import without_excluded
from aspectly.issues.issue import ISSUE_KINDS, Issue
from aspectly.issues.matching import match
from aspectly.store.database import Database

# Clustering takes time and memory by the square of this. It finds an issue of one in a thousand.
_SAMPLED = 3000
_BATCH = 8192
_DESCRIPTIONS_KEPT, _MOST_KEPT = 2000, 50_000
_MOST_EXPRESSIONS = 20_000
ISSUE_KIND = """CASE
    WHEN kind = 'request' THEN 'request' WHEN strength < 0 THEN 'problem'
    WHEN strength > 0 THEN 'praise'
END"""


@dataclass(frozen=True)
class Grouped:
    """The issues of a corpus.

    Attributes:
        issues: The given ones, then those that were found, which have no topic yet.
        subjects: By an issue's name, a term for what it is about. One with no reviews has none.
        table: The name of a table with the `row`, `number`, `issue`, `similarity` and `subject` of
            each concrete opinion. One that fits no issue still has a subject.
    """

    issues: list[Issue]
    subjects: dict[str, str]
    table: str


@dataclass(frozen=True)
class IssueGrouping:
    """Groups the statements of stored opinions.

    Attributes:
        opinions: A table of them, each with its `usual_term`, which is NULL for the product itself.
        counted: A query for the `row` of each review that may shape the issues.
        brands: Words that no name may hold.
    """

    database: Database
    catalogue: Catalogue
    opinions: str
    counted: str
    brands: Collection[str]

    def _statements(self, kind: str) -> str:
        return f"(FROM {self.opinions} WHERE vector IS NOT NULL AND {ISSUE_KIND} = '{kind}')"

    def _sample(self, kind: str) -> Sample:
        # The draw goes by what is said, and by which copy of that this is, not by the row.
        rows = self.database.rows(
            f"""
            SELECT vector, row, statement, usual_term FROM {self._statements(kind)} JOIN (
                SELECT row, number, hash(
                    said, row_number() OVER (PARTITION BY said ORDER BY row)
                ) AS sample_key
                FROM (
                    SELECT row, hash(vector) AS said, min(number) AS number
                    FROM {self._statements(kind)} SEMI JOIN ({self.counted}) USING (row)
                    GROUP BY ALL
                )
                ORDER BY sample_key LIMIT {_SAMPLED}
            ) USING (row, number)
            ORDER BY sample_key
            """
        )
        stored, reviews, clauses, terms = zip(*rows, strict=True) if rows else ((),) * 4
        vectors = self.catalogue.of_statements(stored, clauses)
        return Sample(kind, vectors, np.array(reviews, np.int64), clauses, terms)

    @cached_property
    def _discovered(self) -> dict[str, tuple[Sample, list[Cluster]]]:
        """No given issue changes these, so a second call of `group`, after an edit, is quick."""
        samples = map(self._sample, ISSUE_KINDS)
        return {x.kind: (x, discover(x, self.catalogue, self.brands)) for x in samples}

    @cached_property
    def _described(self) -> Callable[[str, tuple[int, ...]], Cluster]:
        @lru_cache(_DESCRIPTIONS_KEPT)
        def describe(kind: str, members: tuple[int, ...]) -> Cluster:
            return described(self._discovered[kind][0], list(members), self.catalogue, self.brands)

        return describe

    def _of_kind(
        self, kind: str, given: Sequence[Issue], rewords: bool
    ) -> Iterator[tuple[Issue, Cluster]]:
        sample, found = self._discovered[kind]
        centres, new = match(given, sample, found, self.catalogue) if len(sample.rows) else ([], [])
        issues = [*given[: len(centres)], *(Issue(x.name, kind, "", x.examples) for x in new)]
        centres += [one.centres for one in new]
        nearest, _ = nearest_centres(sample.vectors, centres)
        for at, (issue, own) in enumerate(zip(issues, centres, strict=True)):
            cluster = Cluster(own, issue.name, issue.topic.lower(), issue.examples)
            if members := np.flatnonzero(nearest == at).tolist():
                cluster = self._described(kind, tuple(members))
            if rewords and issue.topic:
                issue = _reworded(issue, cluster, self.catalogue)
            if members or not rewords:
                yield issue, replace(cluster, centres=own)

    def _read(self, kind: str) -> Iterator[list[Any]]:
        """Batches of row, number, vector and nearest catalogue entry, as arrays."""
        query = f"SELECT row, number, vector, statement FROM {self._statements(kind)}"
        for batch in self.database.batches(query, _BATCH):
            rows, numbers, stored, clauses = zip(*batch, strict=True)
            vectors = self.catalogue.of_statements(stored, clauses)
            entries, _ = self.catalogue.nearest(vectors, kind)
            yield [np.array(rows), np.array(numbers), vectors, entries]

    @cached_property
    def _kept(self) -> dict[str, list[list[Any]]]:
        few = (x for x in ISSUE_KINDS if self.database.count(self._statements(x)) <= _MOST_KEPT)
        return {kind: list(self._read(kind)) for kind in few}

    def _assigned(self, kind: str, clusters: Sequence[Cluster], first: int) -> Iterator[list[Any]]:
        """Batches of row, number, issue, similarity and nearest catalogue entry, as arrays."""
        for rows, numbers, vectors, entries in self._kept.get(kind) or self._read(kind):
            issues, similarities = nearest_centres(vectors, [one.centres for one in clusters])
            issues = np.where(issues < 0, -1, issues + first)
            yield [rows, numbers, issues, similarities, entries]

    def group(self, given: Sequence[Issue] = (), rewords: bool = False) -> Grouped:
        """Keep the `given` issues, and find the others.

        With `rewords`, the given ones keep no words that came from other reviews than these.
        """
        found: list[tuple[Issue, Cluster]] = []
        batches = [[np.zeros(0, np.int32)] * 3 + [np.zeros(0, np.float32), np.zeros(0, np.int32)]]
        for kind in ISSUE_KINDS:
            own = list(self._of_kind(kind, [x for x in given if x.kind == kind], rewords))
            batches += self._assigned(kind, [cluster for _, cluster in own], len(found))
            found += own
        columns = ("row", "number", "code", "similarity", "entry")
        arrays = dict(zip(columns, map(np.concatenate, zip(*batches, strict=True)), strict=True))
        del batches
        assigned = self.database.from_arrays("assigned", arrays)
        counts = f"SELECT code, count(DISTINCT row) FROM {assigned} SEMI JOIN ({self.counted})"
        sizes: dict[int, int] = dict(self.database.rows(f"{counts} USING (row) GROUP BY code"))
        kept = {
            code: one
            for code, one in enumerate(found)
            if one[0].topic or sizes.get(code, 0) >= FEWEST_REVIEWS
        }
        issues = _uniquely_named([issue for issue, _ in kept.values()], bool(given))
        names = dict(zip(kept, (issue.name for issue in issues), strict=True))
        subjects = {names[code]: kept[code][1].subject for code in kept if code in sizes}
        table = self.database.table(
            "statements",
            f"""
            SELECT
                row, number, ($names::VARCHAR[])[code + 1] AS issue, similarity,
                coalesce(
                    ($subjects::VARCHAR[])[code + 1], ($entries::VARCHAR[])[entry + 1]
                ) AS subject
            FROM {assigned}
            """,
            {
                "names": [names.get(code) for code in range(len(found))],
                "subjects": [subjects.get(names.get(code, "")) for code in range(len(found))],
                "entries": self.catalogue.subjects,
            },
        )
        self.database.drop(assigned)
        issues = without_excluded(self.database, self.opinions, table, issues, rewords)
        absent = [one for one in given if not rewords and one.name not in names.values()]
        return Grouped([*issues, *absent], subjects, table)

    def subjects_only(self) -> Grouped:
        """For opinions that have no statements: what the unnamed ones' expressions are about."""
        unnamed = f"(FROM {self.opinions} WHERE usual_term IS NULL AND expression <> '')"
        query = f"SELECT expression FROM {unnamed} GROUP BY 1 ORDER BY count(*) DESC, 1"
        expressions = [x for (x,) in self.database.rows(f"{query} LIMIT {_MOST_EXPRESSIONS}")]
        subjects = self.catalogue.subjects_of(expressions)
        records = ({"expression": x, "subject": y} for x, y in subjects.items())
        implied = self.database.load(
            "implied", dict.fromkeys(("expression", "subject"), "VARCHAR"), records
        )
        query = "SELECT row, number, NULL::VARCHAR AS issue, NULL::FLOAT AS similarity, subject"
        query += f" FROM {unnamed} JOIN {implied} USING (expression)"
        return Grouped([], {}, self.database.table("statements", query))


def _reworded(issue: Issue, cluster: Cluster, catalogue: Catalogue) -> Issue:
    """Any name but the catalogue's may be a clause of a review that was left out."""
    name = issue.name if issue.name in catalogue.names else cluster.name
    return replace(issue, name=name, examples=cluster.examples)


def _uniquely_named(issues: Sequence[Issue], flags_new: bool) -> list[Issue]:
    """An issue from the file keeps its name, and a found one makes way."""
    taken, named = set(), {}
    for at, issue in sorted(enumerate(issues), key=lambda one: not one[1].topic):
        name, count = issue.name, 1
        while name.casefold() in taken:
            name = f"{issue.name} ({(count := count + 1)})"
        taken.add(name.casefold())
        named[at] = replace(issue, name=name, is_new=flags_new and not issue.topic)
    return [named[at] for at in range(len(issues))]
