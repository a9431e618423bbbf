"""Find the reviews of one run that a later run has too."""

from aspectly.progress import messages
from aspectly.store.database import Database

# An edit changes at most this share of a text's opening.
_EDITED_SHARE, _OPENING = 0.25, 200
_REPEATED_SHARE, _FEWEST_REPEATED = 0.8, 10
_WORDS = "array_to_string(list_transform(texts, lambda one: one.text), chr(10))"


def _by_id(database: Database, earlier: str, later: str) -> str:
    def identified(reviews: str) -> str:
        return database.table(
            "identified",
            f"""
            SELECT row, id, md5({_WORDS})::UUID AS content, left({_WORDS}, {_OPENING}) AS opening
            FROM {reviews}
            WHERE id <> '' AND len(texts) > 0 AND status <> 'superseded'
                AND id IN (SELECT id FROM {earlier} INTERSECT SELECT id FROM {later})
            """,
        )

    old, new = identified(earlier), identified(later)
    same = f"SELECT row FROM {old} SEMI JOIN {new} USING (id, content)"
    shared = f"SELECT row FROM {old} SEMI JOIN {new} USING (id)"
    shared_count, same_count = (database.count(query) for query in (shared, same))
    if shared_count == same_count:
        return same
    # Ids that repeat within a run name products or people, so the text must be the same too.
    repeats = " OR ".join(
        f"EXISTS (SELECT id FROM {one} GROUP BY id HAVING min(content) <> max(content))"
        for one in (old, new)
    )
    if database.value(f"SELECT {repeats}"):
        superseded = same
    else:
        # A survey numbers its respondents afresh each time. Lasting ids keep most of their texts.
        kept = database.value(
            f"""
            SELECT avg(CASE
                WHEN old.content = new.content THEN 1
                WHEN regexp_full_match(id, '\\d+') THEN 0
                ELSE (levenshtein(old.opening, new.opening)
                    <= {_EDITED_SHARE} * strlen(old.opening))::INTEGER
            END)
            FROM {old} AS old JOIN {new} AS new USING (id)
            """
        )
        superseded = shared if kept >= 0.5 else f"{shared} WHERE false"
    if distinct := shared_count - database.count(superseded):
        messages.print(f"{distinct:,} reviews share an id with a different one, and each counts.")
    return superseded


def _repeated_inputs(earlier: str, later: str) -> str:
    """SQL for the rows with no id of each input that the later run holds whole."""
    counted = "SELECT source, md5(to_json(cells)) AS cells, count(*) AS copies FROM {} GROUP BY ALL"
    return f"""
        SELECT row FROM {earlier} WHERE id = '' AND source IN (
            SELECT old.source
            FROM ({counted.format(earlier)}) AS old LEFT JOIN (
                SELECT cells, sum(copies) AS copies FROM ({counted.format(later)}) GROUP BY cells
            ) AS new USING (cells)
            GROUP BY old.source HAVING bool_and(coalesce(new.copies, 0) >= old.copies)
        )
    """


def _repeated_days(earlier: str, later: str) -> str:
    """SQL for the rows with no id that a later export repeats, where their dates overlap.

    Two shops' files of one month have equal rows too ("Good", 5 stars), but only a few.
    """
    numbered = """
        SELECT row, source, date, md5(to_json(cells)) AS content,
            row_number() OVER (PARTITION BY md5(to_json(cells)) ORDER BY row) AS copy
        FROM {} WHERE id = '' AND date IS NOT NULL AND status <> 'superseded'
    """
    return f"""
        SELECT row FROM (
            SELECT old.row, old.source, old.date, new.row IS NOT NULL AS is_repeated
            FROM ({numbered.format(earlier)}) AS old
            LEFT JOIN ({numbered.format(later)}) AS new USING (content, copy)
        ), (SELECT min(date) AS first, max(date) AS last FROM {later})
        WHERE date BETWEEN first AND last AND (is_repeated OR date NOT IN (first, last))
        WINDOW input AS (PARTITION BY source)
        QUALIFY is_repeated AND avg(is_repeated::INTEGER) OVER input >= {_REPEATED_SHARE}
            AND count(*) OVER input >= {_FEWEST_REPEATED}
    """


def find_superseded(database: Database, runs: list[str]) -> str:
    """Create a table of the `row` of each review that a later run has too.

    That is one with the same id, if the ids are those of reviews, or any row of an input with no
    ids that the later run repeats: whole, as a cumulative export does, or on their shared days.

    Args:
        database: Where the tables are.
        runs: The reviews of two or more runs, oldest first, with no `row` in common.
    """
    queries = []
    for at, earlier in enumerate(runs):
        has_no_id = database.value(f"SELECT bool_or(id = '') FROM {earlier}")
        for later in runs[at + 1 :]:
            queries.append(_by_id(database, earlier, later))
            if has_no_id:
                queries += [_repeated_inputs(earlier, later), _repeated_days(earlier, later)]
    return database.table("superseded", " UNION ALL ".join(f"({one})" for one in queries))
