"""Find the rows that are one review, given twice."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from aspectly.reading.names import plain_name
from aspectly.store.database import Database, single_spaced
from aspectly.store.schema import COUNTS

# Two people may well write "Great phone, fast delivery" on one day. They do not write this much.
_SHORTEST_COPY = 100
# Below this many ids for each distinct review, the ids name something else, such as products.
_IDS_PER_REVIEW = 0.8
_REVIEWER_COLUMN = re.compile(
    r"(?:reviews? )?(?:reviewer|author|user|customer|respondent|profile|guest|participant)"
    r" ?(?:name|id|email)?|(?:full |display |screen |nick ?)name|e ?mail(?: address)?"
)
_NOBODY = r"\W*|n/?a|none|null|unknown|anon\w*|guest|(.* )?(customer|user|buyer|shopper|guest)"
_TIME_OF_DAY = r"\d\d?:\d\d(:\d\d)?"
_SECONDS_PER_DAY = 86_400


class RowColumns(NamedTuple):
    """The names of a review's cells, and which of them any input uses as its id or its date."""

    names: Sequence[str]
    ids: Container[str]
    dates: Container[str]


def _time_of_day(cell: str) -> str:
    """SQL for the time in a cell that also holds a date, or NULL. Midnight is a date alone."""
    seconds = rf"try_cast(regexp_extract({cell}, '^(\d{{10}})(\d{{3}})?$', 1) AS BIGINT)"
    written = f"nullif(regexp_extract({cell}, '{_TIME_OF_DAY}'), '')"
    return f"""CASE
        WHEN {seconds} IS NOT NULL THEN nullif({seconds} % {_SECONDS_PER_DAY}, 0)::VARCHAR
        WHEN NOT regexp_matches({cell}, '(^|[ T])(0?0:00(:00)?|12:00(:00)? ?[aA][mM])($|[^:])')
            THEN {written}
    END"""


def _has_own_time(database: Database, reviews: str, column: int) -> str:
    """SQL for whether a row has a time of day. One that most days share is only a time zone."""
    time = _time_of_day(f"cells[{column + 1}]")
    fixed = database.table(
        "fixed_times",
        f"""
        SELECT time FROM (SELECT {time} AS time, date FROM {reviews}) WHERE time IS NOT NULL
        GROUP BY time
        HAVING min(date) < max(date) AND 3 * count(*) > (SELECT count(*) FROM {reviews})
        """,
    )
    return f"coalesce({time} NOT IN (FROM {fixed}) AND {time} IS NOT NULL, false)"


def _names_its_writer(database: Database, reviews: str, columns: RowColumns) -> str:
    """SQL for whether a row has a reviewer or a time of day."""
    tests = ["false"]
    for at, name in enumerate(columns.names):
        if name in columns.ids:
            continue
        if _REVIEWER_COLUMN.fullmatch(plain_name(name)):
            tests.append(f"NOT regexp_full_match(lower(trim(cells[{at + 1}])), '{_NOBODY}')")
        elif name in columns.dates or plain_name(name) in ("time", "timestamp", "date", "datetime"):
            tests.append(_has_own_time(database, reviews, at))
    return " OR ".join(tests)


def _review_keys(database: Database, reviews: str) -> str:
    """A table of each review's hashed `content` and `id`, and whether it `is_long`."""
    return database.table(
        "review_keys",
        f"""
        SELECT
            row,
            hash(concat(date, ' ', rating, chr(10), words)) AS content,
            length(words) - len(texts) + 1 >= {_SHORTEST_COPY} AS is_long,
            if(trim(id) <> '', hash(id), NULL) AS id
        FROM (
            SELECT *, CASE WHEN len(texts) = 1 THEN {single_spaced("texts[1].text")} ELSE
                array_to_string([{single_spaced("one.text")} FOR one IN texts], chr(10))
            END AS words
            FROM {reviews} WHERE {COUNTS} AND NOT is_turn
        )
        """,
    )


def _telling_ids(database: Database, keys: str) -> str:
    """SQL for the ids that are given to one review more than once, and to no other."""
    repeated = database.table(
        "repeated_ids",
        f"""
        SELECT id, count(DISTINCT content) AS contents FROM {keys}
        WHERE id IN (SELECT id FROM {keys} GROUP BY id HAVING count(*) > 1) GROUP BY id
        """,
    )
    ids = database.value(f"SELECT count(DISTINCT id) FROM {keys}")
    reused = database.value(f"SELECT coalesce(sum(contents - 1), 0) FROM {repeated}")
    ids_name_reviews = ids >= _IDS_PER_REVIEW * (ids + reused)
    return f"(SELECT id FROM {repeated} WHERE contents = 1 AND {ids_name_reviews})"


def find_duplicates(database: Database, reviews: str, columns: RowColumns) -> str:
    """Create a table of each duplicate's `row`, and the earlier row that it is a `duplicate_of`.

    Rows with the same text, date and rating are one review if the text is long, if they share an
    id, or if they are equal throughout and have a reviewer or a time of day. An agent's script
    comes in every call, so turns of a transcript are never duplicates.

    Args:
        database: Where the tables are.
        reviews: The reviews, with the column `selected`.
        columns: What their cells are.
    """
    keys = _review_keys(database, reviews)
    twins = database.table(
        "twins",
        f"""
        FROM {keys}
        WHERE content IN (SELECT content FROM {keys} GROUP BY content HAVING count(*) > 1)
        """,
    )
    proof = "if(is_long, content, NULL)"
    if database.count(f"FROM {twins} WHERE NOT is_long"):
        proof = f"""CASE
            WHEN is_long THEN content
            WHEN twin.id IN {_telling_ids(database, keys)} THEN twin.id
            WHEN {_names_its_writer(database, reviews, columns)} THEN hash(to_json(cells))
        END"""
    duplicates = database.table(
        "duplicates",
        f"""
        SELECT row, min(row) OVER (PARTITION BY content, proof) AS duplicate_of
        FROM (
            SELECT row, content, {proof} AS proof FROM {reviews} JOIN {twins} AS twin USING (row)
        )
        WHERE proof IS NOT NULL QUALIFY duplicate_of < row
        """,
    )
    database.drop(keys, twins)
    return duplicates
