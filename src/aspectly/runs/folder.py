"""Write a run's folder."""

import json
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from aspectly.disk.locks import locked
from aspectly.disk.staging import check_output_folder, finish_swap, staged, written_files
from aspectly.errors import InputError
from aspectly.prediction import cache
from aspectly.report.page import prepare_report
from aspectly.runs.manifest import FORMAT_VERSION, MANIFEST
from aspectly.runs.run import Run
from aspectly.runs.summary import Summary, summarise
from aspectly.runs.topic_choice import TopicSettings
from aspectly.settings import FORMATS
from aspectly.store.database import Database
from aspectly.store.schema import TABLES
from aspectly.topics.file import is_edited, topics_yaml
from aspectly.writing.exports import EXPORTS, input_columns
from aspectly.writing.formats import write_export
from aspectly.writing.xlsx import check_fits_excel

REPORT, TOPICS = "report.html", "topics.yaml"
STORE_FILES = tuple(table.file for table in TABLES)
_WORK = ".aspectly-work"
_FILES_OF_VERSION_1 = ("opinions.csv", "reviews.csv", MANIFEST)


@dataclass(frozen=True)
class RunFolder:
    """Where results go. `format` is that of the exported tables, and `None` is CSV."""

    path: Path
    format: str | None = None

    def _export(self, name: str) -> str:
        return f"{name}.{self.format or FORMATS[0]}"

    def edited_topics(self) -> Path | None:
        """The folder's topics file, if the user has changed it."""
        return self.path / TOPICS if is_edited(self.path / TOPICS) else None

    def topics_name(self) -> str:
        """The first name under which no edited file would be lost."""
        names = (f"topics.{number}.yaml" if number > 1 else TOPICS for number in count(1))
        return next(name for name in names if not is_edited(self.path / name))

    def _check(self, inputs: Sequence[Path]) -> None:
        names = [*map(self._export, EXPORTS), *STORE_FILES, REPORT, MANIFEST]
        for path in (self.path / name for name in {*names, *self._earlier_files()}):
            if path.exists() and any(map(path.samefile, inputs)):
                raise InputError(f"The results would overwrite the input {path}. Use another -o.")
        check_output_folder(self.path, names, _FILES_OF_VERSION_1)

    def _earlier_files(self) -> list[str]:
        ours = {*(f"{name}.{kind}" for name in EXPORTS for kind in FORMATS), REPORT, MANIFEST}
        return [x for x in written_files(self.path, MANIFEST, _FILES_OF_VERSION_1) if x in ours]

    @contextmanager
    def opened(self, inputs: Sequence[Path] = ()) -> Iterator[Database]:
        """Lock the folder, and yield a database that works inside it.

        Raises:
            InputError: The folder is in use or cannot be written, or the results would replace
                one of `inputs` or a file that aspectly did not write.
        """
        self._check(inputs)
        work, is_new = self.path / _WORK, not self.path.exists()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with locked(self.path), ExitStack() as stack:
                finish_swap(self.path)
                shutil.rmtree(work, ignore_errors=True)
                stack.callback(shutil.rmtree, work, ignore_errors=True)
                work.mkdir(mode=0o700)
                yield stack.enter_context(closing(Database(work)))
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.path}: {error.strerror or error}. Make room there, or "
                "check the permissions; the same command then goes on."
            ) from error
        finally:
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()

    def check_fits(self, database: Database, run: Run) -> None:
        """Refuse, before the long work, rows that the format cannot hold."""
        if self.format == "xlsx":
            check_fits_excel(database, input_columns(run.reviews, run.columns))

    def discard_cache(self) -> None:
        """Delete the cached predictions, once the store holds them."""
        (self.path / cache.NAME).unlink(missing_ok=True)

    def _manifest(self, run: Run, summary: Summary, files: Sequence[str]) -> str:
        statuses = summary.about.statuses
        manifest = {
            "format_version": FORMAT_VERSION,
            **run.record,
            "format": self.format or FORMATS[0],
            "columns": run.columns,
            "files": sorted(files),
            "counts": {
                "rows": statuses.total(),
                "statuses": statuses,
                "opinions": summary.opinions,
            },
            "new_issues": [one.issue.name for one in summary.issues.new],
            "new_topics": summary.topics.new_topics,
            "new_terms": summary.topics.new_terms,
        }
        return json.dumps(manifest, indent=2)

    def write(self, database: Database, run: Run, topics: TopicSettings) -> Summary:
        """Write every file. They replace those of an earlier run together, or not at all."""
        topics_name = self.topics_name()
        names = [*STORE_FILES, *map(self._export, EXPORTS), REPORT, topics_name, MANIFEST]
        obsolete = [name for name in self._earlier_files() if name not in names]
        # The second thread does Python's share of the work while this one waits for DuckDB.
        with staged(self.path, names, obsolete) as stage, ThreadPoolExecutor(1) as beside:
            beside.submit(prepare_report)
            summary, exports = summarise(database, run, topics, stage)
            report = beside.submit(summary.html)
            for name, export in exports.items():
                write_export(database, export, stage / self._export(name))
            texts = {
                REPORT: report.result(),
                topics_name: topics_yaml(summary.topics),
                MANIFEST: self._manifest(run, summary, names),
            }
            for name, text in texts.items():
                (stage / name).write_text(text, "utf-8", newline="")
            if topics_name != self.topics_name():
                raise InputError(f"{topics_name} was edited during the run. Repeat the command.")
        return summary
