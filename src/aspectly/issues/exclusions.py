"""Take out of each issue the statements that a user said do not belong there."""

from collections.abc import Sequence
from dataclasses import replace

from aspectly.issues.issue import Issue
from aspectly.store.database import Database, single_spaced


def _wording(column: str) -> str:
    return f"lower({single_spaced(column)})"


def without_excluded(
    database: Database, opinions: str, table: str, issues: Sequence[Issue], drops_unused: bool
) -> list[Issue]:
    """Clear the `issue` of each excluded statement in `table`, which is that of a `Grouped`.

    Returns:
        The issues. With `drops_unused`, they keep only the exclusions that these opinions have.
    """
    pairs = [(one.name, words) for one in issues for words in one.excluded]
    if not pairs:
        return list(issues)
    names, said = map(list, zip(*pairs, strict=True))
    found = database.table(
        "excluded",
        f"""
        SELECT row, number, issue, words FROM (
            SELECT row, number, issue, unnest([statement, sentence]) AS own
            FROM {opinions} JOIN {table} USING (row, number) WHERE list_contains($names, issue)
        ) JOIN (SELECT unnest($names) AS issue, unnest($said) AS words) USING (issue)
        WHERE {_wording("own")} = {_wording("words")}
        """,
        {"names": names, "said": said},
    )
    database.execute(
        f"UPDATE {table} SET issue = NULL WHERE (row, number) IN (SELECT row, number FROM {found})"
    )
    used = set(database.rows(f"SELECT issue, words FROM {found}") if drops_unused else pairs)
    database.drop(found)
    return [
        replace(one, excluded=tuple(x for x in one.excluded if (one.name, x) in used))
        for one in issues
    ]
