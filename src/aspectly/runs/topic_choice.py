"""Which topics and issues a run uses: those of a file, the aspects asked for, or new ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from aspectly.errors import InputError, require_extra
from aspectly.issues.catalogue import Catalogue
from aspectly.issues.issue import Issue, issue_kind
from aspectly.progress import messages
from aspectly.settings import TOPIC_METHODS
from aspectly.topics.file import TopicsFile, read_topics
from aspectly.topics.grouping import group_terms, used_topics
from aspectly.topics.tally import Tally
from aspectly.topics.topics import OTHER, OVERALL, Topics
from aspectly.vectors.words import word_vectors

_WORDS_IN_A_PHRASE = 3


@dataclass(frozen=True)
class TopicSettings:
    """Topics to keep, or else the method that finds them.

    Attributes:
        drops_unused: Leave out the given words that no review uses. After a filter, they would
            tell of the rows that were left out.
    """

    given: TopicsFile | None = None
    method: str = TOPIC_METHODS[0]
    drops_unused: bool = False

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

    def issues(self, tally: Tally, catalogue: Catalogue) -> Iterator[Issue]:
        """The given issues. Phrases among a topic's terms define one of the topic's name."""
        if self.given is None:
            return
        yield from self.given.issues
        for name in (x for x in self.given.terms if x in self.given.plain):
            long = (x for x in self.given.terms[name] if len(x.split()) >= _WORDS_IN_A_PHRASE)
            unused = [x for x in long if word_vectors().key(x) not in tally.reviews]
            said = catalogue.read(unused) if name not in (OVERALL, OTHER) else {}
            for kind in dict.fromkeys(map(issue_kind, said.values())):
                yield Issue(name, kind, name, tuple(x for x in said if issue_kind(said[x]) == kind))

    def topics(self, tally: Tally, texts: Iterable[str], aspects: Sequence[str] | None) -> Topics:
        """The topics for a corpus's terms. Only the paper's methods read `texts`."""
        if self.method != TOPIC_METHODS[0]:
            from aspectly.topics.paper import paper_topics

            topics = paper_topics(tally, texts, "single" if "single" in self.method else "average")
            return topics.pinning(topics.terms, topics.terms)
        if self.given is None:
            return Topics.of_aspects(aspects) if aspects else group_terms(tally)
        terms = self.given.terms
        topics = group_terms(tally, used_topics(tally, terms) if self.drops_unused else terms)
        return topics.pinning(terms, [*self.given.plain, OTHER], self.given.pinned)
