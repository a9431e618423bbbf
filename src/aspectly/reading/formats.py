"""Open an input by the ending of its name."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.reading.delimited import open_delimited
from aspectly.reading.files import json_objects, read_lines
from aspectly.reading.header import find_header
from aspectly.reading.table import Table

_BLANK = ' \t\r\n,;|"'


def open_table(path: Path, encoding: str | None = None, text_columns: Sequence[str] = ()) -> Table:
    """Open CSV, TSV, JSON Lines or plain text, gzipped or not."""
    first_line = next((line for line in read_lines(path, encoding) if line.strip(_BLANK)), None)
    if first_line is None:
        raise InputError(f"{path} is empty.")
    match Path(path.name.lower().removesuffix(".gz")).suffix:
        case ".csv" | ".tsv" | ".tab":
            return open_delimited(path, encoding, text_columns)
        case ".jsonl" | ".ndjson":
            return _open_json_lines(path, encoding)
        case ".json" if first_line.strip().startswith("{") and first_line.strip().endswith("}"):
            return _open_json_lines(path, encoding)
        case ".txt" | ".text" | "":
            # Excel gives its tab-separated export the ending .txt.
            header = find_header([first_line.rstrip("\r\n").split("\t")], text_columns)
            if header and header.is_certain:
                return open_delimited(path, encoding, text_columns)
            return _open_plain_text(path, encoding)
    raise InputError(f"Cannot tell the format of {path}. Use .csv, .tsv, .jsonl or .txt.")


def _open_plain_text(path: Path, encoding: str | None) -> Table:
    def rows() -> Iterator[list[str]]:
        return ([line.rstrip("\r\n")] for line in read_lines(path, encoding) if line.strip())

    return Table(path, ["text"], rows)


class _Numeral(float):
    """A JSON number that remembers its spelling, so that 4.50 does not come back as 4.5."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        match value:
            case dict() if value:
                yield from _cells(value, f"{prefix}{key}.")
            case None:
                yield prefix + key, ""
            case str():
                yield prefix + key, value
            case _Numeral():
                yield prefix + key, value.spelling
            case _:
                yield prefix + key, json.dumps(value, ensure_ascii=False)


def _open_json_lines(path: Path, encoding: str | None) -> Table:
    decoder = json.JSONDecoder(parse_float=_Numeral, strict=False)

    def records() -> Iterator[dict[str, str]]:
        objects = json_objects(read_lines(path, encoding), path, decoder)
        return (dict(_cells(record)) for _, record in objects if record)

    columns = list({name: None for record in records() for name in record})

    def rows() -> Iterator[list[str]]:
        return ([record.get(name, "") for name in columns] for record in records())

    return Table(path, columns, rows)
