"""A run folder that people use at once: they edit its topics, add files and fetch its results.

The page keeps `topics.yaml` as an edited file, which no run overwrites. An edit is saved there and
counted at once. The report and the tables follow when they are asked for, or after a pause.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import RLock
from typing import Any

from aspectly.disk.staging import has_unfinished_swap
from aspectly.errors import InputError
from aspectly.runs.folder import TOPICS
from aspectly.runs.manifest import MANIFEST, read_manifest
from aspectly.runs.rebuilding import rebuild_report
from aspectly.runs.stored import mend
from aspectly.runs.summary import Summary
from aspectly.runs.topic_choice import TopicSettings
from aspectly.server.counting import Counter
from aspectly.server.downloads import DOWNLOADS, export_table
from aspectly.server.editing import Edit
from aspectly.server.findings import findings
from aspectly.server.page_schemas import Addition, Counts, Quotes, Result
from aspectly.server.records import History, Record, checksum, is_sealed, save, sealed
from aspectly.server.snapshots import Snapshot
from aspectly.topics.file import TopicsFile, is_edited, read_topics

_RECENT_TOPICS = 10
# A rebuild slows any edit that is made meanwhile, so it waits for a real pause.
_PAUSE_SECONDS, _WATCHED_SECONDS, _UNUSED_SECONDS = 30, 90, 300


class ConflictError(InputError):
    """What another person did, or is doing, stands in the way."""


def holds_run(folder: Path) -> bool:
    """Whether a folder has a run in it. One that this user cannot read has none."""
    return os.path.exists(folder / MANIFEST) or has_unfinished_swap(folder)  # noqa: PTH110


class Workspace:
    """One run folder. Threads may share it.

    Attributes:
        changed_at: When it was last written or edited, on the monotonic clock.
        seen_at: When anyone last asked about it.
    """

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self._scratch, self._history = folder, scratch, History(folder)
        self._snapshot = Snapshot(folder, self._run)
        # Whoever needs both takes them in this order. An edit needs only the second.
        self._writing, self._editing = RLock(), RLock()
        self._manifest: dict[str, Any] = {}
        # Reading a topics file again would be a quarter of an undo's time.
        self._recent: dict[bytes, TopicsFile] = {}
        self._counter: Counter | None = None
        self._opened_run = self._counted_version = self._tried_version = ""
        self._is_analysing = self._is_deleted = False
        self.changed_at = self.seen_at = self._used_at = time.monotonic()

    @property
    def manifest(self) -> dict[str, Any]:
        """`run.json`. While the folder is being written, it is that of before."""
        if self._writing.acquire(blocking=not self._manifest):
            try:
                self.check_exists()
                mend(self.folder)
                self._manifest = read_manifest(self.folder)
            finally:
                self._writing.release()
        return self._manifest

    def check_exists(self) -> None:
        """Refuse a caller who waited while it was ended."""
        if self._is_deleted:
            raise ConflictError(
                "Someone has just deleted these results, or kept them as a project."
            )

    def _run(self) -> str:
        """Changes when the reviews do, here or on the command line."""
        manifest = self.manifest
        return json.dumps([manifest.get(key) for key in ("inputs", "model", "counts")])

    def _version(self, topics: bytes | None = None) -> str:
        return checksum(self._run().encode() + (topics or self._history.content()))

    @property
    def record(self) -> Record:
        """`project.json`, as it is now."""
        return Record.of(self.folder)

    def update(self, **values: object) -> None:
        """Change fields of the record."""
        with self._editing:
            self.check_exists()
            self.record.model_copy(update=values).save(self.folder)

    def result(self) -> Result:
        """What the page shows of it."""
        self.seen_at, record, version = time.monotonic(), self.record, self._version()
        steps = self._history.steps(record)
        return Result(
            version=version,
            is_up_to_date=record.built == version,
            findings=record.findings,
            added=record.added,
            can_undo_add=bool(record.added) and self._snapshot.exists(),
            undo=steps[-1].what if steps else None,
            downloads=DOWNLOADS,
        )

    def _topics(self) -> TopicsFile | None:
        with self._editing:
            if (content := self._history.content()) and content not in self._recent:
                self._remember(content, read_topics(self._history.path))
            return self._recent.get(content)

    def _remember(self, content: bytes, given: TopicsFile) -> None:
        self._recent = dict([*self._recent.items(), (content, given)][-_RECENT_TOPICS:])

    def _adopt_topics(self) -> bytes:
        with self._editing:
            if not is_edited(self._history.path) and (given := self._topics()):
                save(self._history.path, sealed(given))
            return self._history.content()

    def _write(self, work: Callable[[TopicSettings], Summary]) -> Summary:
        with self._writing:
            with self._editing:
                self.check_exists()
                used, given = self._adopt_topics(), self._topics()
            summary = work(TopicSettings(given))
            used = used or self._adopt_topics()
            self.update(built=self._version(used), findings=findings(summary))
        return summary

    def _rebuild(self) -> None:
        with self._writing:
            if self.record.built != self._version():
                self._write(lambda topics: rebuild_report([self.folder], None, topics, {})[1])

    @contextmanager
    def _analysing(self) -> Iterator[None]:
        with self._writing:
            self._is_analysing = True
            try:
                yield
            finally:
                self._is_analysing, self.changed_at = False, time.monotonic()

    def analyze(self, work: Callable[[TopicSettings], Summary]) -> None:
        """Fill the folder, or fill it afresh. Only topics that someone edited are kept."""
        with self._analysing():
            if not self.record.steps:
                self._history.path.unlink(missing_ok=True)
            self._write(work)

    def add(self, file: str, work: Callable[[TopicSettings], Summary]) -> None:
        """Add a file. The issues that the last one brought are kept, and are new no longer."""
        with self._analysing():
            with self._counted() as counter:
                # A text that a person wrote stays as it is, as on the command line.
                if is_sealed(self._history.content()) or not is_edited(self._history.path):
                    save(self._history.path, sealed(counter.present.given))
                before, known = counter.reviews, {x.name for x in counter.present.given.issues}
            with self._snapshot.taken():
                summary = self._write(work)
                new = [x.issue.name for x in summary.issues.listed if x.issue.name not in known]
                reviews = summary.figures.reviews - before
                self.update(added=Addition(file=file, reviews=reviews, new_issues=new))

    def undo_add(self, version: str) -> None:
        """Take out the file that was added last, if it is the one that the caller saw."""
        with self._between_analyses():
            with self._editing:
                self._check_seen(version)
                if not self._snapshot.exists():
                    raise InputError("There is no added file that can be taken out.")
                self._snapshot.restore()
                self.update(added=None)
            self._rebuild()

    @contextmanager
    def _between_analyses(self) -> Iterator[None]:
        """Wait for a rebuild, but not for an analysis, which may take an hour."""
        while not self._writing.acquire(timeout=0.2):
            if self._is_analysing:
                raise ConflictError("A file is being analysed. Try again when it has finished.")
        try:
            yield
        finally:
            self._writing.release()

    def _close_counter(self) -> None:
        if self._counter:
            self._counter.close()
        self._counter, self._opened_run, self._counted_version = None, "", ""

    def _open_counter(self) -> None:
        with self._between_analyses(), self._editing:
            # A folder that the page has never written may be of an earlier format.
            if not (self.record.built and self._history.content()):
                self._rebuild()
            if self._opened_run != self._run():
                self._close_counter()
                self._adopt_topics()
                scratch = Path(mkdtemp(dir=self._scratch))
                self._counter = Counter(self.folder, self.manifest["settings"], scratch)
                self._opened_run = self._run()

    @contextmanager
    def _counted(self) -> Iterator[Counter]:
        """The counts of the present topics, which no other thread changes meanwhile."""
        self.seen_at = self._used_at = time.monotonic()
        if self._opened_run != self._run():
            self._open_counter()
        with self._editing:
            self.check_exists()
            if not self._counter:
                raise ConflictError("The results have just changed. Try again.")
            if self._counted_version != (version := self._version()):
                self._count(self._counter, self._topics(), version)
            yield self._counter

    def _count(self, counter: Counter, given: TopicsFile | None, version: str) -> None:
        self._counted_version = ""
        counter.count(given)
        self._counted_version = version

    def counts(self) -> Counts:
        """The topics and issues, with their counts."""
        with self._counted() as counter:
            return Counts(version=self._counted_version, topics=counter.topics)

    def quotes(self, label: str, name: str, most: int, is_reversed: bool) -> Quotes:
        """See `Counter.quotes`."""
        with self._counted() as counter:
            return counter.quotes(label, name, most, is_reversed)

    def _save_topics(self, content: bytes, what: str) -> None:
        self._history.write(self.record, content, what)
        self.changed_at = time.monotonic()

    def edit(self, edit: Edit) -> None:
        """Count an edit of the present topics, and save it."""
        with self._counted() as counter:
            given, what = edit.applied(counter.present)
            self._remember(content := sealed(given), given)
            self._count(counter, given, self._version(content))
            self._save_topics(content, what)

    def load_topics(self, content: bytes) -> None:
        """Take a topics file in place of the present one, unless it has a mistake."""
        with TemporaryDirectory(dir=self._scratch) as scratch:
            (path := Path(scratch, TOPICS)).write_bytes(content)
            try:
                given = read_topics(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), "The topics file")) from error
            content = content if is_edited(path) else sealed(given)
        with self._editing:
            self.check_exists()
            self._save_topics(content, "Loaded a topics file")

    def _check_seen(self, version: str) -> None:
        if version != self._version():
            raise ConflictError("Someone has made another change. Look at it, then undo.")

    def undo(self, version: str) -> None:
        """Take back the latest edit, if it is the one that the caller saw."""
        with self._editing:
            self._check_seen(version)
            self._history.undo(self.record)
            self.changed_at = time.monotonic()

    def file(self, name: str) -> Path:
        """A copy of one of the results, with every edit in it. The caller deletes its folder."""
        path = Path(mkdtemp(dir=self._scratch), name)
        try:
            if name == TOPICS:
                with self._counted() as counter:
                    path.write_bytes(sealed(counter.present.given))
            elif self.record.built == self._version() and name in self.manifest["files"]:
                shutil.copyfile(self.folder / name, path)
            else:
                self._make(path)
        except BaseException:
            shutil.rmtree(path.parent)
            raise
        return path

    def _make(self, path: Path) -> None:
        with self._between_analyses():
            self._rebuild()
            if path.name in self.manifest["files"]:
                shutil.copyfile(self.folder / path.name, path)
            else:
                export_table(self.folder, TopicSettings(self._topics()), path)

    def tidy(self) -> None:
        """Rebuild the folder once the edits pause, and free the memory of unused counts."""
        if self._is_deleted or self._is_analysing or not holds_run(self.folder):
            return
        now = time.monotonic()
        if now - self.seen_at > _UNUSED_SECONDS:
            with self._editing:
                self._close_counter()
        is_due = now - self._used_at > _PAUSE_SECONDS and now - self.seen_at < _WATCHED_SECONDS
        # What fails here fails again, with its reason, for whoever asks for a result.
        with suppress(InputError):
            if is_due and self._tried_version != self._version():
                self._tried_version = self._version()
                self._rebuild()

    @contextmanager
    def ending(self) -> Iterator[None]:
        """Wait for the work in hand. If the block succeeds, the workspace is used no more."""
        with self._writing, self._editing:
            self._close_counter()
            yield
            self._is_deleted = True
