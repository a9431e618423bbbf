"""Open a user's file as text, and explain why when that fails."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from aspectly.disk.limits import LONGEST_LINE, check_unpacked
from aspectly.errors import InputError

# Exports pad a text with NULs. Binary data and UTF-16 have them all through, or nothing else.
_BINARY = re.compile(r"^\0|\0[^\0]{1,3}\0")
_BLOCK = 1 << 16
# With every encoding to choose from, one "£" in a short file is read as Polish or Hebrew.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "cp932", "gb18030"),
)
_STRETCHES = 16


def _not_text(path: Path, encoding: str | None) -> InputError:
    return InputError(
        f"{path} is not {encoding or 'UTF-8'} text. If it is a binary file, check the ending of "
        "its name. If it is text, save it as UTF-8; `analyze` also takes --encoding."
    )


@contextmanager
def opened(path: Path, encoding: str | None = None, errors: str = "replace") -> Iterator[IO[Any]]:
    """Open a file, gzipped or not.

    Args:
        path: The file.
        encoding: Open it as text in this encoding, or else as bytes.
        errors: What to do with a byte that cannot be decoded, as for `open`.

    Raises:
        InputError: The file cannot be opened, read or decoded.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe. Give the path of a file.")
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        as_text = {"mode": "rt", "encoding": encoding, "errors": errors, "newline": ""}
        file = opener(path, **as_text) if encoding else opener(path, "rb")
    except LookupError as error:
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with file:
            yield file
    except UnicodeError as error:
        raise _not_text(path, encoding) from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}.") from error


def check_gzip(path: Path) -> None:
    """Refuse a gzipped file past the limit, before any slow reading."""
    with opened(path) as file:
        while file.read(_BLOCK):
            check_unpacked(path, file.tell())


def choose_encoding(path: Path) -> str:
    """The encoding, judged from the first stretches of the file that are not plain ASCII."""
    with opened(path) as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        telling = b"".join(islice((x for x in blocks if not x.isascii() or b"\0" in x), _STRETCHES))
    text = telling.decode(errors="replace")
    not_ascii = len(text) - len(text.encode("ascii", "ignore"))
    # chardet rules out UTF-8 for one bad byte. In another encoding, nearly all would be bad.
    if not telling or (not_ascii and 2 * text.count("\ufffd") <= not_ascii):
        return "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
    import chardet

    found = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a text file's lines, with their ends.

    Args:
        path: The file, gzipped or not.
        encoding: Its encoding, in which a bad byte becomes U+FFFD. By default, strict UTF-8.

    Raises:
        InputError: The file is not text, or has a line past the limit.
    """
    with opened(path, encoding or "UTF-8", "replace" if encoding else "strict") as file:
        for line in iter(partial(file.readline, LONGEST_LINE + 1), ""):
            if "\0" in line and _BINARY.search(line):
                raise _not_text(path, encoding)
            if len(line) > LONGEST_LINE:
                raise InputError(f"{path} has a line past the limit, {LONGEST_LINE:,} characters.")
            # Files joined with `cat` have byte-order marks further down too.
            yield line.removeprefix("\ufeff")


def json_objects(lines: Iterable[str], path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its line number."""
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            value = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: not valid JSON. Each line must hold one whole object."
            ) from error
        if not isinstance(value, dict):
            raise InputError(f'{path}, line {number}: expected an object such as {{"text": "…"}}.')
        yield number, value
