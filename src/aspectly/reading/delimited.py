"""CSV and TSV, as spreadsheets and export tools write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from aspectly.errors import InputError
from aspectly.reading.columns import is_text_name, same_name
from aspectly.reading.files import read_lines
from aspectly.reading.table import Table

_DELIMITERS = ",\t;|"
_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 20
_LONGEST_CELL = 100_000_000
_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d.,/:\- ]*")


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool = True
    padded: bool = False

    def parse(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not wholly empty, and the number of lines above it."""
        # Strict, because a lenient reader lets one stray quote swallow the rows after it.
        reader = csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        above = 0
        try:
            for row in reader:
                if any(map(str.strip, row)):
                    yield above, row
                above = reader.line_num
        except csv.Error as error:
            raise csv.Error(f"line {above + 1}: {error}") from error


@dataclass(frozen=True)
class _Layout:
    dialect: _Dialect
    header: list[str]
    header_row: int
    lines_above: int
    merit: tuple[bool, bool, float]


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _has_data(row: Sequence[str]) -> bool:
    return any(map(_NUMBER_OR_DATE.fullmatch, row))


def _guess_layout(lines: Iterable[str], dialect: _Dialect, wanted: Sequence[str]) -> _Layout | None:
    """Where the header would be under this dialect, and how well the rows then fit."""
    sample: list[tuple[int, list[str]]] = []
    # Broken quoting is reported with its line when the rows are read.
    with suppress(csv.Error):
        sample.extend(islice(dialect.parse(lines), _SAMPLE_ROWS))
    if not sample:
        return None
    rows = [row for _, row in sample]
    usual = Counter(map(_filled, reversed(rows))).most_common(1)[0][0]

    def names_text(row: list[str]) -> bool:
        return any(is_text_name(cell) or any(same_name(cell, w) for w in wanted) for cell in row)

    def is_header(index: int) -> bool:
        # A title or a "Source: …" row fills fewer cells than the header below it.
        filled = _filled(rows[index])
        below = rows[index + 1 : index + _MOST_TITLE_ROWS]
        if any(_filled(row) > filled and names_text(row) and not _has_data(row) for row in below):
            return False
        return names_text(rows[index]) or 2 * filled > usual

    index = next(filter(is_header, range(min(len(rows), _MOST_TITLE_ROWS))), 0)
    header, body = rows[index], rows[index:]
    fit = sum(len(row) == len(header) for row in body) / len(rows)
    merit = (len(header) > 1 and names_text(header), len(header) > 1 and fit > 0.5, fit)
    if len(header) == 1 and names_text(header) and index == 0:
        merit = (True, False, 1.0)
    return _Layout(dialect, header, index, sample[index][0], merit)


def _quotes_are_text(path: Path, encoding: str | None, dialect: _Dialect) -> bool:
    """Many tools write TSV unquoted. Then strict reading fails, yet every line is one whole row."""
    try:
        for _ in dialect.parse(read_lines(path, encoding)):
            pass
    except csv.Error:
        unquoted = replace(dialect, quoted=False).parse(read_lines(path, encoding))
        return len({len(row) for _, row in unquoted}) == 1
    return False


def open_delimited(path: Path, encoding: str | None, text_columns: Sequence[str]) -> Table:
    """Find the separator and the header. `text_columns` help to tell the header from a title."""
    csv.field_size_limit(_LONGEST_CELL)
    guesses = (
        _guess_layout(read_lines(path, encoding), _Dialect(delimiter), text_columns)
        for delimiter in _DELIMITERS
    )
    layout = max(filter(None, guesses), key=lambda guess: guess.merit, default=None)
    if layout is None:
        raise InputError(f"The first row of {path} has an unclosed quote.")
    dialect, header = layout.dialect, layout.header
    if not layout.merit[0] and not text_columns and _has_data(header):
        raise InputError(
            f"The first row of {path} looks like data. Add a row of column names, "
            "or, if that is the header, name the text column with --text."
        )
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:]):
        dialect = replace(dialect, padded=True)
        _, header = next(islice(dialect.parse(read_lines(path, encoding)), layout.header_row, None))
    if dialect.delimiter == "\t" and _quotes_are_text(path, encoding, dialect):
        dialect = replace(dialect, quoted=False)

    def rows() -> Iterator[list[str]]:
        try:
            parsed = dialect.parse(read_lines(path, encoding))
            for _, row in islice(parsed, layout.header_row + 1, None):
                if row != header:
                    yield _fitted(row, len(header), dialect.delimiter)
        except csv.Error as error:
            raise InputError(
                f"{path}, {error}. A quoted cell must end with a quote, and a quote inside it "
                'must be doubled ("").'
            ) from error

    return Table(path, header, rows, dialect.delimiter, layout.lines_above)


def _fitted(row: list[str], width: int, delimiter: str) -> list[str]:
    while len(row) > width and not row[-1].strip():
        row.pop()
    if width == 1:
        # With one column, a separator can only be part of the text.
        return [delimiter.join(row)]
    return row + [""] * (width - len(row))
