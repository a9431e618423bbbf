"""An uploaded file, on its way through the same pipeline as `aspectly analyze`."""

import copy
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from aspectly.analyzer import Analyzer
from aspectly.disk.staging import written_files
from aspectly.errors import AspectlyError, InputError
from aspectly.prediction.workers import Workers
from aspectly.reading.corpus import Corpus, Source, recognise_columns
from aspectly.reading.formats import ENDINGS, ending, open_table
from aspectly.reading.roles import Choices
from aspectly.runs.analysis import analyze_into
from aspectly.runs.folder import STORE_FILES, RunFolder
from aspectly.runs.manifest import MANIFEST
from aspectly.runs.rebuilding import rebuild_report
from aspectly.runs.summary import Summary
from aspectly.runs.topic_choice import TopicSettings
from aspectly.server.guard import log_failure
from aspectly.server.schemas import Columns, UploadState
from aspectly.text.markup import encodable
from aspectly.topics.file import TopicsFile
from aspectly.topics.topics import OTHER, OVERALL, Topics, topic_namer

_TERMS_SHOWN = 6


class Job:
    """One upload's files and state. Nothing that the user typed becomes part of a path."""

    def __init__(self, root: Path, name: str, keep_minutes: float) -> None:
        self.state = UploadState(id=secrets.token_urlsafe(24), keep_minutes=keep_minutes)
        self.name, self._folder = name, root / secrets.token_hex(8)
        kind = ending(Path(name))
        packing = ".gz" * name.lower().endswith(".gz")
        self.input = self._folder / f"input{kind if kind in (*ENDINGS, '') else '.other'}{packing}"
        self.results = self._folder / "results"
        self._folder.mkdir()
        self._finished_at, self._is_cancelled = time.monotonic(), False
        self._topics = TopicSettings()
        self._found = Topics({})

    @property
    def is_expired(self) -> bool:
        """Whether it has lain idle for the stated time."""
        minutes = (time.monotonic() - self._finished_at) / 60
        return self.state.state != "working" and minutes > self.state.keep_minutes

    def delete(self) -> None:
        """Remove its files, and stop any work on them."""
        self._is_cancelled = True
        shutil.rmtree(self._folder, ignore_errors=True)

    def _in_users_terms(self, message: object) -> str:
        return str(message).replace(str(self.input), self.name)

    def inspect(self) -> None:
        """List the columns, with the roles that are clear."""
        try:
            table = open_table(self.input)
            choices = recognise_columns(table)
        except InputError as error:
            raise InputError(self._in_users_terms(error)) from error
        self.state.columns = table.columns
        self.state.chosen = Columns.model_validate(choices, from_attributes=True)
        if not choices.texts:
            self.state.message = "Choose the columns that hold the text."
        self._finished_at = time.monotonic()

    @contextmanager
    def _meter(self, _: str, total: int) -> Iterator[Callable[[int], None]]:
        def report(done: int) -> None:
            if self._is_cancelled:
                raise CancelledError
            self.state.progress = done / total

        yield report

    def analyze(self, analyzer: Analyzer, columns: Columns) -> Summary:
        """Run the pipeline. A copy of the analyzer keeps what `mlrb` learns from other users."""
        source = Source.open(self.input, Choices(**columns.model_dump()), self.name)
        self.state.message = source.description()
        own = copy.copy(analyzer) if analyzer.settings.learns_from_corpus else analyzer
        folder, workers = RunFolder(self.results), Workers(own)
        return analyze_into(folder, Corpus([source]), workers, self._topics, self._meter)

    def rename(self, names: Mapping[str, str]) -> Summary:
        """Rebuild with other names. Topics that share a name, in any case, become one."""
        merged: dict[str, list[str]] = {}
        named, renamed = topic_namer(), {}
        for old, terms in self._found.terms.items():
            name = " ".join(encodable(names.get(old, "")).split()) or old
            renamed[old] = named(old if old in (OVERALL, OTHER) else name)
            merged.setdefault(renamed[old], []).extend(terms)
        issues = [replace(one, topic=renamed[one.topic]) for one in self._found.issues]
        self._topics = TopicSettings(TopicsFile(merged, issues))
        return rebuild_report([self.results], None, self._topics, {})[1]

    def perform(self, work: Callable[[], Summary]) -> None:
        """Do some work, and leave its outcome in the state."""
        state = self.state
        try:
            if not self._is_cancelled:
                self._found = work().topics
                state.topics = {name: x[:_TERMS_SHOWN] for name, x in self._found.terms.items()}
                written = written_files(self.results, MANIFEST, ())
                state.files = [name for name in written if name not in STORE_FILES]
            outcome = True
        except (AspectlyError, CancelledError) as error:
            outcome, state.message = False, self._in_users_terms(error)
        except Exception as error:
            log_failure(error)
            outcome, state.message = False, "The analysis failed. The server's log says where."
        self._finished_at, state.state = time.monotonic(), "done" if outcome else "failed"
        if self._is_cancelled:
            self.delete()
