"""Lines of a delimited file in which a quote was left open, or a text was broken in two."""

import re
from collections.abc import Iterable, Iterator, Sequence

from aspectly.reading.table import Mended

# An id, a rating or a date, as against words.
_CODE = re.compile(r'\s*"?\S{0,80}\d\S{0,80}(?: \d\S{0,30})?(?: [AP]M)?\s*')
_THOUSANDS = re.compile(r"\d{1,3},\d{3}\b")
_WORDS = re.compile(r"[^\W\d_][.,!?]? [^\W\d_]")
_MOST_JOINED_LINES = 200


def is_code(cell: str) -> bool:
    """Whether a cell looks like an id, a number or a date."""
    return _CODE.fullmatch(cell) is not None


def split_leniently(line: str, delimiter: str) -> list[str]:
    """The cells of one line. A quote is text unless it and another enclose a whole cell."""
    mark, line = re.escape(delimiter), line.rstrip("\r\n")
    enclosed = re.compile(rf'"((?:""|(?!"(?:{mark}|$)|{mark}"(?!{mark}|$)).)*+)"(?={mark}|$)')
    cells, at = [], 0
    while at <= len(line):
        if found := enclosed.match(line, at):
            cells.append(found[1].replace('""', '"'))
            at = found.end() + 1
        else:
            end = line.find(delimiter, at)
            end = len(line) if end < 0 else end
            cells.append(line[at:end])
            at = end + 1
    return cells


def with_open_quote_closed(cells: Sequence[str], width: int, delimiter: str) -> list[str]:
    """Give a line's surplus cells back to the cell that opens a quote."""
    surplus = len(cells) - width
    start = next((i for i, cell in enumerate(cells[:width]) if cell.startswith('"')), None)
    if surplus <= 0 or start is None:
        return list(cells)
    end = start + surplus + 1
    return [*cells[:start], delimiter.join(cells[start:end]), *cells[end:]]


def are_separate_rows(lines: Sequence[str], row: Sequence[str], delimiter: str) -> bool:
    """Whether the lines that were parsed as one row are each a row.

    A quote that was left open runs on to the next one, such as the inches in `15"`.
    """
    width, text = len(row), max(range(len(row)), key=lambda i: len(row[i].splitlines()))
    lines = [line for line in lines if line.strip()]
    if width == 1 or len(lines) == 1 or _THOUSANDS.match(lines[-1]):
        return False
    rows = []
    for line in lines:
        if len(cells := split_leniently(line, delimiter)) < width:
            return False
        # Any surplus of separators is taken to be in the text.
        rows.append([*cells[:text], cells[text], *cells[len(cells) - (width - text - 1) :]])
    columns = [column for i, column in enumerate(zip(*rows, strict=True)) if i != text]
    if any(all(map(is_code, column)) for column in columns):
        return not any(cells[1].startswith(" ") for cells in rows[1:] if text)
    if any(is_code(column[0]) for column in columns):
        return False
    # In prose, a space follows a comma.
    is_bare = not any(cell.startswith(" ") or not cell for cells in rows for cell in cells)
    return is_bare and (len(rows) > 2 or width > 2)


def is_continuation(row: Sequence[str], width: int) -> bool:
    """Whether a line is the rest of a text, in a table whose rows start with an id or a number."""
    is_prose = len(row) < width or all(cell.startswith(" ") for cell in row[1:])
    return is_prose and _WORDS.search(",".join(row)) is not None and not is_code(row[0])


def rejoined(rows: Iterable[list[str]], width: int) -> Iterator[list[str]]:
    """Join a row that stops short to the lines after it, where they make it exactly whole."""
    held: list[list[str]] = []
    for row in rows:
        if held and len(row) < width and not is_code(row[0]):
            held.append(row)
            length = sum(map(len, held)) - len(held) + 1
            if length == width:
                whole = Mended(held[0])
                for start, *rest in held[1:]:
                    whole[-1:] = [f"{whole[-1]}\n{start}", *rest]
                held = [whole]
            if length >= width or len(held) > _MOST_JOINED_LINES:
                yield from held
                held = []
            continue
        yield from held
        held = [row] if len(row) < width and is_code(row[0]) else []
        if not held:
            yield row
    yield from held
