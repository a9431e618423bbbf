"""The routes of projects: results that are kept, and that later files are added to."""

from fastapi import APIRouter

from aspectly.server.page_schemas import Keeping, Naming, ProjectName, ProjectState
from aspectly.server.results import result_routes
from aspectly.server.shelf import Shelf
from aspectly.server.uploads import Uploads
from aspectly.server.workspaces import ConflictError


def project_routes(shelf: Shelf, uploads: Uploads) -> APIRouter:
    """A file is added by `POST /v1/uploads` with the project's id."""
    router = APIRouter(prefix="/v1/projects")

    def adding(key: str) -> dict[str, float]:
        states = (job.state for job in uploads.jobs)
        return {x.name: x.progress for x in states if (x.project, x.state) == (key, "working")}

    @router.get("")
    def projects() -> list[ProjectName]:
        """Every project."""
        return shelf.names()

    @router.get("/{key}")
    def project(key: str) -> ProjectState:
        """A project's findings, and the files that are being added."""
        workspace, files = shelf.find(key), adding(key)
        name = workspace.record.name or key
        return ProjectState(id=key, name=name, adding=files, result=workspace.result())

    @router.post("")
    def keep(body: Keeping) -> ProjectState:
        """Make a project of a finished upload, with its edits. The upload is then gone."""
        if uploads.state(body.upload).state == "working":
            raise ConflictError("The file is being analysed. Keep it when that has finished.")
        key = shelf.keep(uploads.workspace(body.upload), body.name)
        uploads.delete(body.upload)
        return project(key)

    @router.put("/{key}/name")
    def rename(key: str, body: Naming) -> ProjectState:
        """Give a project another name."""
        shelf.rename(key, body.name)
        return project(key)

    @router.delete("/{key}", status_code=204)
    def delete(key: str) -> None:
        """Delete a project, with its reviews and its edits."""
        if adding(key):
            raise ConflictError("A file is being added. Delete the project when that has finished.")
        shelf.delete(key)

    router.include_router(result_routes(shelf.find))
    return router
