"""A parsed sentence, as plain objects: rules walk them many times faster than spaCy's tokens."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from aspectly.opinion import Offsets

# Text, lemma, Penn tag, dependency, index of the head, start and end within the sentence.
WordRow = tuple[str, str, str, str, int, int, int]


@dataclass(slots=True, eq=False)
class Word:
    """A token. Offsets count characters of the original text."""

    index: int
    text: str
    lower: str
    lemma: str
    tag: str
    dep: str
    start: int
    end: int
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)

    def dependents(self, *relations: str) -> "list[Word]":
        """The children in any of these relations."""
        return [child for child in self.children if child.dep in relations]


@dataclass(frozen=True, slots=True)
class Sentence:
    """The words of a sentence, and where it stands in its text."""

    words: list[Word]
    offsets: Offsets

    @classmethod
    def of(cls, rows: Iterable[WordRow], offsets: Offsets) -> "Sentence":
        """Build the tree."""
        origin, words, heads = offsets[0], [], []
        for index, (text, lemma, tag, dep, head, start, end) in enumerate(rows):
            words.append(
                Word(index, text, text.lower(), lemma, tag, dep, origin + start, origin + end)
            )
            heads.append(head)
        for word, head in zip(words, heads, strict=True):
            if head != word.index:
                word.head = words[head]
                words[head].children.append(word)
        return cls(words, offsets)
