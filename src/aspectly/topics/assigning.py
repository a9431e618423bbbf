"""Count the terms of stored opinions, and give each opinion its topic."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from aspectly.issues.grouping import Grouped
from aspectly.opinion import Opinion
from aspectly.store.database import Database
from aspectly.store.schema import OPINIONS, opinion_record
from aspectly.text.language import ENGLISH
from aspectly.text.markup import folded
from aspectly.topics.tally import Tally
from aspectly.topics.topics import OTHER, OVERALL, Topics, topic_namer
from aspectly.vectors.words import word_vectors

_LOOK_BACK = 20
_OFFSET = "(aspect_start - sentence_start)"
# People call the thing that they review "this …", and write a brand with a capital,
# as German does every noun.
_IS_POINTED_AT = rf"""regexp_matches(
    sentence[greatest({_OFFSET} - {_LOOK_BACK}, 0) + 1 : greatest({_OFFSET}, 0)],
    '(?i)\bth(is|ese) ([\pL\pN_]+ )?$'
)"""
_IS_NAMED = rf"""CASE WHEN {_OFFSET} >= 2 AND ascii(aspect) BETWEEN 65 AND 90
        AND language IS DISTINCT FROM 'de'
    THEN regexp_matches(sentence[{_OFFSET} - 1 : {_OFFSET} + 2], '^[a-z,] [A-Z][a-z\d]')
