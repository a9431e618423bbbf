"""JSON and JSON Lines. Nested keys become columns such as `review.text`."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ijson

from aspectly.errors import InputError
from aspectly.reading.files import opened, read_lines
from aspectly.reading.limits import DEEPEST_NESTING, check_columns
from aspectly.reading.table import Table, Unreadable, cell_text, filled

_UNREAD = "aspectly_unread"
_TOO_DEEP = f"is nested more than {DEEPEST_NESTING} deep, which is the limit"
_PEEK = 1 << 20
Record = dict[str, str]


class _Numeral(float):
    """A JSON number that remembers its spelling, so that 4.50 does not come back as 4.5."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def _cells(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, str]]:
    if depth > DEEPEST_NESTING:
        raise RecursionError
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _cells(value, f"{prefix}{key}.", depth + 1)
        else:
            yield cell_text(prefix + key), getattr(value, "spelling", None) or cell_text(value)


def _record(value: Any) -> Record:
    if isinstance(value, list):
        raise ValueError("a list is not a record")
    return dict(_cells(value if isinstance(value, dict) else {"text": value}))


def _table(path: Path, records: Callable[[], Iterator[Record]]) -> Table:
    names: dict[str, None] = {}
    for record in records():
        names |= dict.fromkeys(record)
        check_columns(path, len(names))
    columns = sorted(names, key=lambda name: name == _UNREAD)
    if columns in ([], [_UNREAD]):
        raise InputError(f'{path} holds no JSON object such as {{"text": "…"}}, or is damaged.')

    def row(record: Record) -> list[str]:
        cells = [record.get(name, "") for name in columns]
        return Unreadable(cells) if isinstance(record, _Unread) else cells

    return Table(path, columns, lambda: filled(map(row, records())))


class _Unread(Record):
    """What stands for a record that could not be parsed."""


def open_json_lines(path: Path, encoding: str) -> Table:
    """One object a line. A line that is not one is kept as an unreadable row."""
    decode = json.JSONDecoder(parse_float=_Numeral, strict=False).decode

    def records() -> Iterator[Record]:
        for number, line in enumerate(read_lines(path, encoding), start=1):
            try:
                yield _record(decode(line))
            except ValueError:
                if line.strip():
                    yield _Unread({_UNREAD: line.strip()})
            except RecursionError as error:
                raise InputError(f"{path}, line {number}, {_TOO_DEEP}.") from error

    return _table(path, records)


@contextmanager
def _as_utf8(path: Path, encoding: str) -> Iterator[object]:
    with opened(path, encoding) as file:
        try:
            yield SimpleNamespace(read=lambda size: file.read(size).lstrip("\ufeff").encode())
        except ijson.JSONError as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{path} is not valid JSON ({cause}).") from error


def _list_of_reviews(path: Path, encoding: str) -> str:
    """Where the records are: the top list, or else the longest outermost list of objects."""
    objects: Counter[str] = Counter()
    depth = 0
    with _as_utf8(path, encoding) as file:
        # The parser runs a whole buffer ahead, at a cost that grows with the square of the depth.
        for prefix, event, _ in ijson.parse(file, buf_size=2048, multiple_values=True):
            if event in ("start_map", "start_array"):
                depth += 1
                if depth > DEEPEST_NESTING:
                    raise InputError(f"{path} {_TOO_DEEP}.")
                is_item = prefix.endswith(".item") and ".item." not in prefix
                if (event == "start_map" and is_item) or not prefix:
                    objects["item" if event == "start_array" else prefix] += 1
            depth -= event in ("end_map", "end_array")
    if objects["item"] or objects[""] > 1:
        return "item" if objects["item"] else ""
    return max(objects, key=lambda prefix: (bool(prefix), objects[prefix]), default="")


def open_json(path: Path, encoding: str) -> Table:
    """A list of objects or of texts, alone or inside an object; or JSON Lines by this name."""
    with opened(path, encoding) as file:
        start = file.read(_PEEK).lstrip("\ufeff").strip().split("\n", 2)
    if len(start) > 1 and all(line.strip()[:1] + line.strip()[-1:] == "{}" for line in start[:2]):
        return open_json_lines(path, encoding)
    prefix = _list_of_reviews(path, encoding)

    def records() -> Iterator[Record]:
        with _as_utf8(path, encoding) as file:
            for value in ijson.items(file, prefix, multiple_values=True):
                is_list = isinstance(value, list)
                yield _Unread({_UNREAD: cell_text(value)}) if is_list else _record(value)

    table = _table(path, records)
    is_one_row = len(list(islice(table.rows(), 2))) == 1
    if is_one_row and all(name.rpartition(".")[2].isdigit() for name in table.columns):
        raise InputError(f"{path} is saved by column. Save it as a list: orient='records'.")
    return table
