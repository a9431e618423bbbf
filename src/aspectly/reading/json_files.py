"""JSON and JSON Lines. Nested keys become columns such as `review.text`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ijson

from aspectly.disk.files import opened, read_lines
from aspectly.disk.limits import DEEPEST_NESTING, LONGEST_LINE, check_columns
from aspectly.errors import InputError
from aspectly.reading.table import Table, Unreadable, cell_text, filled

_UNREAD = "aspectly_unread"
_TOO_DEEP = f"is nested more than {DEEPEST_NESTING} deep, which is the limit"
_AS_RECORDS = "in pandas, orient='records'"
_BUFFER = 1 << 20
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
        raise InputError(f'{path} holds no JSON object such as {{"text": "…"}} ({_AS_RECORDS}).')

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


def _parsed(path: Path, encoding: str, parser: Callable[..., Iterator[Any]]) -> Iterator[Any]:
    """What one of ijson's parsers yields. It would read a value of any length into memory."""
    unparsed = 0

    def read(size: int) -> bytes:
        nonlocal unparsed
        if (unparsed := unparsed + size) > LONGEST_LINE + _BUFFER:
            raise InputError(f"{path} has a value past the limit, {LONGEST_LINE:,} characters.")
        return str(file.read(size)).lstrip("\ufeff").encode()

    with opened(path, encoding) as file:
        try:
            for value in parser(SimpleNamespace(read=read), buf_size=_BUFFER, multiple_values=True):
                unparsed = 0
                yield value
        except ijson.JSONError as error:
            cause, *place = str(error).splitlines()
            # Python's own `json` writes a missing number so.
            has_nan = bool(place) and re.search(r"[:,\[]\s*(NaN|-?Infinity)\b", place[0])
            remedy = " Write null for NaN and Infinity, or save it as JSON Lines or CSV."
            raise InputError(
                f"{path} is not valid JSON ({cause}).{remedy if has_nan else ''}"
            ) from error
        except UnicodeDecodeError as error:
            if error.object[error.start : error.start + 1] != b"\xed":
                raise
            raise InputError(
                f"{path} has half an emoji in a \\u escape. Save it as JSON Lines or CSV."
            ) from error


def _lists(path: Path, encoding: str) -> tuple[Counter[str], dict[str, set[str]]]:
    """How much prose each outermost list holds, and its items' keys. "" is outside any list."""
    prose, keys = Counter[str](), defaultdict[str, set[str]](set)
    depth, inside, list_depth = 0, "", 0
    # In two steps, or the first would work out the places of a whole buffer, however deep.
    for prefix, event, value in ijson.parse(_parsed(path, encoding, ijson.basic_parse)):
        depth += (event in ("start_map", "start_array")) - (event in ("end_map", "end_array"))
        if depth > DEEPEST_NESTING:
            raise InputError(f"{path} {_TOO_DEEP}.")
        if event == "start_array" and not inside:
            inside, list_depth = f"{prefix}.item".lstrip("."), depth
        elif depth < list_depth:
            inside, list_depth = "", 0
        elif event == "map_key" and prefix == inside:
            keys[inside].add(value)
        elif event == "string":
            prose[inside] += 1 + value.count(" ") * 10
    return prose, keys


def open_json(path: Path, encoding: str) -> Table:
    """A list of objects or of texts, alone or inside an object; or JSON Lines by this name."""
    with opened(path, encoding) as file:
        start = file.read(_BUFFER).lstrip("\ufeff").strip().split("\n", 2)
    if len(start) > 1 and all(line.strip()[:1] + line.strip()[-1:] == "{}" for line in start[:2]):
        return open_json_lines(path, encoding)
    prose, keys = _lists(path, encoding)
    # An object's own description does not outweigh a list of reviews.
    best = max(prose, key=lambda x: prose[x] * (1 if x else 0.2), default="")
    chosen = [
        x
        for x in prose
        if x == best or (x and best and keys[x] & keys[best] == keys[best] != set())
    ]

    def records() -> Iterator[Record]:
        for prefix in chosen:
            for value in _parsed(path, encoding, partial(ijson.items, prefix=prefix)):
                is_list = isinstance(value, list)
                yield _Unread({_UNREAD: cell_text(value)}) if is_list else _record(value)

    table = _table(path, records)
    is_one_row = len(list(islice(table.rows(), 2))) == 1
    if is_one_row and all(any(map(str.isdigit, name.split("."))) for name in table.columns):
        raise InputError(f"{path} is saved by column or index. Save it as a list: {_AS_RECORDS}.")
    read, left = (
        [x.removesuffix(".item") for x in xs if x] for xs in (chosen, prose.keys() - chosen)
    )
    if best in ("", "item"):
        return table
    left_out = (f"lists not read: {sorted(left)} (save one alone to read it)",) if left else ()
    return replace(table, notes=(f"lists read: {read}",), left_out=left_out)
