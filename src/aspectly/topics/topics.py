"""A set of topics, and the topic of any opinion."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from aspectly.review import Finding
from aspectly.text.markup import folded
from aspectly.text.words import word_vectors

OVERALL, OTHER = "Overall", "Other"
TermLists = Mapping[str, Sequence[str]]


def topic_namer(taken: Iterable[str] = ()) -> Callable[[str], str]:
    """Gives each name the spelling that it had first, so that "price" and "Price" are one topic."""
    spellings: dict[str, str] = {}

    def named(name: str) -> str:
        return spellings.setdefault(" ".join(name.split()).casefold(), name)

    for name in (OVERALL, OTHER, *taken):
        named(name)
    return named


@dataclass
class Topics:
    """Each topic's terms. What is `new` was not in the topics file that the run was given."""

    terms: dict[str, list[str]]
    left_over: list[str] = field(default_factory=list)
    new_topics: list[str] = field(default_factory=list)
    new_terms: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._words = word_vectors()
        listed = [(term, name) for name, terms in self.terms.items() for term in terms]
        self._by_spelling = {folded(term): name for term, name in listed}
        self.by_key = {self._words.key(term): name for term, name in reversed(listed)}
        self._of_term = lru_cache(100_000)(self._look_up)

    @classmethod
    def of_aspects(cls, aspects: Sequence[str]) -> "Topics":
        """A topic for each aspect that the user asked about."""
        named = topic_namer()
        return cls({OVERALL: [], OTHER: []} | {named(aspect): [aspect] for aspect in aspects})

    def _look_up(self, term: str) -> str | None:
        return self._by_spelling.get(folded(term)) or self.by_key.get(self._words.key(term))

    def own_key(self, finding: Finding, topic: str) -> str | None:
        """The key of a finding's term, unless it was the expression that gave it this topic."""
        term = finding.term
        return self._words.key(term) if term and (self._of_term(term) or OTHER) == topic else None

    def topic_of(self, finding: Finding) -> str:
        """By its term. If that is unnamed or the whole product, by what its expression implies."""
        topic = (self._of_term(finding.term) or OTHER) if finding.term else OVERALL
        if topic == OVERALL and finding.expression:
            subject = self._words.subject(finding.expression)
            return (subject and self._of_term(subject)) or OVERALL
        return topic
