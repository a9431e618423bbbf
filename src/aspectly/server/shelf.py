"""The folder of projects. Any run folder in it is one."""

import re
import secrets
import shutil
from pathlib import Path
from threading import Lock

from fastapi import HTTPException
from platformdirs import user_data_path

from aspectly.errors import InputError
from aspectly.server.page_schemas import ProjectName
from aspectly.server.records import Record
from aspectly.server.workspaces import ConflictError, Workspace, holds_run

# A project has such a name while it arrives and while it goes, so a kill leaves no half of one.
_IN_TRANSIT = ".aspectly-transit-"
_LONGEST_STEM = 40


def default_folder() -> Path:
    """Where the system keeps this user's data."""
    return user_data_path("aspectly", appauthor=False) / "projects"


class Shelf:
    """Finds, keeps and deletes projects. The folder is made when the first one is kept."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, Lock()
        self._opened: dict[str, Workspace] = {}

    def open(self, scratch: Path) -> None:
        """Clear what a killed server left."""
        self._scratch = scratch
        for folder in self._folder.glob(f"{_IN_TRANSIT}*"):
            shutil.rmtree(folder, ignore_errors=True)

    @property
    def workspaces(self) -> list[Workspace]:
        """The projects that have been used since the server started."""
        return list(self._opened.values())

    def _folders(self) -> dict[str, Path]:
        return {
            path.name: path
            for path in self._folder.glob("[!.]*")
            if path.name.isprintable() and holds_run(path)
        }

    def names(self) -> list[ProjectName]:
        """Every project, by name. One whose record cannot be read says so when it is opened."""
        found = []
        for key, folder in self._folders().items():
            try:
                found.append(ProjectName(id=key, name=Record.of(folder).name or key))
            except InputError:
                found.append(ProjectName(id=key, name=key))
        return sorted(found, key=lambda one: one.name.casefold())

    def find(self, key: str) -> Workspace:
        """A project by its id."""
        if not (folder := self._folders().get(key)):
            raise HTTPException(404, "There is no such project. Someone may have deleted it.")
        return self._opened.setdefault(key, Workspace(folder, self._scratch))

    def _check_free(self, name: str, own: str | None = None) -> None:
        if any(one.name.casefold() == name.casefold() and one.id != own for one in self.names()):
            raise ConflictError(f"A project is already called “{name}”. Choose another name.")

    def _transit(self) -> Path:
        return self._folder / f"{_IN_TRANSIT}{secrets.token_hex(8)}"

    def keep(self, results: Workspace, name: str) -> str:
        """Copy an upload's results here, and return the new project's id."""
        stem = "-".join(re.findall("[a-z0-9]+", name.lower()))[:_LONGEST_STEM] or "project"
        key, arriving = f"{stem}-{secrets.token_hex(3)}", self._transit()
        with results.ending(), self._lock:
            results.check_exists()
            self._check_free(name)
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            try:
                results.folder.chmod(0o700)
                # A copy gets its folder's mode only once it is full.
                arriving.mkdir(0o700)
                shutil.copytree(results.folder, arriving, dirs_exist_ok=True)
                results.record.model_copy(update={"name": name}).save(arriving)
                arriving.rename(self._folder / key)
            finally:
                shutil.rmtree(arriving, ignore_errors=True)
        return key

    def rename(self, key: str, name: str) -> None:
        """Give a project another name. Its folder keeps its own."""
        workspace = self.find(key)
        with self._lock:
            self._check_free(name, key)
            workspace.update(name=name)

    def delete(self, key: str) -> None:
        """Delete a project. If some of it will not go, the rest is put back."""
        workspace, going = self.find(key), self._transit()
        with workspace.ending():
            workspace.folder.rename(going)
            try:
                shutil.rmtree(going)
            except OSError:
                going.rename(workspace.folder)
                raise
            del self._opened[key]
