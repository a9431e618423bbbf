"""Write a run's folder."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from aspectly.errors import InputError
from aspectly.review import Review
from aspectly.runs.summary import Run, Summary, TopicSettings, summarise
from aspectly.settings import FORMATS
from aspectly.topics.file import is_edited, topics_yaml
from aspectly.writing.rows import table_columns
from aspectly.writing.staging import check_output_folder, staged, written_files
from aspectly.writing.tables import XLSX_CELL, RowWriter, table_writer, too_long_for_xlsx

FORMAT_VERSION = 2
MANIFEST, REPORT, TOPICS = "run.json", "report.html", "topics.yaml"
TABLES = tuple(table_columns([], []))
_FILES_OF_VERSION_1 = ("opinions.csv", "reviews.csv", MANIFEST)


@dataclass(frozen=True)
class RunFolder:
    """Where results go. With `keeps_reviews`, the run is being redrawn from that table."""

    path: Path
    format: str = "csv"
    keeps_reviews: bool = False

    def _table(self, name: str) -> str:
        return f"{name}.{self.format}"

    def edited_topics(self) -> Path | None:
        """The folder's topics file, if the user has changed it."""
        return self.path / TOPICS if is_edited(self.path / TOPICS) else None

    def topics_name(self) -> str:
        """The first name under which no edited file would be lost."""
        names = (f"topics.{number}.yaml" if number > 1 else TOPICS for number in count(1))
        return next(name for name in names if not is_edited(self.path / name))

    def check(self, inputs: Sequence[Path] = ()) -> None:
        """Refuse to replace an input, or a file that aspectly did not write."""
        names = [*map(self._table, TABLES), REPORT, MANIFEST]
        for path in (self.path / name for name in {*names, *self._earlier_files()}):
            if path.exists() and any(map(path.samefile, inputs)):
                raise InputError(f"The results would overwrite the input {path}. Use another -o.")
        check_output_folder(self.path, names, _FILES_OF_VERSION_1)

    def _earlier_files(self) -> list[str]:
        ours = {*(f"{t}.{kind}" for t in TABLES for kind in FORMATS), REPORT, MANIFEST}
        return [x for x in written_files(self.path, MANIFEST, _FILES_OF_VERSION_1) if x in ours]

    def fitting(self, reviews: Iterable[Review]) -> Iterator[Review]:
        """The reviews. One that the format cannot hold stops the run before the long work."""
        for review in reviews:
            if self.format == "xlsx" and max(map(len, review.cells)) > XLSX_CELL:
                raise too_long_for_xlsx()
            yield review

    def write(self, run: Run, topics: TopicSettings) -> Summary:
        """The files replace those of an earlier run together, or not at all."""
        tables = table_columns(run.columns, run.by)
        kept = [self._table("reviews")] * self.keeps_reviews
        names = [name for name in map(self._table, tables) if name not in kept]
        names += [REPORT, topics_name := self.topics_name(), MANIFEST]
        obsolete = [name for name in self._earlier_files() if name not in names + kept]
        with staged(self.path, names, obsolete) as stage:
            with ExitStack() as files:
                writers: dict[str, RowWriter] = {"reviews": lambda _: None}
                for name, columns in tables.items():
                    if (file := self._table(name)) in names:
                        writers[name] = files.enter_context(table_writer(stage / file, columns))
                summary = summarise(run, topics, writers)
            statuses = summary.about.statuses
            manifest = {
                "format_version": FORMAT_VERSION,
                **run.record,
                "format": self.format,
                "columns": run.columns,
                "files": sorted(names + kept),
                "counts": {
                    "rows": statuses.total(),
                    "statuses": statuses,
                    "opinions": summary.opinions,
                },
                "new_topics": summary.topics.new_topics,
                "new_terms": summary.topics.new_terms,
            }
            texts = (summary.html(), topics_yaml(summary.topics), json.dumps(manifest, indent=2))
            for name, text in zip(names[-3:], texts, strict=True):
                (stage / name).write_text(text, "utf-8", newline="")
            if topics_name != self.topics_name():
                raise InputError(f"{topics_name} was edited during the run. Repeat the command.")
        return summary
