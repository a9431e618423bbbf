"""The inputs of a run, as one stream of reviews."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from aspectly.errors import InputError
from aspectly.reading.audit import Audit
from aspectly.reading.columns import quoted
from aspectly.reading.formats import open_table
from aspectly.reading.ratings import RatingScale
from aspectly.reading.roles import Choices, ColumnChooser
from aspectly.reading.rows import is_text, row_status
from aspectly.reading.table import Table
from aspectly.reading.values import PLACEHOLDER_DAYS, DateOrder, parse_date
from aspectly.review import Field, Review

_POLARITY_NAMES = {0: "text", 1: "likes", -1: "dislikes"}


@dataclass(frozen=True)
class Source:
    """An input, and the positions of the columns chosen in it.

    Attributes:
        text_columns: Each text column's polarity: 1 for likes, -1 for dislikes, otherwise 0.
        group_columns: The columns to compare by, under the names that the user gave. The
            language has no position, since the analysis finds it.
        notes: What was left out of the input, and why.
    """

    name: str
    table: Table
    text_columns: dict[int, int]
    id_column: int | None
    rating_column: int | None
    date_column: int | None
    group_columns: dict[str, int | None]
    date_order: DateOrder
    rating_scale: RatingScale
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, table: Table, choices: Choices, name: str | None = None) -> "Source":
        """Choose a table's columns. This reads the table once.

        Args:
            table: The table.
            choices: The columns that the user named. The others are recognised.
            name: What to call the input in the results. By default, its path.

        Raises:
            InputError: A named column is absent or unusable, or the text column is unclear.
        """
        chooser = ColumnChooser(table, choices)
        return cls._with_texts(table, choices, chooser, chooser.texts(), name)

    @classmethod
    def _with_texts(
        cls,
        table: Table,
        choices: Choices,
        chooser: ColumnChooser,
        texts: dict[int, int],
        name: str | None = None,
    ) -> "Source":
        id_column, groups = chooser.id(), chooser.groups()
        audit = Audit(table, choices, texts, chooser.rating(), chooser.date())
        return cls(
            name=name or str(table.path),
            table=table,
            text_columns=texts,
            id_column=id_column,
            rating_column=audit.rating_column,
            date_column=audit.date_column,
            group_columns=groups,
            date_order=audit.date_order,
            rating_scale=audit.scale,
            notes=(*table.left_out, *chooser.notes, *audit.notes),
        )

    @classmethod
    def open(cls, path: Path, choices: Choices | None = None, name: str | None = None) -> "Source":
        """Open a file, and choose its columns as `of` does.

        Raises:
            InputError: The file cannot be read, or its columns cannot be chosen.
        """
        choices = choices or Choices()
        table = open_table(path, choices.encoding, choices.texts, choices.sheet)
        return cls.of(table, choices, name)

    @property
    def choices(self) -> Choices:
        """The chosen columns by name, with `None` for a role that has none."""
        names = self.table.columns
        text, likes, dislikes = (
            [names[i] for i, polarity in self.text_columns.items() if polarity == wanted]
            for wanted in _POLARITY_NAMES
        )
        id_name, rating, date = (
            None if i is None else names[i]
            for i in (self.id_column, self.rating_column, self.date_column)
        )
        return Choices(text, likes, dislikes, id_name, rating, date, list(self.group_columns))

    def record(self) -> dict[str, object]:
        """The file and its chosen columns, as `run.json` lists them."""
        choices, rating = self.choices, self.rating_column
        return {
            "path": self.name,
            "text": [self.table.columns[i] for i in self.text_columns],
            "id": choices.id,
            "rating": choices.rating,
            "date": choices.date,
            "by": choices.by,
            "date_order": self.date_order,
            "transcript": self.table.is_transcript,
            "rating_scale": self.rating_scale.top and f"{self.rating_scale.top:g}",
            "rating_question": None if rating is None else self.table.meaning(rating),
            "notes": list(self.notes),
        }

    def description(self) -> str:
        """How the file was understood, in a line."""
        table, choices = self.table, self.choices
        texts = {role: getattr(choices, role) for role in _POLARITY_NAMES.values()}
        single = {"id": choices.id, "rating": choices.rating, "date": choices.date}
        notes = [f"{role} in {' and '.join(map(quoted, xs))}" for role, xs in texts.items() if xs]
        notes += [f"{role} in {quoted(name)}" for role, name in single.items() if name is not None]
        if table.lines_above_header:
            notes.append(f"header on line {table.lines_above_header + 1}")
        return f"{self.name}: {'; '.join([*notes, *table.notes, *self.notes])}"

    def rating_of(self, cells: Sequence[str]) -> float | None:
        """A row's rating, if it has one on the column's scale."""
        column = self.rating_column
        return None if column is None else self.rating_scale.rating(cells[column])

    def fields(self, cells: Sequence[str]) -> list[Field]:
        """A row's filled cells in the text columns."""
        names, texts = self.table.columns, self.text_columns.items()
        return [Field(names[i], cells[i], polarity) for i, polarity in texts if cells[i].strip()]

    def review(self, row: int, cells: list[str]) -> Review:
        """Make a review of one of the table's rows.

        Args:
            row: The review's position in the run.
            cells: The row, under the table's own columns.

        Returns:
            The review. Unless its status is "ok", it has no texts.
        """
        width = len(self.table.columns)
        status = row_status(cells, width, self.text_columns)
        if len(cells) > width:
            # Which cell is which is unknown, so keep every character and analyse none.
            cells[width - 1 :] = [self.table.delimiter.join(cells[width - 1 :])]
        texts = [x for x in self.fields(cells) if is_text(x.text)] if status == "ok" else []
        column = self.date_column
        day = None if column is None else parse_date(cells[column], self.date_order)
        return Review(
            row=row,
            id="" if self.id_column is None else cells[self.id_column],
            source=self.name,
            cells=cells,
            texts=texts,
            status=status,
            rating=self.rating_of(cells),
            date=None if day in PLACEHOLDER_DAYS else day,
            groups={
                name: " ".join(cells[i].split())
                for name, i in self.group_columns.items()
                if i is not None
            },
            is_turn=self.table.is_transcript,
        )


def recognise_columns(table: Table) -> Choices:
    """The columns that are clear, for a user to confirm. That may leave no text column."""
    chooser, texts = ColumnChooser(table, Choices()), {}
    with suppress(InputError):
        texts = chooser.texts()
    return Source._with_texts(table, Choices(), chooser, texts).choices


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


def distinct_names(names: Iterable[str]) -> Iterator[str]:
    """Number repeated names. A name leads a row to its input, and exports often share one."""
    taken: set[str] = set()
    for name in names:
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        taken.add(unused := next(one for one in numbered if one not in taken))
        yield unused


class Corpus:
    """Several inputs under the union of their columns. Each pass reads the files again."""

    def __init__(self, sources: Sequence[Source]) -> None:
        names = distinct_names(source.name for source in sources)
        self.sources = [replace(source, name=next(names)) for source in sources]
        self.columns = Columns(source.table.columns for source in sources)

    def __iter__(self) -> Iterator[Review]:
        row = 0
        for source in self.sources:
            reviews = (source.review(*one) for one in enumerate(source.table.rows(), row))
            for review in self.columns.widen(reviews, source.table.columns):
                yield review
                row += 1
