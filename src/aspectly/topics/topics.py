"""A set of topics, and the topic of any term."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from aspectly.issues.issue import Issue
from aspectly.text.markup import folded
from aspectly.vectors.words import word_vectors

OVERALL, OTHER = "Overall", "Other"
TermLists = Mapping[str, Sequence[str]]
# Each edit of the topics asks about every term again.
_folded = lru_cache(200_000)(folded)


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
    """Each topic's terms. What is `new` was not in the topics file that the run was given.

    An opinion goes with its issue, unless its term's key is `pinned`: then it stays where that is.
    """

    terms: dict[str, list[str]]
    left_over: list[str] = field(default_factory=list)
    new_topics: list[str] = field(default_factory=list)
    new_terms: dict[str, list[str]] = field(default_factory=dict)
    issues: list[Issue] = field(default_factory=list)
    is_from_file: bool = False
    pinned: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        self._words = word_vectors()
        listed = [(term, name) for name, terms in self.terms.items() for term in terms]
        self._by_spelling = {_folded(term): name for term, name in listed}
        self.by_key = {self._words.key(term): name for term, name in reversed(listed)}

    @classmethod
    def of_aspects(cls, aspects: Sequence[str]) -> "Topics":
        """A topic for each aspect that the user asked about."""
        named = topic_namer()
        return cls({OVERALL: [], OTHER: []} | {named(aspect): [aspect] for aspect in aspects})

    def pinning(self, lists: TermLists, names: Iterable[str], more: Iterable[str] = ()) -> "Topics":
        """These topics, with the terms pinned that some of the `lists` hold, and `more`."""
        terms = (term for name in names if name != OVERALL for term in lists.get(name, ()))
        return replace(self, pinned=frozenset(map(self._words.key, (*terms, *more))))

    def of_term(self, term: str) -> str | None:
        """The topic that lists a term, or another spelling of it."""
        return self._by_spelling.get(_folded(term)) or self.by_key.get(self._words.key(term))
