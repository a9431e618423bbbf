"""Find a run's issues and topics, and assign its opinions to them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.grouping import IssueGrouping
from aspectly.runs.topic_choice import TopicSettings
from aspectly.store.database import Database
from aspectly.topics.assigning import Vocabulary
from aspectly.topics.grouping import brand_keys, product_keys
from aspectly.topics.topics import Topics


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
        counted: A query for the `row` of each review that may shape the topics.
        texts: Those reviews' texts, for the paper's methods.
        settings: What to keep, or how to find it.
        analysis: The `settings` of `run.json`.
    """
    vocabulary = Vocabulary(database, opinions)
    tally = vocabulary.tally(counted)
    products = set(product_keys(tally))
    catalogue = Catalogue(Path(analysis["model"]) if analysis.get("model") else None)
    brands = {word for key in brand_keys(tally, products) for word in key.split()[:1]}
    with_terms = vocabulary.with_usual_terms(tally, products)
    grouping = IssueGrouping(database, catalogue, with_terms, counted, brands)
    if vocabulary.has_statements:
        grouped = grouping.group(list(settings.issues(tally, catalogue)), settings.drops_unused)
    else:
        kept = settings.given.issues if settings.given and not settings.drops_unused else ()
        grouped = replace(grouping.subjects_only(), issues=list(kept))
    subjects = f"""
        SELECT subject, count(DISTINCT row)
        FROM {grouped.table} JOIN {with_terms} USING (row, number) SEMI JOIN ({counted}) USING (row)
        WHERE issue IS NOT NULL OR usual_term IS NULL GROUP BY subject ORDER BY subject
    """
    tally.subjects = Counter(dict(database.rows(subjects)))
    tally.required = {grouped.subjects[x.name] for x in grouped.issues if not x.topic}
    topics = settings.topics(tally, texts, analysis.get("aspects"))
    return vocabulary.assign(topics, tally, grouped)