END"""


def _texts(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "VARCHAR")


def load_opinions(database: Database, reviews: Sequence[Sequence[Opinion]]) -> str:
    """A view of opinions that are not stored, given as a list for each review."""
    records = (
        {"row": row, "number": number, **opinion_record(opinion)}
        for row, opinions in enumerate(reviews)
        for number, opinion in enumerate(opinions)
    )
    return database.load("opinions", OPINIONS.types, records)


class Vocabulary:
    """The distinct terms and expressions of some opinions.

    The word vectors are asked once about each, and everything else is a join.
    """

    def __init__(self, database: Database, opinions: str) -> None:
        self._database, self._opinions = database, opinions
        self.has_statements = database.count(f"FROM {opinions} WHERE vector IS NOT NULL") > 0
        words = word_vectors()
        terms = (
            {"term": term, "key": words.key(term), "spelling": folded(term) or term}
            for term in self._distinct("term")
        )
        self._terms = database.load("terms", _texts("term", "key", "spelling"), terms)
        expressions = (
            {"expression": one, "usual_expression": folded(one)}
            for one in self._distinct("expression")
        )
        types = _texts("expression", "usual_expression")
        self._expressions = database.load("expressions", types, expressions)

    def _distinct(self, column: str) -> Iterator[str]:
        query = f"SELECT DISTINCT {column} FROM {self._opinions} WHERE {column} <> ''"
        return (value for (value,) in self._database.stream(query))

    def tally(self, reviews: str) -> Tally:
        """Count the terms of the reviews whose `row` and `language` a query gives."""
        database, tally = self._database, Tally()
        counted = f"(FROM {self._opinions} JOIN ({reviews}) USING (row))"
        by_key = f"""
            SELECT
                key, count(*), count(*) FILTER (is_pointed_at), count(*) FILTER (is_named),
                count(*) FILTER (is_bare), count(*) FILTER (is_foreign)
            FROM (
                SELECT
                    key, row, count(statement) = 0 AND bool_or(strength <> 0) AS is_bare,
                    bool_or({_IS_POINTED_AT}) AS is_pointed_at, bool_or({_IS_NAMED}) AS is_named,
                    bool_or(language <> '{ENGLISH}') AS is_foreign
                FROM {counted} JOIN {self._terms} USING (term) GROUP BY key, row
            )
            GROUP BY key ORDER BY key
        """
        counters = tally.reviews, tally.pointed, tally.named, tally.bare, tally.foreign
        for key, *counts in database.rows(by_key):
            for counter, count in zip(counters, counts, strict=True):
                if count:
                    counter[key] = count
        if not self.has_statements:
            tally.bare.clear()
        spellings = f"""
            SELECT key, spelling FROM {counted} JOIN {self._terms} USING (term)
            GROUP BY key, spelling
            QUALIFY row_number() OVER (PARTITION BY key ORDER BY count(*) DESC, spelling) = 1
        """
        tally.spelling = dict(database.rows(spellings))
        return tally

    def with_usual_terms(self, tally: Tally, products: Collection[str]) -> str:
        """SQL for the opinions, with the `key` of any term but the `products`.

        Its `usual_term` is NULL if it is not English.
        """
        usual = (
            {"key": key, "usual_term": None if tally.is_foreign(key) else spelling}
            for key, spelling in tally.spelling.items()
            if key not in products
        )
        spelled = self._database.load("usual_terms", _texts("key", "usual_term"), usual)
        by_term = f"SELECT term, key, usual_term FROM {self._terms} JOIN {spelled} USING (key)"
        return f"(FROM {self._opinions} LEFT JOIN ({by_term}) USING (term))"

    def _term_topics(self, topics: Topics, tally: Tally) -> str:
        terms = (
            {"term": term, "own": topics.of_term(term), "usual": tally.spelling.get(key)}
            | {"is_pinned": key in topics.pinned}
            for term, key in self._database.stream(f"SELECT term, key FROM {self._terms}")
        )
        types = _texts("term", "own", "usual") | {"is_pinned": "BOOLEAN"}
        return self._database.load("term_topics", types, terms)

    def _with_issues(self, topics: Topics, grouped: Grouped, by_term: str) -> Topics:
        """Put each found issue where most of its terms are pinned, or else with its subject."""
        votes = f"""
            SELECT issue, mode(own ORDER BY own) FILTER (is_pinned)
            FROM {grouped.table} JOIN {self._opinions} USING (row, number)
            LEFT JOIN {by_term} USING (term)
            GROUP BY issue HAVING 3 * count(*) FILTER (is_pinned) >= count(*)
        """
        pinned: dict[str, str] = dict(self._database.rows(votes)) if topics.pinned else {}
        terms, named, issues = dict(topics.terms), topic_namer(topics.terms), []
        for issue in grouped.issues:
            subject = grouped.subjects.get(issue.name, issue.topic.lower())
            topic = issue.topic if issue.topic in topics.terms else pinned.get(issue.name)
            topic = topic or topics.of_term(subject)
            if topic in (None, OVERALL):
                is_listed, topic = topic == OVERALL, named(subject.capitalize())
                terms[topic] = list(
                    dict.fromkeys(terms.get(topic, []) + [subject] * (not is_listed))
                )
            issues.append(replace(issue, topic=topic))
        added = [name for name in terms if name not in topics.terms]
        order = sorted(terms, key=lambda name: name in (OVERALL, OTHER))
        return replace(
            topics,
            terms={name: terms[name] for name in order},
            new_topics=topics.new_topics + added * topics.is_from_file,
            issues=issues,
        )

    def assign(self, topics: Topics, tally: Tally, grouped: Grouped) -> tuple[Topics, str]:
        """The topics with their issues, and SQL for the rows of the stored assignments.

        An opinion's issue decides its topic. With no issue, its term does. If there is none either,
        or it names the whole product, then the subject of what it says does. Only a bare verdict
        is left for Overall.
        """
        database, by_term = self._database, self._term_topics(topics, tally)
        topics = self._with_issues(topics, grouped, by_term)
        issues = ({"issue": one.name, "of_issue": one.topic} for one in topics.issues)
        by_issue = database.load("issue_topics", _texts("issue", "of_issue"), issues)
        found = database.rows(f"SELECT DISTINCT subject FROM {grouped.table}")
        subjects = ({"subject": x, "of_subject": topics.of_term(x)} for (x,) in found)
        by_subject = database.load("subject_topics", _texts("subject", "of_subject"), subjects)
        query = f"""
            SELECT
                row, number, topic, if(topic = own, usual, NULL) AS usual_term, usual_expression,
                if(topic = of_issue AND topic <> '{OTHER}', issue, NULL) AS issue, similarity
            FROM (
                SELECT
                    row, number, own, usual, usual_expression, issue, of_issue, similarity,
                    term IS NULL OR own = '{OVERALL}' AS is_whole,
                    coalesce(
                        if(is_pinned, own, NULL), of_issue,
                        nullif(own, '{OVERALL}'), nullif(of_subject, '{OVERALL}'),
                        if(subject IS NULL AND is_whole, '{OVERALL}', '{OTHER}')
                    ) AS topic
                FROM {self._opinions}
                LEFT JOIN {grouped.table} USING (row, number)
                LEFT JOIN {by_term} USING (term)
                LEFT JOIN {self._expressions} USING (expression)
                LEFT JOIN {by_issue} USING (issue)
                LEFT JOIN {by_subject} USING (subject)
            )
        """
        return topics, query
