"""What the page keeps in a run folder beside the run: its name, its findings and its edits."""

import hashlib
import json
import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from pydantic import BaseModel

from aspectly.errors import InputError
from aspectly.runs.folder import TOPICS
from aspectly.server.page_schemas import Addition, Findings
from aspectly.topics.file import TopicsFile, edited_yaml

FORMAT_VERSION = 1
RECORD, _EARLIER = "project.json", ".undo"
_MOST_UNDONE = 100
_SEAL = b"# Saved by the page, checksum "


def save(path: Path, content: bytes) -> None:
    """Replace a file. After a kill or a power cut it is whole, old or new."""
    with NamedTemporaryFile(dir=path.parent, prefix=".saving-", delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def checksum(content: bytes) -> str:
    """A short name for some content."""
    return hashlib.sha256(content).hexdigest()[:16]


def _with_seal(text: bytes) -> bytes:
    return text + _SEAL + checksum(text).encode() + b"\n"


def sealed(given: TopicsFile) -> bytes:
    """A topics file that no run overwrites. Its last line shows whether a person has changed it."""
    return _with_seal(edited_yaml(given).encode())


def is_sealed(content: bytes) -> bool:
    """Whether a topics file is just as the page wrote it."""
    return content == _with_seal(content.rpartition(_SEAL)[0])


class Step(BaseModel):
    """An edit in words, and the checksum of the topics file before it."""

    what: str
    before: str


class Record(BaseModel):
    """`project.json`. `built` is the version of the topics that the report and findings show."""

    format_version: int = FORMAT_VERSION
    name: str = ""
    built: str = ""
    findings: Findings | None = None
    added: Addition | None = None
    steps: list[Step] = []

    @classmethod
    def of(cls, folder: Path) -> "Record":
        """A folder's record. One that the command line wrote has none yet.

        Raises:
            InputError: It is damaged, or a later release wrote it.
        """
        if not (folder / RECORD).exists():
            return cls()
        try:
            content = json.loads((folder / RECORD).read_bytes())
            if content["format_version"] <= FORMAT_VERSION:
                return cls.model_validate(content)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / RECORD} is damaged. Delete it to go on.") from error
        raise InputError(f"A newer aspectly wrote {folder}. Upgrade aspectly.")

    def save(self, folder: Path) -> None:
        """Write it."""
        save(folder / RECORD, json.dumps(self.model_dump(), indent=2).encode())


class History:
    """A folder's topics file, and its earlier texts.

    A step is recorded before its text is written, and forgotten after it is undone. So a kill
    can only leave a step that changed nothing, and such a step is passed over.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self.path = folder, folder / TOPICS

    def content(self) -> bytes:
        """The file as it is now."""
        return self.path.read_bytes() if self.path.exists() else b""

    def steps(self, record: Record) -> list[Step]:
        """The edits that can be undone, the latest last."""
        is_void = record.steps and record.steps[-1].before == checksum(self.content())
        return record.steps[:-1] if is_void else record.steps

    def _earlier(self, step: Step) -> Path:
        return self._folder / _EARLIER / f"{Path(step.before).name}.yaml"

    def write(self, record: Record, content: bytes, what: str) -> None:
        """Replace the file, as a step that can be undone."""
        before = self.content()
        step = Step(what=what, before=checksum(before))
        (self._folder / _EARLIER).mkdir(exist_ok=True)
        save(self._earlier(step), before)
        record.steps = [*self.steps(record), step][-_MOST_UNDONE:]
        record.save(self._folder)
        save(self.path, content)
        for path in {*(self._folder / _EARLIER).iterdir()} - {*map(self._earlier, record.steps)}:
            path.unlink()

    def undo(self, record: Record) -> None:
        """Go back a step.

        Raises:
            InputError: There is none.
        """
        if not (steps := self.steps(record)):
            raise InputError("There is no edit to undo.")
        save(self.path, self._earlier(steps[-1]).read_bytes())
        record.steps = steps[:-1]
        record.save(self._folder)
