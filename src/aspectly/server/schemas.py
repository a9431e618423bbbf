"""The bodies of the text routes. The OpenAPI description is made from these."""

from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt, create_model

from aspectly.opinion import Opinion, Polarity, TextStatus
from aspectly.server import limits

_Aspects = Annotated[list[str | tuple[StrictInt, StrictInt]], Field(max_length=limits.ASPECTS)]
_DESCRIBED = {
    "kind": "A judgement, a `problem` that is told as an event, or a `request`: never praise.",
    "statement": "The concrete clause that it stands in. `null` for a bare verdict.",
}


class Body(BaseModel):
    """A request, which may have no other fields."""

    model_config = ConfigDict(extra="forbid")


class _TextRequest(Body):
    offsets: Literal["characters", "utf16"] = Field(
        "characters", description="What offsets count, both ways. JavaScript's strings are utf16."
    )


class AnalyzeRequest(_TextRequest):
    """Texts to find opinions in. With `aspects`, each is judged on those instead."""

    texts: list[str] = Field(max_length=limits.TEXTS)
    aspects: list[str] | None = Field(None, max_length=limits.ASPECTS)


class ClassifyRequest(_TextRequest):
    """A text, and aspects as terms or `[start, end]`."""

    text: str
    aspects: _Aspects


class ExplainRequest(_TextRequest):
    """A text, and the aspects to explain. By default, those that are found in it."""

    text: str
    aspects: _Aspects | None = None
    opinion: int | None = Field(
        None,
        ge=0,
        description="Instead, explain the opinion at this position in what `/v1/analyze` gives.",
    )


def _opinion_schema() -> type[BaseModel]:
    """What `Opinion.to_dict` gives."""
    types: dict[str, Any] = {one.name: (one.type, ...) for one in fields(Opinion) if one.repr}
    for name, description in _DESCRIBED.items():
        types[name] = (types[name][0], Field(description=description))
    summary = "One judgement of one aspect, a problem or a request."
    return create_model("Opinion", __doc__=summary, **types, polarity=(Polarity, ...))


if TYPE_CHECKING:
    _OpinionData = dict[str, Any]
else:
    _OpinionData = _opinion_schema()


class TextOutcome(BaseModel):
    """A text's ISO 639-1 language, and whether that is read. If not, the text has no opinions."""

    language: str
    status: TextStatus
    reason: str | None


class Analyzed(BaseModel):
    """A list of opinions for each text, in order."""

    results: list[list[_OpinionData]]
    texts: list[TextOutcome]


class Classified(BaseModel):
    """An opinion for each aspect, in order."""

    results: list[_OpinionData]
    text: TextOutcome


class Explained(BaseModel):
    """Each explanation as `aspectly text --explain --json` prints it, and the heatmaps as HTML."""

    results: list[dict[str, Any]]
    html: str


class Refusal(BaseModel):
    """Why a request was not served."""

    detail: str
