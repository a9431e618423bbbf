"""Open a user's file as text, and explain why when that fails."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from aspectly.errors import InputError

# Exports pad a text with NULs. Binary data and UTF-16 have them all through, or nothing else.
_BINARY = re.compile(r"^\0|\0[^\0]{1,3}\0")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a text file's lines with their ends. It is UTF-8 unless told, and may be gzipped."""
    name = encoding or "UTF-8"
    not_text = InputError(
        f"{path} is not {name} text. If it is a spreadsheet or another binary file, save it as "
        "CSV. If it is text, save it as UTF-8; `analyze` also takes --encoding cp1252, utf-16 or "
        "another."
    )
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe. Give the path of a file.")
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=name, newline="") as file:
            for line in file:
                if "\0" in line and _BINARY.search(line):
                    raise not_text
                # Files joined with `cat` have byte-order marks further down too.
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise not_text from error
    except LookupError as error:
        raise InputError(f"Unknown encoding {name!r}. Try utf-8, cp1252 or utf-16.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}.") from error


def json_objects(
    lines: Iterable[str], path: Path, decoder: json.JSONDecoder | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its line number."""
    decode = (decoder or json.JSONDecoder(strict=False)).decode
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            value = decode(line)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: not valid JSON. Each line must hold one whole object."
            ) from error
        if not isinstance(value, dict):
            raise InputError(f'{path}, line {number}: expected an object such as {{"text": "…"}}.')
        yield number, value
