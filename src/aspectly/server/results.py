"""The routes that an upload and a project share: counts, quotes, edits and files."""

import shutil
from collections.abc import Callable, Iterator
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from aspectly.errors import InputError
from aspectly.runs.folder import REPORT, TOPICS
from aspectly.runs.manifest import MANIFEST
from aspectly.server.downloads import TABLE_FILES
from aspectly.server.editing import Edit
from aspectly.server.page_schemas import Counts, Quotes, Result, Undoing
from aspectly.server.wording import for_page
from aspectly.server.workspaces import Workspace

FILES = [REPORT, TOPICS, MANIFEST, *TABLE_FILES]
_BYTES = {"schema": {"type": "string", "format": "binary"}}
FILE_BODY = {"requestBody": {"content": {"application/octet-stream": _BYTES}}}
_EDIT = {"action": "move_terms", "terms": ["charger"], "topic": "Accessories"}
_MOST_QUOTES = 2000
# The report runs apart from this server's origin, so it can reach no other result.
_SANDBOX = {"Content-Security-Policy": "sandbox allow-scripts allow-downloads allow-modals"}


def _opener(find: Callable[[str], Workspace]) -> Callable[[str], Iterator[Workspace]]:
    def opened(key: str) -> Iterator[Workspace]:
        workspace = find(key)
        try:
            yield workspace
        except InputError as error:
            raise type(error)(for_page(error, {workspace.folder: "its folder"})) from error

    return opened


def result_routes(find: Callable[[str], Workspace]) -> APIRouter:
    """`find` gives the workspace that an address names."""
    router, found = APIRouter(prefix="/{key}"), Depends(_opener(find))

    @router.get("/counts")
    def counts(workspace: Annotated[Workspace, found]) -> Counts:
        """The topics and issues, with their counts after every edit so far."""
        return workspace.counts()

    @router.get("/quotes")
    def quotes(
        workspace: Annotated[Workspace, found],
        of: Literal["issue", "topic"],
        name: str,
        most: Annotated[int, Query(ge=1, le=_MOST_QUOTES)] = 20,
        first: Literal["typical", "doubtful"] = "typical",
    ) -> Quotes:
        """A quote from each review of an issue or a topic."""
        return workspace.quotes(of, name, most, first == "doubtful")

    @router.post("/edits")
    def edit(
        workspace: Annotated[Workspace, found], body: Annotated[Edit, Body(examples=[_EDIT])]
    ) -> Result:
        """Make one edit. It is saved when this answers."""
        workspace.edit(body)
        return workspace.result()

    @router.post("/undo")
    def undo(workspace: Annotated[Workspace, found], body: Undoing) -> Result:
        """Take back the latest edit."""
        workspace.undo(body.version)
        return workspace.result()

    @router.post("/undo-add")
    def undo_add(workspace: Annotated[Workspace, found], body: Undoing) -> Result:
        """Take out the file that was added last. Edits stay."""
        workspace.undo_add(body.version)
        return workspace.result()

    @router.put(f"/files/{TOPICS}", openapi_extra=FILE_BODY)
    async def load_topics(workspace: Annotated[Workspace, found], request: Request) -> Result:
        """Send a topics file as the body, to use in place of the present topics."""
        await run_in_threadpool(workspace.load_topics, await request.body())
        return await run_in_threadpool(workspace.result)

    @router.get("/files/{name}", response_class=FileResponse)
    def download(workspace: Annotated[Workspace, found], name: str) -> FileResponse:
        """The report, the topics file, `run.json` or a table, with every edit so far."""
        if name not in FILES:
            raise HTTPException(404, "There is no such file.")
        path = workspace.file(name)
        return FileResponse(
            path,
            headers=_SANDBOX,
            filename=None if name == REPORT else name,
            background=BackgroundTask(shutil.rmtree, path.parent, ignore_errors=True),
        )

    return router
