"""CSV and TSV, as spreadsheets and export tools write them."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from aspectly.errors import InputError
from aspectly.reading.files import read_lines
from aspectly.reading.header import SAMPLE_ROWS, find_header, refuse_data_as_header
from aspectly.reading.limits import LONGEST_LINE
from aspectly.reading.table import Table, padded

_DELIMITERS = ",\t;|"


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool = True
    spaced: bool = False

    def _reader(self, lines: Iterable[str], quoted: bool) -> Iterator[list[str]]:
        # Strict, because a lenient reader lets one stray quote swallow the rows after it.
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=True,
        )

    def parse(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not wholly empty, and the number of lines above it.

        Where the quoting is broken, that line's quotes are text, and the next line starts a row.
        """
        unread, put_back, taken, above = iter(lines), deque[str](), list[str](), 0

        def take() -> str | None:
            line = put_back.popleft() if put_back else next(unread, None)
            taken.extend([line] if line else ())
            return line

        reader = self._reader(iter(take, None), self.quoted)
        while True:
            try:
                if (row := next(reader, None)) is None:
                    return
            except csv.Error:
                put_back.extendleft(reversed(taken[1:]))
                del taken[1:]
                row = next(self._reader(taken, quoted=False))
                reader = self._reader(iter(take, None), self.quoted)
            if any(map(str.strip, row)):
                yield above, row
            above += len(taken)
            taken.clear()


@dataclass(frozen=True)
class _Layout:
    dialect: _Dialect
    header: list[str]
    header_row: int
    lines_above: int
    is_certain: bool
    fit: float


def _guess_layout(lines: Iterable[str], dialect: _Dialect, wanted: Sequence[str]) -> _Layout | None:
    """Where the header would be under this dialect, and how well the rows then fit."""
    sample = list(islice(dialect.parse(lines), SAMPLE_ROWS))
    if not sample:
        return None
    rows = [row for _, row in sample]
    found = find_header(rows, wanted)
    if found is None:
        return _Layout(dialect, rows[0], 0, sample[0][0], is_certain=False, fit=0)
    header = rows[found.row]
    fit = sum(len(row) == len(header) for row in rows) / len(rows)
    return _Layout(dialect, header, found.row, sample[found.row][0], found.is_certain, fit)


def _quotes_are_text(path: Path, encoding: str | None, dialect: _Dialect) -> bool:
    """Many tools write TSV unquoted. Then each line is a whole row, and quotes would join some."""
    unquoted = replace(dialect, quoted=False).parse(read_lines(path, encoding))
    widths: Counter[int] = Counter()
    for _, row in unquoted:
        widths[len(row)] += 1
        if len(widths) > 1:
            return False
    return sum(1 for _ in dialect.parse(read_lines(path, encoding))) < widths.total()


def open_delimited(path: Path, encoding: str | None, text_columns: Sequence[str]) -> Table:
    """Find the separator and the header. `text_columns` help to tell the header from a title."""
    csv.field_size_limit(LONGEST_LINE)
    guesses = (
        _guess_layout(read_lines(path, encoding), _Dialect(delimiter), text_columns)
        for delimiter in _DELIMITERS
    )
    layout = max(filter(None, guesses), key=lambda one: (one.is_certain, one.fit), default=None)
    if layout is None:
        raise InputError(f"{path} is empty.")
    dialect, header = layout.dialect, layout.header
    refuse_data_as_header(path, header, layout.is_certain or bool(text_columns))
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:]):
        dialect = replace(dialect, spaced=True)
        _, header = next(islice(dialect.parse(read_lines(path, encoding)), layout.header_row, None))
    if dialect.delimiter == "\t" and _quotes_are_text(path, encoding, dialect):
        dialect = replace(dialect, quoted=False)

    def rows() -> Iterator[list[str]]:
        parsed = dialect.parse(read_lines(path, encoding))
        for _, row in islice(parsed, layout.header_row + 1, None):
            if row != header:
                yield _fitted(row, len(header), dialect.delimiter)

    return Table(path, header, rows, dialect.delimiter, layout.lines_above, not layout.is_certain)


def _fitted(row: list[str], width: int, delimiter: str) -> list[str]:
    while len(row) > width and not row[-1].strip():
        row.pop()
    if width == 1:
        # With one column, a separator can only be part of the text.
        return [delimiter.join(row)]
    return padded(row, width)
