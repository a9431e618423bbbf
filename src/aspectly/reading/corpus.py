"""The inputs of a run, as one stream of reviews."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from aspectly.reading.formats import open_table
from aspectly.reading.limits import LONGEST_TEXT
from aspectly.reading.roles import Choices, ColumnChooser
from aspectly.reading.table import Table, Unreadable
from aspectly.reading.values import PLACEHOLDER_DAYS, DateOrder, parse_date, parse_rating
from aspectly.review import Field, Review


@dataclass(frozen=True)
class Source:
    """An input, and the positions of the columns chosen in it.

    Attributes:
        text_columns: Each text column's polarity: 1 for likes, -1 for dislikes, otherwise 0.
        group_columns: The columns to compare by, under the names that the user gave.
        notes: What was left out of the input, and why.
    """

    name: str
    table: Table
    text_columns: dict[int, int]
    id_column: int | None
    rating_column: int | None
    date_column: int | None
    group_columns: dict[str, int]
    date_order: DateOrder
    rating_limit: float
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, table: Table, choices: Choices, name: str | None = None) -> "Source":
        """Choose a table's columns."""
        chooser = ColumnChooser(table, choices)
        texts, (rating, limit), (date, order) = chooser.texts(), chooser.rating(), chooser.date()
        columns = (texts, chooser.id(), rating, date, chooser.groups())
        return cls(name or str(table.path), table, *columns, order, limit, chooser.notes)

    @classmethod
    def open(cls, path: Path, choices: Choices | None = None, name: str | None = None) -> "Source":
        """Open a file, and choose its columns."""
        choices = choices or Choices()
        table = open_table(path, choices.encoding, choices.texts, choices.sheet)
        return cls.of(table, choices, name)

    def _named(self) -> dict[str, str | None]:
        single = {"id": self.id_column, "rating": self.rating_column, "date": self.date_column}
        return {role: None if i is None else self.table.columns[i] for role, i in single.items()}

    def record(self) -> dict[str, object]:
        """The file and its chosen columns, by name."""
        return {
            "path": self.name,
            "text": [self.table.columns[i] for i in self.text_columns],
            **self._named(),
            "by": list(self.group_columns),
            "date_order": self.date_order,
            "transcript": self.table.is_transcript,
        }

    def rating_of(self, cells: Sequence[str]) -> float | None:
        """A row's rating. On a scale up to ten, a code such as 99 or -1 means none."""
        rating = None if self.rating_column is None else parse_rating(cells[self.rating_column])
        is_code = (
            rating and math.isfinite(self.rating_limit) and not 0 < rating <= self.rating_limit
        )
        return None if is_code else rating

    def description(self) -> str:
        """How the file was understood, in a line."""
        table = self.table
        texts = " and ".join(repr(table.columns[i]) for i in self.text_columns)
        notes = [f"text in {texts}"]
        notes += [f"{role} in {name!r}" for role, name in self._named().items() if name is not None]
        if table.lines_above_header:
            notes.append(f"header on line {table.lines_above_header + 1}")
        return f"{self.name}: {'; '.join([*notes, *table.notes, *self.notes])}"

    def review(self, row: int, cells: list[str]) -> Review:
        """One row, under the table's own columns."""
        names, width = self.table.columns, len(self.table.columns)
        texts = [Field(names[i], cells[i], sign) for i, sign in self.text_columns.items()]
        texts = [field for field in texts if field.text.strip()]
        status = "unreadable" if isinstance(cells, Unreadable) else "ok" if texts else "empty"
        if len(cells) > width:
            # Which cell is which is unknown, so keep every character and analyse none.
            cells[width - 1 :] = [self.table.delimiter.join(cells[width - 1 :])]
            status = "too_many_cells"
        elif any(len(field.text) > LONGEST_TEXT for field in texts):
            status = "too_long"
        day = (
            None
            if self.date_column is None
            else parse_date(cells[self.date_column], self.date_order)
        )
        return Review(
            row=row,
            id="" if self.id_column is None else cells[self.id_column],
            source=self.name,
            cells=cells,
            texts=texts if status == "ok" else [],
            status=status,
            rating=self.rating_of(cells),
            date=None if day in PLACEHOLDER_DAYS else day,
            groups={name: " ".join(cells[i].split()) for name, i in self.group_columns.items()},
            is_turn=self.table.is_transcript,
        )


def _keys(columns: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Names that stay apart when a header repeats one."""
    seen: Counter[str] = Counter()
    for name in columns:
        seen[name] += 1
        yield name, seen[name]


class Columns:
    """The union of several tables' columns."""

    def __init__(self, headers: Iterable[Sequence[str]]) -> None:
        self._keys = list(dict.fromkeys(key for header in headers for key in _keys(header)))
        self.names = [name for name, _ in self._keys]

    def positions(self, header: Sequence[str]) -> list[int | None]:
        """For each column of the union, where one table has it."""
        own = {key: position for position, key in enumerate(_keys(header))}
        return [own.get(key) for key in self._keys]

    def widen(self, reviews: Iterable[Review], header: Sequence[str]) -> Iterator[Review]:
        """Move the cells of one table's reviews under the union."""
        positions = self.positions(header)
        for review in reviews:
            review.cells = ["" if i is None else review.cells[i] for i in positions]
            yield review


class Corpus:
    """Several inputs under the union of their columns. Each pass reads the files again."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.columns = Columns(source.table.columns for source in sources)

    def __iter__(self) -> Iterator[Review]:
        row = 0
        for source in self.sources:
            reviews = (source.review(*one) for one in enumerate(source.table.rows(), row))
            for review in self.columns.widen(reviews, source.table.columns):
                yield review
                row += 1
