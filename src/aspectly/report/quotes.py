"""The reviews that a report carries: all of them, or a random sample that fits its size."""

import json
import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from aspectly.insights.counting import group_memberships, labelled_opinions
from aspectly.insights.issue_figures import IssueFigures
from aspectly.insights.labels import ReviewLabels
from aspectly.store.files import Store
from aspectly.store.schema import COUNTS

# In bytes, before compression. It keeps the file under 15 MB, and opens in a moment.
BUDGET = 22_000_000
# So that an issue's typical quotes, a rare topic and a small group are there, whatever the sample.
_RESERVE, _LONGEST_RESERVED = 2_000_000, 2500
_BYTES_PER_REVIEW, _BYTES_PER_OPINION = 50, 95
_SHORTEST_HEADLINE, _LONGEST_HEADLINE = 30, 169
_CHECKED_OPINIONS = 50
Headlines = dict[tuple[str, bool], tuple[str, str]]
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


@dataclass(frozen=True)
class Quotes:
    """What a report quotes.

    Attributes:
        data: JSON of the reviews, and of a random draw of opinions to check, as [row, position].
        is_sampled: Whether any review was left out.
        headlines: The sentence that reads best, after its column, by label and by whether it is
            praise.
        questions: The text columns that have an answer.
    """

    data: bytes
    is_sampled: bool
    headlines: Headlines
    questions: list[str]


def _headlines(store: Store, counted: ReviewLabels, chosen: str) -> Headlines:
    """A sentence that says one thing, and names it, reads best out of context."""
    rows = store.database.rows(
        f"""
        SELECT label, strength > 0 AS is_praise, arg_max((field, sentence), (merit, -row, -number))
        FROM (
            SELECT
                row, number, label, strength, field, sentence,
                confidence + (count(*) OVER (PARTITION BY row, sentence) = 1)::INTEGER
                    + if(term IS NULL, 0, 0.5) + if(expression IS NULL, 0, 3) AS merit
            FROM {labelled_opinions(store, counted.labels)} SEMI JOIN {chosen} USING (row)
            WHERE length(sentence) BETWEEN {_SHORTEST_HEADLINE} AND {_LONGEST_HEADLINE}
        )
        WHERE strength <> 0 GROUP BY label, is_praise
        """
    )
    return {(label, is_praise): said for label, is_praise, said in rows}


def _chosen_rows(store: Store, counted: ReviewLabels, issues: IssueFigures) -> tuple[str, bool]:
    """A table of the rows to quote, and whether it leaves any out."""
    typical = [quote.row for one in issues.listed for quote in one.quotes]
    sizes = store.database.table(
        "quote_sizes",
        f"""
        SELECT
            row, hash(row) AS sample_key, hash(groups) AS cell,
            {_BYTES_PER_REVIEW} + {_BYTES_PER_OPINION} * opinions + strlen(id)
                + list_sum(list_transform(texts, lambda one: strlen(one.text)))::BIGINT AS size
        FROM {store.reviews} WHERE {COUNTS}
        """,
    )
    chosen = store.database.table(
        "quoted",
        f"""
        SELECT row, bool_or(is_random) AS is_random FROM (
            SELECT row, true AS is_random FROM {sizes}
            QUALIFY sum(size) OVER (ORDER BY sample_key, row) <= {BUDGET}
            UNION ALL
            SELECT row, false FROM {sizes} WHERE row IN (
                SELECT min(row) FROM {counted.table} JOIN {sizes} USING (row)
                WHERE size <= {_LONGEST_RESERVED} GROUP BY label, sentiment, cell
            )
            QUALIFY sum(size) OVER (ORDER BY row) <= {_RESERVE}
            UNION ALL
            SELECT row, false FROM {sizes} WHERE row IN (SELECT unnest($typical::BIGINT[]))
            QUALIFY sum(size) OVER (ORDER BY size, row) <= {_RESERVE}
        )
        GROUP BY row
        """,
        {"typical": typical},
    )
    store.database.drop(sizes)
    return chosen, store.database.count(f"FROM {chosen} WHERE is_random") < len(counted.ratings)


def _packed_reviews(
    store: Store,
    counted: ReviewLabels,
    issues: IssueFigures,
    chosen: str,
    by: Sequence[str],
    questions: Sequence[str],
) -> Iterator[tuple[int, bool, int, bytes]]:
    """Each review's row, whether it is of the random sample, its opinions' number and its JSON.

    The order of the values is the one that `reviews.js` unpacks.
    """
    database = store.database
    groups = [defaultdict[int, list[str]](list) for _ in by]
    for column, names in zip(by, groups, strict=True):
        members = f"FROM {group_memberships(store, column)} SEMI JOIN {chosen} USING (row)"
        for row, name in database.rows(f"{members} ORDER BY ALL"):
            names[row].append(name)
    opinions = defaultdict[int, list[list[Any]]](list)
    codes = {one.issue.name: one.label for one in issues.listed}
    for row, field, issue, *values in database.stream(
        f"""
        SELECT
            row, field, issue, round(similarity::DOUBLE, 3), (kind = 'request')::INTEGER,
            label, sentiment, strength, round(confidence, 2),
            coalesce(usual_term, ''), coalesce(usual_expression, ''),
            sentence_start, sentence_end, aspect_start, aspect_end,
            expression_start, expression_end, statement_start, statement_end
        FROM {labelled_opinions(store, counted.labels)}
        JOIN (FROM {counted.table} SEMI JOIN {chosen} USING (row)) USING (row, label)
        ORDER BY row, number
        """
    ):
        opinions[row].append([field, codes.get(issue), *values])
    for row, is_random, texts, *about in database.stream(
        f"SELECT row, is_random, texts, id, rating, date, language "
        f"FROM {store.reviews} JOIN {chosen} USING (row) ORDER BY row"
    ):
        fields = [one["field"] for one in texts]
        own = [[fields.index(field), *values] for field, *values in opinions.pop(row, ())]
        said = list(map(questions.index, fields)), [one["text"] for one in texts]
        packed = [row, *about, [names[row] for names in groups], *said, own]
        yield row, is_random, len(own), _encode(packed).encode()


def _drawn(sample: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A random draw of opinions, as (row, position), given each row's number of opinions."""
    ends = [0, *accumulate(count for _, count in sample)]
    drawn = random.Random(0).sample(range(ends[-1]), min(_CHECKED_OPINIONS, ends[-1]))
    places = ((bisect_right(ends, number) - 1, number) for number in drawn)
    return [(sample[at][0], number - ends[at]) for at, number in places]


def select_quotes(
    store: Store, counted: ReviewLabels, issues: IssueFigures, by: Sequence[str]
) -> Quotes:
    """Choose the reviews to quote, and pack them with their opinions' topics and issues."""
    chosen, is_sampled = _chosen_rows(store, counted, issues)
    fields = f"SELECT unnest(texts).field FROM {store.reviews} WHERE {COUNTS}"
    questions = [
        name for (name,) in store.database.rows(f"SELECT DISTINCT * FROM ({fields}) ORDER BY 1")
    ]
    reviews = list(_packed_reviews(store, counted, issues, chosen, by, questions))
    check = _encode(_drawn([(row, count) for row, is_random, count, _ in reviews if is_random]))
    listed = b",".join(packed for *_, packed in reviews)
    data = b'{"check":%b,"reviews":[%b]}' % (check.encode(), listed)
    return Quotes(data, is_sampled, _headlines(store, counted, chosen), questions)
