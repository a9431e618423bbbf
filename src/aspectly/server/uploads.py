"""The routes that take a file and give back its report and tables."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import FileResponse

from aspectly.analyzer import Analyzer
from aspectly.disk.temporary import temporary_folder
from aspectly.runs.folder import REPORT
from aspectly.runs.summary import Summary
from aspectly.server.guard import UPLOADS, too_busy
from aspectly.server.jobs import Job
from aspectly.server.schemas import Columns, Renaming, UploadState
from aspectly.settings import Limits

_BYTES = {"schema": {"type": "string", "format": "binary"}}
_FILE_BODY = {"requestBody": {"content": {"application/octet-stream": _BYTES}}}
# The report runs apart from this server's origin, so it can reach no other upload.
_SANDBOX = {"Content-Security-Policy": "sandbox allow-scripts allow-downloads allow-modals"}


class Uploads:
    """The uploads in hand. They are analysed one at a time, each on every core."""

    def __init__(self, analyzer: Analyzer, limits: Limits) -> None:
        self._analyzer, self._limits = analyzer, limits
        self._jobs: dict[str, Job] = {}
        self._worker = ThreadPoolExecutor(1)
        self.router = router = APIRouter(prefix=UPLOADS)
        router.post("", openapi_extra=_FILE_BODY)(self.upload)
        router.get("/{upload}")(self.state)
        router.delete("/{upload}", status_code=204)(self.delete)
        router.post("/{upload}/run")(self.run)
        router.put("/{upload}/topics")(self.rename)
        router.get("/{upload}/files/{name}", response_class=FileResponse)(self.download)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(1)
            for upload in [name for name, job in self._jobs.items() if job.is_expired]:
                self._jobs.pop(upload).delete()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Keep uploads in a private folder, which goes when the server stops."""
        with temporary_folder() as root, self._worker:
            self._root, sweeping = root, asyncio.create_task(self._sweep())
            try:
                yield
            finally:
                sweeping.cancel()
                for job in self._jobs.values():
                    job.delete()

    def _job(self, upload: str) -> Job:
        if upload not in self._jobs:
            minutes = self._limits.keep_minutes
            raise HTTPException(404, f"No such upload. Each is deleted after {minutes:g} minutes.")
        return self._jobs[upload]

    def _start(self, job: Job, work: Callable[[], Summary]) -> UploadState:
        if job.state.state == "working":
            raise HTTPException(409, "This upload is being worked on.")
        job.state.state, job.state.progress = "working", 0
        self._worker.submit(job.perform, work)
        return job.state

    async def upload(
        self, request: Request, name: Annotated[str, Query(min_length=1, max_length=200)]
    ) -> UploadState:
        """Send a file as the body. The ending of `name` gives its format."""
        if len(self._jobs) >= self._limits.uploads:
            raise too_busy(f"The server holds {self._limits.uploads} uploads, which is the limit.")
        job = Job(self._root, name, self._limits.keep_minutes)
        job.state.state, self._jobs[job.state.id] = "working", job
        try:
            with job.input.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
            await asyncio.to_thread(job.inspect)
        except BaseException:
            self._jobs.pop(job.state.id).delete()
            raise
        job.state.state = "uploaded"
        return job.state

    async def state(self, upload: str) -> UploadState:
        """How far the work has got."""
        return self._job(upload).state

    async def delete(self, upload: str) -> None:
        """Delete the file and its results now."""
        self._job(upload)
        self._jobs.pop(upload).delete()

    async def run(self, upload: str, columns: Columns) -> UploadState:
        """Start the analysis."""
        job = self._job(upload)
        return self._start(job, lambda: job.analyze(self._analyzer, columns))

    async def rename(self, upload: str, body: Renaming) -> UploadState:
        """Rename or merge topics, and rebuild the results."""
        job = self._job(upload)
        if not job.state.files:
            raise HTTPException(409, "Run the analysis first.")
        if body.names.keys() - job.state.topics.keys():
            raise HTTPException(422, "Each key of `names` must be one of the upload's topics.")
        return self._start(job, lambda: job.rename(body.names))

    async def download(self, upload: str, name: str) -> FileResponse:
        """One of the upload's `files`."""
        job = self._job(upload)
        if name not in job.state.files or not (job.results / name).exists():
            raise HTTPException(404, "No such file.")
        return FileResponse(
            job.results / name, headers=_SANDBOX, filename=name * (name != REPORT) or None
        )
