"""The bodies of the page's own routes: uploads, projects and their results."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from aspectly.reading.values import DateOrder
from aspectly.server.schemas import Body
from aspectly.text.markup import encodable


def _one_line(text: str) -> str:
    """A text that a file can hold, without line breaks or repeated spaces."""
    return " ".join(encodable(text).split())


def _with_words(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError("a name or a phrase needs a letter or a digit")
    return _one_line(text.replace("\0", " "))


def _not_blank(text: str) -> str:
    if not (line := _one_line(text)):
        raise ValueError("a sentence cannot be blank")
    return line


Name = Annotated[str, Field(max_length=200), AfterValidator(_with_words)]
Words = Annotated[str, Field(max_length=2000), AfterValidator(_with_words)]
Sentence = Annotated[str, Field(max_length=10_000), AfterValidator(_not_blank)]
IssueKind = Literal["problem", "praise", "request"]


class Columns(BaseModel, extra="forbid"):
    """The columns' roles, as the options of `aspectly analyze` give them. "" is none."""

    text: list[str] = []
    likes: list[str] = []
    dislikes: list[str] = []
    id: str | None = None
    rating: str | None = None
    date: str | None = None
    by: list[str] = []
    date_order: DateOrder | None = None
    sheet: str | None = None


class DateQuestion(BaseModel):
    """Why a column's dates are in doubt, and the day that one of them is in each order."""

    reason: str
    example: str
    readings: dict[DateOrder, str]


class Preview(BaseModel):
    """A table before its analysis. `chosen` has the roles that are clear, or the project's."""

    rows: int = 0
    columns: list[str] = []
    sample: list[list[str]] = []
    chosen: Columns = Columns()
    is_carried_over: bool = False
    is_suggested: bool = True
    date_questions: dict[str, DateQuestion] = {}


class Addition(BaseModel):
    """What the latest file brought to a project."""

    file: str
    reviews: int
    new_issues: list[str]


class Findings(BaseModel):
    """What the report leads with. `changes` are sentences, by the name of their issue."""

    reviews: int
    unit: str
    sources: list[str]
    summary: str
    notes: list[str]
    changes: dict[str, str]
    why_no_changes: str


class Download(BaseModel):
    """What a table holds, and its files, the likeliest wanted first."""

    title: str
    holds: str
    files: list[str]


class Result(BaseModel):
    """A finished analysis. `version` changes with each edit, and with each file that is added."""

    version: str
    is_up_to_date: bool = Field(description="False until an edit has reached `findings`.")
    findings: Findings | None
    added: Addition | None
    can_undo_add: bool = Field(description="Whether the `added` file can be taken out again.")
    undo: str | None = Field(description="The edit that would be undone.")
    downloads: list[Download]


class UploadState(Preview):
    """How far an upload has got. `sheets` are given if a workbook's sheets differ."""

    id: str
    name: str
    project: str | None = Field(default=None, description="The project that it is to be added to.")
    reanalyzes: bool = Field(default=False, description="That project was made with another model.")
    state: Literal["uploaded", "working", "done", "failed"] = "uploaded"
    progress: float = 0
    message: str = ""
    sheets: list[Preview] = []
    files: list[str] = []
    result: Result | None = None
    keep_minutes: float
    minutes_left: float = 0


class ProjectName(BaseModel):
    """A project. Its `id` is also the name of its run folder."""

    id: str
    name: str


class ProjectState(ProjectName):
    """A project, with the progress of each file that is being added, by the file's name."""

    adding: dict[str, float]
    result: Result


class Naming(Body):
    """A project's name."""

    name: Name


class Keeping(Naming):
    """A finished upload, and the name of the project that it becomes."""

    upload: str


class Undoing(Body):
    """The `version` that the caller saw, so that no later edit of another person is undone."""

    version: str


class CountedIssue(BaseModel):
    """An issue, as the editor lists it."""

    name: str
    kind: str
    reviews: int
    is_new: bool
    excluded: list[str]


class CountedTopic(BaseModel):
    """A topic, with its issues, and the reviews that judge each of its commonest terms."""

    name: str
    reviews: int
    issues: list[CountedIssue]
    terms: list[tuple[str, int]]


class Counts(BaseModel):
    """The topics and issues at a `version`."""

    version: str
    topics: list[CountedTopic]


class Quote(BaseModel):
    """The words that were counted, what their sentence has on either side, and their review."""

    sentence: str
    before: str
    said: str
    after: str
    date: str | None
    rating: float | None


class Quotes(BaseModel):
    """Some of the quotes of a number of `reviews`."""

    reviews: int
    quotes: list[Quote]
