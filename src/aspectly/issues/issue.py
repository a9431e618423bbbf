"""An issue: one thing that people say about a topic, at the grain of a ticket."""

from dataclasses import dataclass

from aspectly.opinion import Opinion

# `problem` covers negative opinions too.
ISSUE_KINDS = ("problem", "praise", "request")


def issue_kind(opinion: Opinion) -> str:
    """The kind of issue that a concrete opinion can belong to."""
    return (
        "request" if opinion.kind == "request" else "praise" if opinion.strength > 0 else "problem"
    )


@dataclass(frozen=True)
class Issue:
    """An issue, as `topics.yaml` holds it.

    Attributes:
        name: Unique in its run.
        kind: One of `ISSUE_KINDS`.
        topic: The topic that it sits under.
        examples: Phrases that say it. With the name, they define it for a later run.
        is_new: Whether the topics file that the run was given had issues, but not this one.
        excluded: Statements, or whole sentences, that do not belong to it, however near they are.
    """

    name: str
    kind: str
    topic: str
    examples: tuple[str, ...] = ()
    is_new: bool = False
    excluded: tuple[str, ...] = ()
