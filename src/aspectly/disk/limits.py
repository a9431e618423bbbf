"""Limits on input, far above real use. They keep a damaged or hostile file from filling memory."""

from pathlib import Path

from aspectly.errors import InputError

LONGEST_TEXT = 2_000_000
LONGEST_LINE = 20_000_000
DEEPEST_NESTING = 100
MOST_COLUMNS = 20_000
MOST_SHEET_CELLS = 50_000_000
_ALWAYS_UNPACKED = 500_000_000
_GREATEST_EXPANSION = 200


def check_unpacked(path: Path, size: int) -> None:
    """Refuse a compressed file that unpacks to far more than any table would."""
    if size > _ALWAYS_UNPACKED and size > _GREATEST_EXPANSION * path.stat().st_size:
        raise InputError(
            f"{path} unpacks to over {_ALWAYS_UNPACKED // 10**6} MB and {_GREATEST_EXPANSION} "
            "times its size, which is the limit. If it is sound, save it as plain CSV."
        )


def check_columns(path: Path, count: int) -> None:
    """Refuse a table that is too wide."""
    if count > MOST_COLUMNS:
        raise InputError(f"{path} has over {MOST_COLUMNS:,} columns, which is the limit.")


def check_sheet_size(path: Path, title: str, height: int, width: int) -> None:
    """Refuse a sheet that would fill memory, where each cell up to its far corner takes room."""
    if height * width > MOST_SHEET_CELLS:
        raise InputError(
            f"{path}: sheet {title!r} reaches row {height:,} and column {width:,}, past the limit "
            f"of {MOST_SHEET_CELLS:,} cells. Delete any stray cell there, or save it as CSV."
        )
