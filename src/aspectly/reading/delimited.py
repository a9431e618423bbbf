"""CSV and TSV, as spreadsheets and export tools write them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from aspectly.disk.files import read_lines
from aspectly.disk.limits import LONGEST_LINE
from aspectly.errors import InputError
from aspectly.reading.broken_lines import (
    are_separate_rows,
    is_code,
    is_continuation,
    rejoined,
    split_leniently,
    with_open_quote_closed,
)
from aspectly.reading.header import (
    NO_HEADER,
    SAMPLE_ROWS,
    find_header,
    refuse_data_as_header,
    starts_with_a_review,
)
from aspectly.reading.table import Mended, Short, Table, Unreadable, padded

_DELIMITERS = ",\t;|"
# In prose, a space follows a comma.
_SEPARATOR = re.compile(r"\t|[,;|](?!\s|\d{3}\b)")
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool = True
    spaced: bool = False

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        # Strict, because a lenient reader lets one stray quote swallow the rows after it.
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=True,
        )

    def parse(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not wholly empty, and the number of lines above it.

        Where the quoting is broken, that line is a row of its own, and the next line starts one.
        """
        unread, put_back, taken, above = iter(lines), deque[str](), list[str](), 0

        def take() -> str | None:
            line = put_back.popleft() if put_back else next(unread, None)
            taken.extend([line] if line else ())
            return line

        reader = self._reader(iter(take, None))
        while True:
            try:
                if (row := next(reader, None)) is None:
                    return
                is_broken = len(taken) > 1 and are_separate_rows(taken, row, self.delimiter)
            except csv.Error:
                row, is_broken = [], True
            if is_broken:
                put_back.extendleft(reversed(taken[1:]))
                del taken[1:]
                row = Mended(split_leniently(taken[0], self.delimiter))
                reader = self._reader(iter(take, None))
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
    below: Sequence[list[str]] = ()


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
    above, below = sample[found.row][0], rows[found.row + 1 :]
    return _Layout(dialect, header, found.row, above, found.is_certain, fit, below)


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
    """Open a CSV or TSV file, finding its separator and its header.

    Args:
        path: The file.
        encoding: Its encoding; UTF-8 if `None`.
        text_columns: Names that the user gave. They help to tell the header from a title.

    Raises:
        InputError: The file is empty, or has several columns and no header.
    """
    csv.field_size_limit(LONGEST_LINE)
    guesses = (
        _guess_layout(read_lines(path, encoding), _Dialect(delimiter), text_columns)
        for delimiter in _DELIMITERS
    )
    layout = max(filter(None, guesses), key=lambda one: (one.is_certain, one.fit), default=None)
    if layout is None:
        raise InputError(f"{path} is empty.")
    if not layout.is_certain and (table := _reviews_alone(path, encoding, text_columns)):
        return table
    dialect, header = layout.dialect, layout.header
    if not layout.is_certain and not text_columns:
        refuse_data_as_header(path, header, layout.below)
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:]):
        dialect = replace(dialect, spaced=True)
        _, header = next(islice(dialect.parse(read_lines(path, encoding)), layout.header_row, None))
    if dialect.delimiter == "\t" and _quotes_are_text(path, encoding, dialect):
        dialect = replace(dialect, quoted=False)

    def below_header() -> Iterator[list[str]]:
        parsed = islice(dialect.parse(read_lines(path, encoding)), layout.header_row + 1, None)
        return (row for _, row in parsed if row != header)

    width, sample = len(header), list(islice(below_header(), SAMPLE_ROWS))
    starts = [
        is_code(row[0]) for row in sample if len(row) == width and not row[-1].startswith(" ")
    ]
    is_keyed = width > 1 and sum(starts) >= _NEARLY_ALL * len(starts) and not dialect.spaced

    def rows() -> Iterator[list[str]]:
        for row in rejoined(below_header(), width) if is_keyed else below_header():
            if is_keyed and starts and is_continuation(row, width):
                yield Unreadable(padded([dialect.delimiter.join(row)], width))
            else:
                yield _fitted(row, width, dialect.delimiter)

    return Table(path, header, rows, dialect.delimiter, layout.lines_above, not layout.is_certain)


def _reviews_alone(path: Path, encoding: str | None, wanted: Sequence[str]) -> Table | None:
    """The file as one column with no header, if that is what it is."""
    dialect = _Dialect(",")

    def rows() -> Iterator[list[str]]:
        return (_fitted(row, 1, ",") for _, row in dialect.parse(read_lines(path, encoding)))

    sample = [row for _, row in islice(dialect.parse(read_lines(path, encoding)), SAMPLE_ROWS)]
    lines = [",".join(row) for row in sample]
    has_columns = [
        bool(_SEPARATOR.search(line if len(row) > 1 else line.replace(",", " ")))
        for line, row in zip(lines, sample, strict=True)
    ]
    # "id, review" above "1, Good" has a space after each comma too, but is even.
    is_even = len(sample[0]) > 1 and 2 * sum(len(x) == len(sample[0]) for x in sample) > len(sample)
    if is_even or has_columns[0] or 2 * sum(has_columns) >= len(sample):
        return None
    is_headless = starts_with_a_review(lines, wanted)
    return Table(path, ["text"], rows, notes=(NO_HEADER,)) if is_headless else None


def _fitted(row: list[str], width: int, delimiter: str) -> list[str]:
    while len(row) > width and not row[-1].strip():
        row.pop()
    if len(row) == width:
        return row
    if len(row) < width:
        return Short(row, width)
    if width == 1:
        # With one column, a separator can only be part of the text.
        return [delimiter.join(row)]
    return Mended(with_open_quote_closed(row, width, delimiter)) if isinstance(row, Mended) else row
