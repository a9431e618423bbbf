"""From analysed reviews to topics, tables and figures, in two passes over a stream."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aspectly.errors import InputError, require_extra
from aspectly.insights.figures import Figures
from aspectly.insights.verdicts import VerdictCollector
from aspectly.progress import messages
from aspectly.report.page import About, render_report
from aspectly.report.quotes import Quotes
from aspectly.review import Review
from aspectly.settings import TOPIC_METHODS
from aspectly.topics.file import read_topics
from aspectly.topics.grouping import group_terms
from aspectly.topics.tally import Tally
from aspectly.topics.topics import TermLists, Topics
from aspectly.writing import rows
from aspectly.writing.tables import RowWriter

# Two people may well write "Great phone, fast delivery" on one day. They do not write this much.
_SHORTEST_COPY = 100


@dataclass(frozen=True)
class Run:
    """Analysed reviews, to read as often as needed, with the record of how they were made."""

    reviews: Callable[[], Iterator[Review]]
    columns: list[str]
    by: list[str]
    record: dict[str, Any]


@dataclass(frozen=True)
class TopicSettings:
    """Topics to keep, or else the method that finds them."""

    given: TermLists | None = None
    method: str = TOPIC_METHODS[0]

    @classmethod
    def of(cls, path: Path | None, method: str = TOPIC_METHODS[0]) -> "TopicSettings":
        """Read the file, and check the method, before any long work."""
        if method != TOPIC_METHODS[0]:
            require_extra("vectors", "gensim")
            if path:
                raise InputError("Give --topics or --topic-method, not both.")
        return cls(read_topics(path) if path else None, method)

    def or_from(self, path: Path | None) -> "TopicSettings":
        """These settings, or, if the user chose nothing, the topics of a run's own file."""
        if path is None or self != TopicSettings():
            return self
        messages.print(f"Using the topics in {path}.")
        return replace(self, given=read_topics(path))


@dataclass(frozen=True)
class Summary:
    """What a run found."""

    about: About
    topics: Topics
    figures: Figures
    quotes: Quotes
    opinions: int
    opinions_that_count: int

    def html(self) -> str:
        """The report."""
        return render_report(self.about, self.topics, self.figures, self.quotes)


def _copies_marked(reviews: Iterable[Review]) -> Iterator[Review]:
    """An agent's script comes in every call, so turns of a transcript are never copies."""
    seen: set[bytes] = set()
    for review in reviews:
        compared = review.texts if review.counts and not review.is_turn else ()
        texts = [" ".join(one.text.split()) for one in compared]
        if sum(map(len, texts)) >= _SHORTEST_COPY:
            identity = repr((texts, review.date, review.rating)).encode()
            key = hashlib.blake2b(identity, digest_size=12).digest()
            review.status = "duplicate" if key in seen else review.status
            seen.add(key)
        yield review


def _topics(run: Run, tally: Tally, settings: TopicSettings) -> Topics:
    if settings.method != TOPIC_METHODS[0]:
        from aspectly.topics.paper import paper_topics

        texts = (one.text for review in run.reviews() if review.counts for one in review.texts)
        return paper_topics(tally, texts, "single" if "single" in settings.method else "average")
    if settings.given is None and (aspects := run.record["settings"]["aspects"]):
        return Topics.of_aspects(aspects)
    return group_terms(tally, settings.given)


def summarise(run: Run, settings: TopicSettings, writers: Mapping[str, RowWriter]) -> Summary:
    """Find the topics, and send each table's rows to its writer."""
    tally = Tally.of(one for one in _copies_marked(run.reviews()) if one.status == "ok")
    topics = _topics(run, tally, settings)
    collector, quotes = VerdictCollector(list(topics.terms), run.by), Quotes(run.by)
    statuses, opinions, unrated, undated = Counter[str](), Counter[bool](), 0, 0
    for review in _copies_marked(run.reviews()):
        names = list(map(topics.topic_of, review.findings))
        for finding, name in zip(review.findings, names, strict=True):
            writers["opinions"](rows.opinion_row(review, finding, name))
        writers["reviews"](rows.review_row(review))
        statuses[review.status] += review.selected
        opinions[review.counts] += len(names) * review.selected
        if review.counts:
            keys = map(topics.own_key, review.findings, names)
            terms = [tally.spelling.get(key or "", "") for key in keys]
            verdicts = collector.add(review, names, terms)
            quotes.add(review, names, terms, verdicts)
            for name, verdict in verdicts.items():
                writers["review_topics"](rows.review_topic_row(review, name, verdict, run.by))
            unrated, undated = unrated + (review.rating is None), undated + (not review.date)
    figures = Figures(collector.verdicts())
    tables = {"topics": rows.topic_rows, "groups": rows.group_rows, "periods": rows.period_rows}
    for name, rows_of in tables.items():
        for row in rows_of(figures):
            writers[name](row)
    inputs = run.record["inputs"]
    about = About(
        sources=[Path(one["path"]).name for one in inputs],
        filters=run.record.get("where", []),
        statuses=+statuses,
        unit="turn" if all(one.get("transcript") for one in inputs) else "review",
        unrated=unrated * any(one.get("rating") for one in inputs),
        undated=undated * any(one.get("date") for one in inputs),
    )
    return Summary(about, topics, figures, quotes, opinions.total(), opinions[True])
