"""The inputs of a run, as one stream of reviews."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from aspectly.reading.columns import find_column, guess_id_column, guess_text_column
from aspectly.reading.formats import open_table
from aspectly.reading.table import Table


@dataclass(frozen=True, slots=True)
class Review:
    """A data row. `cells` follow the corpus's columns; `texts` pairs a column with its text."""

    row: int
    id: str
    source: str
    cells: list[str]
    texts: list[tuple[str, str]]
    status: str


@dataclass(frozen=True)
class Source:
    """An input, and the columns chosen in it."""

    table: Table
    text_columns: list[int]
    id_column: int | None
    other_prose: list[str]

    @classmethod
    def open(
        cls,
        path: Path,
        texts: Sequence[str] = (),
        id_name: str | None = None,
        encoding: str | None = None,
    ) -> "Source":
        """Use the columns that the user named, and recognise the rest."""
        table = open_table(path, encoding, texts)
        id_column = guess_id_column(table) if id_name is None else find_column(table, id_name)
        if texts:
            named = dict.fromkeys(find_column(table, name) for name in texts)
            return cls(table, list(named), id_column, [])
        text_column, other_prose = guess_text_column(table)
        return cls(table, [text_column], id_column, other_prose)

    def choices(self) -> dict[str, object]:
        """The file and its chosen columns, by name."""
        names = self.table.columns
        return {
            "path": str(self.table.path),
            "text": [names[i] for i in self.text_columns],
            "id": None if self.id_column is None else names[self.id_column],
        }


def _keys(columns: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Names that stay apart when a header repeats one."""
    seen: Counter[str] = Counter()
    for name in columns:
        seen[name] += 1
        yield name, seen[name]


class Corpus:
    """Several inputs under the union of their columns. Each pass reads the files again."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self._keys = list(dict.fromkeys(k for s in sources for k in _keys(s.table.columns)))
        self.columns = [name for name, _ in self._keys]

    def __iter__(self) -> Iterator[Review]:
        row = 0
        for source in self.sources:
            table, width = source.table, len(source.table.columns)
            own = {key: position for position, key in enumerate(_keys(table.columns))}
            positions, path = [own.get(key) for key in self._keys], str(table.path)
            for cells in table.rows():
                texts = [(table.columns[i], cells[i]) for i in source.text_columns]
                texts = [(name, text) for name, text in texts if text.strip()]
                status = "ok" if texts else "empty"
                if len(cells) > width:
                    # Which cell is which is unknown, so keep every character and analyse none.
                    cells[width - 1 :] = [table.delimiter.join(cells[width - 1 :])]
                    texts, status = [], "too_many_cells"
                yield Review(
                    row=row,
                    id="" if source.id_column is None else cells[source.id_column],
                    source=path,
                    cells=["" if position is None else cells[position] for position in positions],
                    texts=texts,
                    status=status,
                )
                row += 1
