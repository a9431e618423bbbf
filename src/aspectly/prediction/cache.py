"""A cache of predictions, used to resume a run.

A prediction depends only on its text and its column's polarity. So one file, with a line for each
such pair, lets a stopped run go on, has repeated texts analysed once, and takes predictions from a
cluster in any order.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import duckdb

from aspectly.errors import InputError
from aspectly.prediction.batch import Prediction
from aspectly.store.database import Database, decoded, json_line, read_json_lines, struct_list
from aspectly.store.schema import OPINION_FIELDS, opinion_record

NAME = ".unfinished.jsonl"
# SQL for the key of a row that has `text` and `column_polarity`.
KEY = "md5(column_polarity || ':' || text)::UUID"
OUTCOME = "key, status, language, count"
_TYPES = {"key": "UUID", "status": "VARCHAR", "language": "VARCHAR", "count": "INTEGER"}
_TYPES |= {"opinions": struct_list(OPINION_FIELDS)}


def cache_line(key: str, prediction: Prediction) -> bytes:
    """A prediction as the cache holds it, and as a cluster sends it."""
    opinions = list(map(opinion_record, prediction.opinions))
    outcome = {"status": prediction.status, "language": prediction.language, "count": len(opinions)}
    return json_line({"key": key, **outcome, "opinions": opinions})


class PredictionCache:
    """The predictions of one model, in a folder. Those of another model are discarded.

    Attributes:
        was_discarded: Whether the folder held predictions of another model or other settings.
    """

    def __init__(self, folder: Path, model: Mapping[str, object]) -> None:
        self._path = folder / NAME
        self._header = json_line({"model": json.dumps([model, _TYPES])})
        self._longest_line, self.was_discarded = len(self._header), False
        if self._path.exists():
            self._keep_valid_lines()

    def _keep_valid_lines(self) -> None:
        """A kill or a full disk cuts the last line short, and a power cut may leave zeros."""
        with self._path.open("r+b") as file:
            self.was_discarded = file.readline() != self._header
            end = 0 if self.was_discarded else len(self._header)
            for line in file if end else ():
                if not line.endswith(b"\n") or b"\0" in line:
                    break
                end, self._longest_line = end + len(line), max(self._longest_line, len(line))
            file.truncate(end)

    def add(self, lines: Iterable[bytes]) -> None:
        """Append lines that `cache_line` made."""
        with self._path.open("ab") as file:
            if not file.tell():
                file.write(self._header)
            for line in lines:
                self._longest_line = max(self._longest_line, file.write(line))

    def query(self) -> str:
        """SQL for the predictions so far: the columns of `outcomes`, and a list of `opinions`."""
        if not self._path.exists():
            nothing = ", ".join(f"NULL::{kind} AS {name}" for name, kind in _TYPES.items())
            return f"(SELECT {nothing} WHERE false)"
        lines = read_json_lines(self._path, _TYPES, self._longest_line)
        return f"(FROM {lines} WHERE key IS NOT NULL)"

    def outcomes(self, database: Database) -> str:
        """Create a table of the `key`, `status`, `language` and `count` of each prediction so far.

        Raises:
            InputError: The file is damaged.
        """
        try:
            return database.table("cached", f"SELECT {OUTCOME} FROM {self.query()}")
        except duckdb.InvalidInputException as error:
            raise InputError(f"{self._path} is damaged. Delete it to start afresh.") from error

    def opinions_query(self) -> str:
        """SQL for each opinion so far: its text's `key`, its `number` there, and its fields."""
        return f"""
            SELECT key, number, {decoded(OPINION_FIELDS)} FROM (
                SELECT
                    key, generate_subscripts(opinions, 1) - 1 AS number,
                    unnest(opinions, recursive := true)
                FROM {self.query()}
            )
        """
