"""The quotes that are most typical of each issue."""

from typing import NamedTuple

from aspectly.store.files import Store
from aspectly.store.schema import COUNTS
from aspectly.text.terms import DANGLING_WORDS

MOST_QUOTES = 3
# More are fetched than shown, since some will repeat another's words.
_CANDIDATES = 12
_CONTEXT = 100
_CUT_SHORT = rf"(?i)\s({'|'.join(DANGLING_WORDS)})$"


class Quote(NamedTuple):
    """A statement, with what its sentence has on either side, its review's row and its column."""

    row: int
    field: str
    before: str
    statement: str
    after: str

    @property
    def text(self) -> str:
        """The three parts as one."""
        return self.before + self.statement + self.after


def _quote(row: int, field: str, sentence: str, statement: str, start: int) -> Quote:
    """`start` counts from that of the sentence, which the statement may overrun."""
    end = start + len(statement)
    if end <= 0 or start >= len(sentence):
        return Quote(row, field, "", statement, "")
    before, after = sentence[: max(start, 0)], sentence[end:]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    return Quote(row, field, before, statement, after)


def typical_quotes(store: Store) -> dict[str, list[Quote]]:
    """By issue, those of the highest similarity. No two share a review, or their wording."""
    nearest_reviews = f"""
        SELECT issue, row, max(similarity) AS highest FROM {store.assignments}
        WHERE issue IS NOT NULL AND row NOT IN (SELECT row FROM {store.reviews} WHERE NOT {COUNTS})
        GROUP BY issue, row
        QUALIFY row_number() OVER (PARTITION BY issue ORDER BY highest DESC, row) <= {_CANDIDATES}
    """
    rows = store.database.rows(
        f"""
        SELECT issue, row, field, sentence, statement, statement_start - sentence_start
        FROM {store.opinions} JOIN (
            SELECT issue, row, highest, min(number) AS number
            FROM {store.assignments} JOIN ({nearest_reviews}) USING (issue, row)
            WHERE similarity = highest GROUP BY issue, row, highest
        ) USING (row, number)
        ORDER BY issue, regexp_matches(statement, '{_CUT_SHORT}'), highest DESC, row
        """
    )
    found: dict[str, dict[str, Quote]] = {}
    for issue, *parts in rows:
        quote = _quote(*parts)
        found.setdefault(issue, {}).setdefault(quote.text.casefold(), quote)
    return {issue: list(quotes.values())[:MOST_QUOTES] for issue, quotes in found.items()}
