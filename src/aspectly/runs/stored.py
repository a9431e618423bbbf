"""Read a run's folder back, with no model."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice, permutations
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.reading.columns import name_key
from aspectly.reading.corpus import Source
from aspectly.reading.files import json_objects, opened, read_lines
from aspectly.reading.limits import LONGEST_LINE
from aspectly.reading.roles import Choices
from aspectly.reading.table import Table, cell_text, padded
from aspectly.review import Finding, Review
from aspectly.runs.folder import FORMAT_VERSION, MANIFEST
from aspectly.writing.rows import ADDED_COLUMNS, OPINION_COLUMNS
from aspectly.writing.tables import unguarded

_ADDED = len(ADDED_COLUMNS)


def _rows(path: Path, width: int) -> Iterator[list[str]]:
    """The rows of a table that aspectly wrote, so with no guesses about its layout."""
    if path.suffix == ".csv":
        csv.field_size_limit(LONGEST_LINE)
        with opened(path, "utf-8") as file:
            for row in islice(csv.reader(file), 1, None):
                yield [unguarded(cell) if cell[:1] == "'" else cell for cell in row]
    elif path.suffix == ".jsonl":
        yield from ([*map(cell_text, x.values())] for _, x in json_objects(read_lines(path), path))
    elif path.suffix == ".parquet":
        from aspectly.reading.parquet import open_parquet

        yield from open_parquet(path).rows()
    else:
        from aspectly.reading.excel import sheet_rows, workbook

        with workbook(path) as book:
            for sheet in book.worksheets:
                yield from (padded(row, width) for row in islice(sheet_rows(sheet), 1, None))


def _finding(cells: Sequence[str]) -> Finding:
    _, _, field, term, aspect, a, b, words, c, d, _, strength, confidence, _, *rest = cells
    sentence, rule, phrase = rest
    named = (aspect, int(a), int(b)) if b else (None, None, None)
    judging = (words, int(c), int(d)) if d else (None, None, None)
    sentiment = (int(strength), float(confidence), sentence, rule or None, phrase or None)
    return Finding._make((field, term or None, *named, *judging, *sentiment))


def _restore_quotes(review: Review, source: Source) -> None:
    """A text's own `'` before a dash looks like our guard in CSV. The offsets tell them apart."""
    for one in review.findings:
        words, end = one.aspect or one.expression, one.aspect_end or one.expression_end
        text = review.text_of(one)
        if words and not text.endswith(words, 0, end) and f"'{text}".endswith(words, 0, end):
            review.cells[source.table.columns.index(one.field)] = f"'{text}"
            review.texts = source.review(review.row, review.cells).texts


class StoredRun:
    """A folder that `aspectly analyze` wrote, in this release or an earlier one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.record: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
            if self.record.pop("format_version") > FORMAT_VERSION:
                raise InputError(f"A newer aspectly wrote {path}. Upgrade aspectly.")
            self.format: str = self.record.get("format", "csv")
            self._inputs = {one["path"]: one for one in self.record["inputs"]}
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} has no valid {MANIFEST}. Give a folder that `aspectly analyze` wrote."
            ) from error
        self._reviews, self._opinions = (
            path / f"{x}.{self.format}" for x in ("reviews", "opinions")
        )
        self.columns: list[str] = self.record.get("columns") or self._header_of_version_1()

    def _header_of_version_1(self) -> list[str]:
        return [*map(unguarded, next(csv.reader(read_lines(self._reviews)), []))][:-_ADDED]

    def _review_rows(self) -> Iterator[list[str]]:
        width = len(self.columns) + _ADDED
        for row in _rows(self._reviews, width):
            if len(row) != width:
                raise self._changed()
            yield row

    def _changed(self) -> InputError:
        return InputError(
            f"The reviews and opinions in {self.path} were changed, and no longer fit each other. "
            "Analyse the input again."
        )

    @cached_property
    def _tables(self) -> dict[str, Table]:
        """Each input's view. Where one has `Product` and another `product`, each sees its own."""
        names, filled = self.columns, defaultdict[str, set[int]](set)
        alike = defaultdict[str, list[int]](list)
        for at, column in enumerate(names):
            alike[name_key(column)] += [at] * bool(column.strip())
        twins = [pair for places in alike.values() for pair in permutations(places, 2)]
        for row in self._review_rows() if twins else ():
            filled[row[-3]].update(at for at, _ in twins if row[at])
        tables = {}
        for name, one in self._inputs.items():
            hidden = {at for at, twin in twins if twin in filled[name] and at not in filled[name]}
            own = ["" if at in hidden else column for at, column in enumerate(names)]
            is_transcript = bool(one.get("transcript"))
            tables[name] = Table(self._reviews, own, self._review_rows, is_transcript=is_transcript)
        return tables

    def sources(self, changes: dict[str, Any]) -> dict[str, Source]:
        """Each input's columns as the run chose them, but for the user's `changes`."""
        sources, alike = {}, dict[str, Source]()
        for name, one in self._inputs.items():
            # Format 1 recorded no rating or date, so those are recognised now.
            roles: dict[str, Any] = {
                role: one[role] or "" for role in ("id", "rating", "date") if role in one
            }
            roles |= {"date_order": one["date_order"]} if one.get("date") else {}
            if "date_order" in changes and not one.get("date"):
                roles.pop("date", None)
            choices = Choices(**({"text": one["text"], "by": one.get("by", ())} | roles | changes))
            table = self._tables[name]
            if (key := repr((choices, table.columns, table.is_transcript))) not in alike:
                alike[key] = Source.of(table, choices)
            sources[name] = replace(alike[key], name=name)
        return sources

    def reviews(self, sources: dict[str, Source]) -> Iterator[Review]:
        """The rows with their findings. Copies are marked afresh each time."""
        opinions = groupby(_rows(self._opinions, len(OPINION_COLUMNS)), lambda cells: cells[0])
        try:
            for *cells, row, name, status, count in self._review_rows():
                review = sources[name].review(int(row), cells)
                review.status = "ok" if status == "duplicate" else status
                if int(count):
                    number, found = next(opinions, (None, ()))
                    review.findings = list(map(_finding, found))
                    if number != row or len(review.findings) != int(count):
                        raise self._changed()
                    _restore_quotes(review, sources[name])
                yield review
        except InputError:
            raise
        except (ValueError, KeyError, csv.Error) as error:
            raise self._changed() from error
