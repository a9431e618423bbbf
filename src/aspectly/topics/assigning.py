"""Count the terms of stored opinions, and give each opinion its topic."""

from collections import Counter
from collections.abc import Iterator, Sequence

from aspectly.opinion import Opinion
from aspectly.store.database import Database
from aspectly.store.schema import OPINIONS, opinion_record
from aspectly.text.markup import folded
from aspectly.topics.tally import Tally
from aspectly.topics.topics import OTHER, OVERALL, Topics
from aspectly.vectors.words import word_vectors

_LOOK_BACK = 20
_OFFSET = "(aspect_start - sentence_start)"
# People call the thing that they review "this …", and write a brand with a capital.
_IS_POINTED_AT = rf"""regexp_matches(
    sentence[greatest({_OFFSET} - {_LOOK_BACK}, 0) + 1 : greatest({_OFFSET}, 0)],
    '(?i)\bth(is|ese) ([\pL\pN_]+ )?$'
)"""
_IS_NAMED = rf"""CASE WHEN {_OFFSET} >= 2 AND ascii(aspect) BETWEEN 65 AND 90
    THEN regexp_matches(sentence[{_OFFSET} - 1 : {_OFFSET} + 2], '^[a-z,] [A-Z][a-z\d]')
END"""


def _texts(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "VARCHAR")


class Vocabulary:
    """The distinct terms and expressions of some opinions.

    The word vectors are asked once about each, and everything else is a join.
    """

    def __init__(self, database: Database, opinions: str) -> None:
        self._database, self._opinions = database, opinions
        words = word_vectors()
        terms = (
            {"term": term, "key": words.key(term), "spelling": folded(term) or term}
            for term in self._distinct("term")
        )
        self._terms = database.load("terms", _texts("term", "key", "spelling"), terms)
        expressions = (
            {"expression": one, "usual_expression": folded(one), "subject": words.subject(one)}
            for one in self._distinct("expression")
        )
        types = _texts("expression", "usual_expression", "subject")
        self._expressions = database.load("expressions", types, expressions)

    @classmethod
    def of(cls, database: Database, reviews: Sequence[Sequence[Opinion]]) -> "Vocabulary":
        """That of opinions which are not stored, given as a list for each review."""
        records = (
            {"row": row, "number": number, **opinion_record(opinion)}
            for row, opinions in enumerate(reviews)
            for number, opinion in enumerate(opinions)
        )
        return cls(database, database.load("opinions", OPINIONS.types, records))

    def _distinct(self, column: str) -> Iterator[str]:
        query = f"SELECT DISTINCT {column} FROM {self._opinions} WHERE {column} <> ''"
        return (value for (value,) in self._database.stream(query))

    def tally(self, rows: str | None = None) -> Tally:
        """Count the terms of the reviews whose `row` a query gives, or of all."""
        database, tally = self._database, Tally()
        counted = self._opinions
        if rows:
            counted = f"(FROM {self._opinions} SEMI JOIN ({rows}) USING (row))"
        by_key = f"""
            SELECT key, count(*), count(*) FILTER (is_pointed_at), count(*) FILTER (is_named)
            FROM (
                SELECT
                    key, row,
                    bool_or({_IS_POINTED_AT}) AS is_pointed_at, bool_or({_IS_NAMED}) AS is_named
                FROM {counted} JOIN {self._terms} USING (term) GROUP BY key, row
            )
            GROUP BY key ORDER BY key
        """
        for key, reviews, pointed, named in database.rows(by_key):
            tally.reviews[key] = reviews
            if pointed:
                tally.pointed[key] = pointed
            if named:
                tally.named[key] = named
        implied = f"""
            SELECT key, subject, count(DISTINCT row)
            FROM {counted} JOIN {self._expressions} USING (expression)
            LEFT JOIN {self._terms} USING (term)
            WHERE subject IS NOT NULL GROUP BY ALL ORDER BY ALL
        """
        tally.implied = Counter({(key, one): count for key, one, count in database.rows(implied)})
        spellings = f"""
            SELECT key, spelling FROM {counted} JOIN {self._terms} USING (term)
            GROUP BY key, spelling
            QUALIFY row_number() OVER (PARTITION BY key ORDER BY count(*) DESC, spelling) = 1
        """
        tally.spelling = dict(database.rows(spellings))
        return tally

    def assignments(self, topics: Topics, tally: Tally) -> str:
        """SQL for each opinion's topic, with the usual spelling of its term and its expression.

        The term decides. If there is none, or it names the whole product, then the subject that the
        expression implies does, and the term is not listed under that topic.
        """
        database = self._database
        terms = (
            {"term": term, "topic": topics.of_term(term) or OTHER, "usual": tally.spelling.get(key)}
            for term, key in database.stream(f"SELECT term, key FROM {self._terms}")
        )
        by_term = database.load("term_topics", _texts("term", "topic", "usual"), terms)
        subjects = ({"subject": x, "topic": topics.of_term(x)} for x in word_vectors().subjects)
        by_subject = database.load("subject_topics", _texts("subject", "topic"), subjects)
        return f"""
            SELECT row, number, topic, if(topic = own, usual, NULL) AS usual_term, usual_expression
            FROM (
                SELECT
                    row, number, usual, usual_expression, by_term.topic AS own,
                    coalesce(nullif(own, '{OVERALL}'), by_subject.topic, '{OVERALL}') AS topic
                FROM {self._opinions}
                LEFT JOIN {by_term} AS by_term USING (term)
                LEFT JOIN {self._expressions} USING (expression)
                LEFT JOIN {by_subject} AS by_subject USING (subject)
            )
        """
