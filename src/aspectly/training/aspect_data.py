"""What a classifier learns from: aspect labels, or a table of starred reviews."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

from aspectly.analyzer import Analyzer
from aspectly.errors import InputError
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Example, Label
from aspectly.evaluation.formats import read_examples
from aspectly.opinion import Aspect, Span
from aspectly.reading.columns import find_column
from aspectly.reading.corpus import Source
from aspectly.reading.roles import Choices
from aspectly.reading.values import parse_rating

_NOUNS_PER_REVIEW = 3
_VALIDATE_EVERY = 10


@dataclass(frozen=True, slots=True)
class Item:
    """One aspect of one text. `weight` is how often an epoch shows it, on average."""

    text: str
    label: Label
    weight: float = 1.0

    @property
    def aspect(self) -> Aspect:
        """What to ask the classifier."""
        span = Span.of(self.text, *self.label.aspect) if self.label.aspect else None
        return Aspect(self.label.term or (span.text if span else "overall"), span)


def items_of(example: Example) -> Iterator[Item]:
    """An item for each asked term, and for each named aspect that has one polarity."""
    example = detokenise(example)
    for label in {label.aspect: label for label in example.labels if label.aspect}.values():
        polarities = {other.polarity for other in example.labels if other.aspect == label.aspect}
        if label.polarity and len(polarities) == 1:
            yield Item(example.text, label, example.weight)
    for label in example.asked:
        if label.polarity or not label.mentioned:
            yield Item(example.text, label, example.weight)


def read_labelled(paths: Iterable[Path]) -> list[Item]:
    """Items from files in any format that `evaluate` reads."""
    examples = (example for path in paths for example in read_examples(path, aligned=True))
    return [item for example in examples for item in items_of(example)]


def read_stars(path: Path, rating: str, text: str | None) -> dict[str, int]:
    """Each distinct review's strength: its stars less three."""
    source = Source.open(path, Choices(text=[text] if text else [], date=""))
    column, strengths = find_column(source.table, rating), dict[str, int]()
    first_line = source.table.lines_above_header + 2
    for number, row in enumerate(source.table.rows(), start=first_line):
        review = max((row[i].strip() for i in source.text_columns), key=len)
        if review and row[column].strip():
            stars = parse_rating(row[column])
            if stars is None or stars not in range(1, 6):
                raise InputError(f"{path}, row {number}: {row[column]!r} is not 1 to 5 stars.")
            strengths.setdefault(review, int(stars) - 3)
    return strengths


def with_noun_aspects(strengths: dict[str, int], most: int = _NOUNS_PER_REVIEW) -> list[Item]:
    """Give a review's stars to its first nouns, as the AAC-HABSA paper does."""
    items = []
    results = Analyzer("hierarchical", prune=False).pipe(list(strengths))
    for (text, strength), opinions in zip(strengths.items(), results, strict=True):
        nouns = list(dict.fromkeys(one.aspect.offsets for one in opinions if one.aspect))
        items += [Item(text, Label.graded(strength, noun)) for noun in nouns[:most]] or [
            Item(text, Label.graded(strength))
        ]
    return items


def checked(items: Sequence[Item]) -> list[Item]:
    """Refuse data that teaches nothing. If no label has a strength, every one is taken as mild."""
    if not any(item.label.strong is not None for item in items):
        items = [replace(item, label=replace(item.label, strong=False)) for item in items]
    classes = [set(item.label.strengths) for item in items if item.label.mentioned]
    if not classes or set.intersection(*classes):
        found = next((item.label.polarity for item in items if item.label.polarity), None)
        cause = (
            f"every label is {found}, from the first line on" if found else "it labels no aspect"
        )
        raise InputError(f"Cannot train on this data: {cause}. It needs two classes or more.")
    return list(items)


def hold_out(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """A tenth of the texts, for validation. A text is never on both sides."""
    texts = sorted(
        {item.text for item in items}, key=lambda text: (crc32(ascii(text).encode()), text)
    )
    if len(texts) < _VALIDATE_EVERY:
        raise InputError(f"Training needs {_VALIDATE_EVERY} texts or more, not {len(texts)}.")
    held = set(texts[::_VALIDATE_EVERY])
    return [i for i in items if i.text not in held], [i for i in items if i.text in held]
