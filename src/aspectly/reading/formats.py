"""Open an input by the ending of its name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from aspectly.disk.files import check_gzip, choose_encoding, read_lines
from aspectly.disk.limits import check_columns
from aspectly.errors import InputError
from aspectly.reading.captions import open_captions
from aspectly.reading.delimited import open_delimited
from aspectly.reading.dialogues import open_dialogue
from aspectly.reading.header import find_header, without_survey_headers
from aspectly.reading.json_files import open_json, open_json_lines
from aspectly.reading.names import is_usual_text_name
from aspectly.reading.table import Table

_DELIMITED, _JSON_LINES = (".csv", ".tsv", ".tab"), (".jsonl", ".ndjson")
_CAPTIONS, _PLAIN = (".vtt", ".srt"), (".txt", ".text")
WORKBOOKS, _PARQUET = (".xlsx", ".xlsm", ".xls", ".ods"), (".parquet", ".pq")
ENDINGS = (*_DELIMITED, *_JSON_LINES, ".json", *_CAPTIONS, *_PLAIN, *WORKBOOKS, *_PARQUET)
_BARE_SEPARATOR = re.compile(r"[,;\t]\S")
_BLANK = ' \t\r\n,;|"'


def ending(path: Path) -> str:
    """The ending of a file's name, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_table(
    path: Path, encoding: str | None = None, texts: Sequence[str] = (), sheet: str | None = None
) -> Table:
    """Open a file of any format.

    Args:
        path: The file.
        encoding: The encoding of a text file. By default it is recognised.
        texts: The names of its text columns, if known. They help to find its header.
        sheet: The sheet of a workbook. By default, those that hold the reviews.

    Returns:
        The file's columns, and a way to stream its rows.

    Raises:
        InputError: The format is unknown, or the file is empty, damaged or past a limit.
    """
    if ending(path) not in (*ENDINGS, ""):
        raise InputError(
            f"Cannot tell the format of {path}. Save it as .csv, .tsv, .xlsx, .json, .jsonl, "
            ".parquet, .vtt, .srt or .txt."
        )
    if path.suffix.lower() == ".gz":
        if ending(path) in WORKBOOKS + _PARQUET:
            raise InputError(f"{path} is compressed twice. Unpack it first.")
        check_gzip(path)
    if ending(path) in WORKBOOKS:
        from aspectly.reading.excel import open_excel

        table = without_survey_headers(open_excel(path, sheet, texts))
    elif ending(path) in _PARQUET:
        from aspectly.reading.parquet import open_parquet

        table = open_parquet(path)
    else:
        encoding = encoding or choose_encoding(path)
        table = _open_text(path, encoding, texts)
        table = replace(table, notes=(f"encoding {encoding}", *table.notes))
    check_columns(path, len(table.columns))
    return table


def _open_text(path: Path, encoding: str, texts: Sequence[str]) -> Table:
    kind = ending(path)
    if kind == ".json":
        return open_json(path, encoding)
    first = next((line for line in read_lines(path, encoding) if line.strip(_BLANK)), None)
    if first is None:
        raise InputError(f"{path} is empty.")
    if kind in _PLAIN and first.startswith("WEBVTT"):
        kind = ".vtt"
    kind = kind or _kind_by_content(path, encoding, first.strip())
    if kind in _JSON_LINES and first.strip()[:2] in ("[", "[{"):
        kind = ".json"
    if kind in (*_JSON_LINES, ".json"):
        return (open_json if kind == ".json" else open_json_lines)(path, encoding)
    if kind in _CAPTIONS:
        return open_captions(path, encoding, kind[1:])
    # Excel gives its exports the ending .txt.
    if kind in _DELIMITED or _is_header(first.strip("\r\n"), texts):
        return without_survey_headers(open_delimited(path, encoding, texts))
    if dialogue := open_dialogue(path, encoding):
        return dialogue

    def rows() -> Iterator[list[str]]:
        return ([line.rstrip("\r\n")] for line in read_lines(path, encoding) if line.strip())

    return Table(path, ["text"], rows, notes=("a review on each line",))


def _is_header(line: str, texts: Sequence[str]) -> bool:
    """In prose, a space follows a comma."""
    rows = [line.split(mark) for mark in "\t,;|" if f"{mark} " not in line]
    found = (find_header([row], texts) for row in rows)
    is_name = line in texts or (is_usual_text_name(line) and " " not in line)
    return is_name or any(header and header.is_certain for header in found)


def _kind_by_content(path: Path, encoding: str, first: str) -> str:
    """Standard input has no name to go by."""
    if first.startswith("WEBVTT"):
        return ".vtt"
    if first in ("{", "[") or first.startswith(('{"', "[{", '["')):
        return ".json"
    lines = list(islice(filter(str.strip, read_lines(path, encoding)), 2))
    if first.isdigit() and "-->" in lines[-1]:
        return ".srt"
    is_table = all(_BARE_SEPARATOR.search(line) for line in lines) and first[-1] not in ".!"
    return ".csv" if is_table and len(lines) > 1 else ".txt"
