"""Tables for the terminal."""

import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_PIPED_WIDTH = 120
_COLUMN_GAP = 3


def _inert(cell: object, style: str = "") -> Text:
    """A user's words, as neither markup nor terminal codes, in what the terminal can encode."""
    encoding = sys.stdout.encoding or "utf-8"
    return Text(_CONTROL.sub(" ", str(cell)).encode(encoding, "replace").decode(encoding), style)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)


def room_beside(columns: Iterable[Iterable[str]]) -> int:
    """How wide one more column of a table may be, so that no row wraps."""
    return _console().width - sum(max(map(cell_len, cells)) + _COLUMN_GAP for cells in columns)


def print_styled(pieces: Iterable[tuple[str, str]]) -> None:
    """Print a line of texts, each in its style, to standard output."""
    _console().print(Text.assemble(*(_inert(*piece) for piece in pieces)), soft_wrap=True)


def print_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[object]], numbers: Iterable[int] = ()
) -> None:
    """Print to standard output. `numbers` are the columns to align on the right."""
    right = set(numbers)
    columns = (
        Column(name, justify="right" if index in right else "left", overflow="fold")
        for index, name in enumerate(header)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(_inert, row))
    if title:
        print_styled([(title, "bold")])
    _console().print(table, "")
