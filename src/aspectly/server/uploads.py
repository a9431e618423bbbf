"""The routes that take a file, and analyse it alone or add it to a project."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import Field

from aspectly.analyzer import Analyzer
from aspectly.server.guard import UPLOADS, too_busy
from aspectly.server.jobs import Job
from aspectly.server.page_schemas import Columns, UploadState
from aspectly.server.results import FILE_BODY, result_routes
from aspectly.server.workspaces import Workspace
from aspectly.settings import Limits

# An open page asks far more often than this.
_ABANDONED_SECONDS = 10
_MOST_REMEMBERED = 1000
_Sheets = Annotated[list[Columns], Field(min_length=1, max_length=50)]


class Uploads:
    """The uploads in hand. They are analysed one at a time, each on every core.

    Args:
        analyzer: Who analyses them.
        limits: How many are held, and for how long.
        find_project: Gives a project's workspace by its id.
    """

    def __init__(
        self, analyzer: Analyzer, limits: Limits, find_project: Callable[[str], Workspace]
    ) -> None:
        self._analyzer, self._limits, self._find_project = analyzer, limits, find_project
        self._jobs: dict[str, Job] = {}
        self._made_way = deque[str](maxlen=_MOST_REMEMBERED)
        self._worker = ThreadPoolExecutor(1)
        self.router = router = APIRouter(prefix=UPLOADS)
        router.post("", openapi_extra=FILE_BODY)(self.upload)
        router.get("/{key}")(self.state)
        router.delete("/{key}", status_code=204)(self.delete)
        router.post("/{key}/run")(self.run)
        router.include_router(result_routes(self.workspace))

    @property
    def jobs(self) -> list[Job]:
        """Those in hand now."""
        return list(self._jobs.values())

    @contextmanager
    def open(self, root: Path) -> Iterator[None]:
        """Keep uploads in a private folder. On exit, stop any analysis."""
        self._root = root
        with self._worker:
            try:
                yield
            finally:
                for job in self.jobs:
                    job.is_cancelled = True

    def _remove(self, job: Job) -> None:
        job.delete()
        self._jobs.pop(job.state.id, None)

    def expire(self) -> None:
        """Delete the uploads whose time is up. One that will not go is tried again next time."""
        for job in (job for job in self.jobs if job.minutes_left < 0):
            with suppress(OSError):
                self._remove(job)

    def _job(self, key: str) -> Job:
        if job := self._jobs.get(key):
            return job
        if key in self._made_way:
            raise HTTPException(
                404,
                "The server was full, and this file had been left without an analysis, so it made "
                "way for another. Drop it again.",
            )
        raise HTTPException(
            404,
            "This file and its results are no longer on the server. A file that is not kept as a "
            f"project is deleted after {self._limits.keep_minutes:g} idle minutes at the latest.",
        )

    def workspace(self, key: str) -> Workspace:
        """A finished upload's results."""
        if not (job := self._job(key)).state.files:
            raise HTTPException(409, "This file has no results yet.")
        job.seen_at = time.monotonic()
        return job.own

    def _is_full(self) -> bool:
        """A finished upload counts only by its size, so those that were left lock nobody out."""
        jobs, most = self.jobs, self._limits.uploads
        room = most * self._limits.upload_megabytes * 10**6
        return sum(not x.is_finished for x in jobs) >= most or sum(x.size for x in jobs) >= room

    def _make_room(self) -> None:
        """A file that was left before its analysis makes way. Results never do."""
        for job in sorted(self.jobs, key=lambda job: job.seen_at):
            is_left = time.monotonic() - job.seen_at > _ABANDONED_SECONDS
            if is_left and not job.is_finished and job.state.state != "working" and self._is_full():
                self._remove(job)
                self._made_way.append(job.state.id)

    async def upload(
        self,
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=200)],
        project: str | None = None,
    ) -> UploadState:
        """Send a file as the body. The ending of `name` gives its format.

        With the id of a `project`, its analysis adds it to that.
        """
        target = await asyncio.to_thread(self._find_project, project) if project else None
        # Not in a thread, so that `run` cannot start a file while it makes way.
        self._make_room()
        if self._is_full():
            raise too_busy("The server holds as many files as it may. Try again shortly.")
        job = Job(self._root, name, self._limits.keep_minutes, self._analyzer)
        job.state.state, self._jobs[job.state.id] = "working", job
        try:
            with job.input.open("wb") as file:
                async for chunk in request.stream():
                    job.size += file.write(chunk)
            await asyncio.to_thread(job.inspect, target)
        except BaseException:
            self._remove(job)
            raise
        job.state.state, job.state.project = "uploaded", project or None
        return job.report()

    def state(self, key: str) -> UploadState:
        """How far the work has got."""
        return self._job(key).report()

    def delete(self, key: str) -> None:
        """Delete the file and its results now."""
        self._remove(self._job(key))

    async def run(self, key: str, columns: Columns | _Sheets) -> UploadState:
        """Start the analysis: of the file, or of a list of its sheets."""
        job = self._job(key)
        state = job.state
        if state.state == "working" or (state.project and state.state == "done"):
            raise HTTPException(409, "This file is being analysed, or has been added.")
        state.state, state.progress, state.message, job.is_cancelled = "working", 0, "", False
        self._worker.submit(job.perform, columns if isinstance(columns, list) else [columns])
        return await asyncio.to_thread(job.report)
