"""The contract that every extractor keeps, whether it is a network or a set of rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from aspectly.opinion import Opinion
from aspectly.text.language import ENGLISH


class Extractor(ABC):
    """Finds the opinions in texts.

    Attributes:
        explained_by: What accounts for its opinions: the `rules` that fired, or `attention`.
        languages: The ISO 639-1 codes of the languages that it reads.
        has_statements: Whether it finds concrete statements, and heeds a column's polarity.
        built_in_classifier: The classifier whose sentiment its opinions have already, if any.
        learned: What `fit` learned, for `run.json`.
        memory: The same, as `remember` takes it.
    """

    explained_by: Literal["attention", "rules"] = "attention"
    languages = frozenset({ENGLISH})
    has_statements = False
    built_in_classifier: str | None = None
    learned: dict[str, Any] | None = None
    memory: tuple[Any, ...] | None = None

    @abstractmethod
    def pipe(self, texts: Iterable[str], column_polarity: int = 0) -> Iterator[list[Opinion]]:
        """Lazily yield the opinions of each text, in order."""

    @abstractmethod
    def record(self) -> dict[str, str]:
        """The checksums and versions that identify it."""

    def fit(self, texts: Iterable[str]) -> None:  # noqa: B027 (most learn nothing)
        """Learn from a corpus. One that learns nothing does not read it."""

    def remember(self, *memory: Any) -> None:  # noqa: B027
        """Take on the `memory` of one that was fitted in another process."""
