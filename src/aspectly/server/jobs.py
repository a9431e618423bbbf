"""An uploaded file, on its way through the same pipeline as `aspectly analyze`."""

import copy
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from aspectly.analyzer import Analyzer
from aspectly.errors import AspectlyError, InputError
from aspectly.prediction.workers import Workers
from aspectly.reading.corpus import Corpus, Source
from aspectly.reading.formats import ENDINGS, ending
from aspectly.reading.roles import Choices
from aspectly.runs.analysis import analyze_into
from aspectly.runs.carrying import as_run_spells, stored_choices
from aspectly.runs.combining import difference
from aspectly.runs.folder import RunFolder
from aspectly.runs.rebuilding import rebuild_report
from aspectly.runs.summary import Summary
from aspectly.runs.topic_choice import TopicSettings
from aspectly.server.guard import log_failure
from aspectly.server.page_schemas import Columns, UploadState
from aspectly.server.previews import previews
from aspectly.server.results import FILES
from aspectly.server.wording import for_page
from aspectly.server.workspaces import Workspace
from aspectly.text.markup import encodable


class Job:
    """One upload's files and state. Nothing that the user typed becomes part of a path.

    Attributes:
        own: Where its results go, unless it is added to a project.
        seen_at: When anyone last asked about it, on the monotonic clock.
        size: The bytes that it holds of the file.
    """

    def __init__(self, root: Path, name: str, keep_minutes: float, analyzer: Analyzer) -> None:
        self.state = UploadState(
            id=secrets.token_urlsafe(24), name=encodable(name), keep_minutes=keep_minutes
        )
        self._folder, self._analyzer = root / secrets.token_hex(8), analyzer
        kind = ending(Path(name))
        packing = ".gz" * name.lower().endswith(".gz")
        self.input = self._folder / f"input{kind if kind in (*ENDINGS, '') else '.other'}{packing}"
        self._folder.mkdir()
        self.own = Workspace(self._folder / "results", self._folder)
        self._project: Workspace | None = None
        self._earlier: list[Choices] = []
        self.is_cancelled, self.seen_at, self.size = False, time.monotonic(), 0

    @property
    def is_finished(self) -> bool:
        """Whether it is at rest with results, or has been added to its project."""
        state = self.state
        return state.state == "done" or (state.state == "failed" and bool(state.files))

    @property
    def minutes_left(self) -> float:
        """Until it expires, which it does when it has lain idle for the stated time."""
        idle = 0 if self.state.state == "working" else time.monotonic() - self.own.changed_at
        return self.state.keep_minutes - idle / 60

    def report(self) -> UploadState:
        """Its state now."""
        self.seen_at, state = time.monotonic(), self.state.model_copy()
        state.minutes_left = self.minutes_left
        state.result = self.own.result() if state.files else None
        return state

    def delete(self) -> None:
        """Stop any work on it, and remove its files.

        Raises:
            OSError: Some are still there.
        """
        self.is_cancelled = True
        with self.own.ending():
            if self._folder.exists():
                shutil.rmtree(self._folder)

    def _in_users_terms(self, message: object) -> str:
        folder = (self._project or self.own).folder
        return for_page(message, {self.input: self.state.name, folder: "the results' folder"})

    def _workers(self) -> Workers:
        """A copy of the analyzer keeps what `mlrb` learns from other users."""
        analyzer = self._analyzer
        own = copy.copy(analyzer) if analyzer.settings.learns_from_corpus else analyzer
        settings = self._project.manifest["settings"] if self._project else {}
        return Workers(own, settings.get("aspects"))

    def _is_unlike(self, project: Workspace) -> bool:
        return bool(difference(project.manifest, self._workers().prepare(())))

    def inspect(self, project: Workspace | None) -> None:
        """Show what the file holds, with the roles that are clear, or that the project has."""
        self._project = project
        self._earlier = stored_choices(project.folder, project.manifest) if project else []
        try:
            whole, sheets = previews(self.input, self._earlier)
        except InputError as error:
            raise InputError(self._in_users_terms(error)) from error
        if not any(one.rows for one in (whole, *sheets)):
            raise InputError(f"There are no rows below the header in {self.state.name}.")
        found = {"sheets": sheets, "reanalyzes": bool(project and self._is_unlike(project))}
        self.state = self.state.model_copy(update=dict(whole) | found)
        self.own.changed_at = time.monotonic()

    @contextmanager
    def _meter(self, _: str, total: int) -> Iterator[Callable[[int], None]]:
        def report(done: int) -> None:
            if self.is_cancelled:
                raise CancelledError
            self.state.progress = done / total

        yield report

    def _sources(self, tables: Sequence[Columns]) -> Iterator[Source]:
        for columns in tables:
            name = self.state.name
            name += f" ({columns.sheet})".replace("/", " ") if columns.sheet else ""
            by = as_run_spells(columns.by, self._earlier)
            source = Source.open(self.input, replace(Choices(**columns.model_dump()), by=by), name)
            yield replace(source, notes=list(map(for_page, source.notes)))

    def _analyze(self, tables: Sequence[Columns]) -> None:
        corpus, project = Corpus(list(self._sources(tables))), self._project

        def work(topics: TopicSettings) -> Summary:
            workers, meter = self._workers(), self._meter
            if project and self.state.reanalyzes and self._is_unlike(project):
                rebuild_report([project.folder], None, topics, {}, workers=workers, meter=meter)
            folder = RunFolder((project or self.own).folder)
            return analyze_into(folder, corpus, workers, topics, meter, adds=bool(project))

        if project:
            project.add(self.state.name, work)
            self.input.unlink(missing_ok=True)
            self.size = 0
        else:
            self.own.analyze(work)
            self.state.files = FILES

    def perform(self, tables: Sequence[Columns]) -> None:
        """Analyse the file, or some of its sheets, and leave the outcome in the state."""
        state, failure = self.state, ""
        try:
            if self.is_cancelled:
                raise CancelledError
            self._analyze(tables)
        except CancelledError:
            failure = "The analysis was stopped."
        except AspectlyError as error:
            failure = self._in_users_terms(error)
        except Exception as error:
            log_failure(error)
            failure = "The analysis failed. The server's log says where."
        self.own.changed_at = time.monotonic()
        state.message, state.state = failure, "failed" if failure else "done"
