"""What a user can do to a run's topics and issues. Each edit goes by names, not positions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from aspectly.errors import InputError
from aspectly.issues.issue import Issue
from aspectly.server.page_schemas import IssueKind, Name, Sentence, Words
from aspectly.server.schemas import Body
from aspectly.topics.file import TopicsFile
from aspectly.topics.topics import OTHER, OVERALL, topic_namer
from aspectly.vectors.words import word_vectors

_QUOTED = 60
_Phrases = Annotated[list[Words], Field(min_length=1, max_length=30)]


class Present(NamedTuple):
    """The topics to edit, and for each issue that is mostly about one term, that term's key."""

    given: TopicsFile
    leading_keys: Callable[[], Mapping[str, str]]

    def issue(self, name: str) -> Issue:
        """The issue of this name."""
        if found := next((one for one in self.given.issues if one.name == name), None):
            return found
        raise InputError(f"There is no issue “{name}” any more. Someone may have just changed it.")

    def topic(self, name: str) -> str:
        """A topic's name as it is spelled, if there is one."""
        return topic_namer(self.given.terms)(name)

    def replacing(self, old: Sequence[Issue], new: Sequence[Issue]) -> TopicsFile:
        """The topics with some issues in place of others."""
        issues = self.given.issues
        kept = [one for one in issues if one not in old]
        taken = {one.name.casefold() for one in kept}
        for one in new:
            if one.name.casefold() in taken:
                raise InputError(f"An issue is already called “{one.name}”. Choose another name.")
            if one.topic == OVERALL:
                raise InputError(f"{OVERALL} holds only bare verdicts. Choose another topic.")
            taken.add(one.name.casefold())
        at = min(map(issues.index, old), default=len(kept))
        return self.changed(self.given.terms, [*kept[:at], *new, *kept[at:]])

    def changed(self, terms: Mapping[str, Iterable[str]], issues: Sequence[Issue]) -> TopicsFile:
        """Other topics. One that holds nothing goes, since it would stand for its own name."""
        used = [*(one.topic for one in issues), OVERALL, OTHER]
        lists = {name: list(terms.get(name, ())) for name in (*terms, *used)}
        names = sorted(lists, key=lambda name: name in (OVERALL, OTHER))
        kept = {name: lists[name] for name in names if lists[name] or name in used}
        return replace(self.given, terms=kept, issues=issues)


Outcome = tuple[TopicsFile, str]


class RenameIssue(Body):
    """Give an issue another name."""

    action: Literal["rename_issue"]
    issue: str
    name: Name

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        old = now.issue(self.issue)
        edited = now.replacing([old], [replace(old, name=self.name)])
        return edited, f"Renamed “{old.name}” to “{self.name}”"


class MergeIssue(Body):
    """Make an issue part of another of its kind."""

    action: Literal["merge_issue"]
    issue: str
    into: str

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        part, into = now.issue(self.issue), now.issue(self.into)
        if part == into or part.kind != into.kind:
            raise InputError("Choose another issue of the same kind to merge it into.")
        examples, excluded = into.examples + part.examples, into.excluded + part.excluded
        edited = now.replacing([part, into], [replace(into, examples=examples, excluded=excluded)])
        return edited, f"Merged “{part.name}” into “{into.name}”"


class MoveIssue(Body):
    """Put an issue under another topic, which may be new. Under Other it is hidden."""

    action: Literal["move_issue"]
    issue: str
    topic: Name

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        old, topic = now.issue(self.issue), now.topic(self.topic)
        return now.replacing([old], [replace(old, topic=topic)]), f"Moved “{old.name}” to {topic}"


class Part(Body):
    """A name, and a few phrases that say it."""

    name: Name
    phrases: _Phrases


class SplitIssue(Body):
    """Replace an issue with several."""

    action: Literal["split_issue"]
    issue: str
    parts: list[Part] = Field(min_length=2, max_length=10)

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        old = now.issue(self.issue)
        parts = [replace(old, name=one.name, examples=tuple(one.phrases)) for one in self.parts]
        names = " and ".join(f"“{one.name}”" for one in parts)
        return now.replacing([old], parts), f"Split “{old.name}” into {names}"


class AddIssue(Part):
    """Define an issue by a few phrases."""

    action: Literal["add_issue"]
    kind: IssueKind
    topic: Name

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        new = Issue(self.name, self.kind, now.topic(self.topic), tuple(self.phrases))
        return now.replacing([], [new]), f"Made the issue “{self.name}”"


class Exclude(Body):
    """Say that a sentence does not belong to an issue, or take that back."""

    action: Literal["exclude", "include"]
    issue: str
    sentence: Sentence

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        old, said = now.issue(self.issue), self.sentence
        excluded = tuple(one for one in old.excluded if one != said)
        shown = said[:_QUOTED] + "…" * (len(said) > _QUOTED)
        done = f"Put “{shown}” back in “{old.name}”"
        if self.action == "exclude":
            excluded, done = (*excluded, said), f"Took “{shown}” out of “{old.name}”"
        return now.replacing([old], [replace(old, excluded=excluded)]), done


class RenameTopic(Body):
    """Give a topic another name. If another has that name, the two become one."""

    action: Literal["rename_topic"]
    topic: str
    name: Name

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        old, given = self.topic, now.given
        if old not in given.terms or old in (OVERALL, OTHER):
            raise InputError(f"There is no topic “{old}” to rename. Someone may have changed it.")
        name = topic_namer(one for one in given.terms if one != old)(self.name)
        if name == OVERALL:
            raise InputError(f"{OVERALL} holds only the product's own names. Choose another name.")
        terms: dict[str, list[str]] = {}
        for topic, own in given.terms.items():
            terms.setdefault(name if topic == old else topic, []).extend(own)
        issues = [replace(one, topic=name) if one.topic == old else one for one in given.issues]
        is_merged = len(terms) < len(given.terms)
        done = f"Merged {old} into {name}" if is_merged else f"Renamed {old} to {name}"
        return now.changed(terms, issues), done


class MoveTerms(Body):
    """Put terms under another topic, which may be new. Issues that are about them go along."""

    action: Literal["move_terms"]
    terms: list[Words] = Field(min_length=1, max_length=200)
    topic: Name

    def applied(self, now: Present) -> Outcome:
        """The edited topics, and what was done, in words."""
        key, topic, given = word_vectors().key, now.topic(self.topic), now.given
        keys, leading = set(map(key, self.terms)), now.leading_keys()
        terms = {name: [x for x in own if key(x) not in keys] for name, own in given.terms.items()}
        terms.setdefault(topic, []).extend(dict.fromkeys(self.terms))
        along = [
            one
            for one in given.issues
            if leading.get(one.name) in keys and topic not in (OVERALL, one.topic)
        ]
        issues = [replace(one, topic=topic) if one in along else one for one in given.issues]
        done = f"Moved {', '.join(f'“{term}”' for term in self.terms)} to {topic}"
        more = f", with {len(along)} {'issue' if len(along) == 1 else 'issues'}" * bool(along)
        return now.changed(terms, issues), done + more


Edit = Annotated[
    RenameIssue
    | MergeIssue
    | MoveIssue
    | SplitIssue
    | AddIssue
    | Exclude
    | RenameTopic
    | MoveTerms,
    Field(discriminator="action"),
]
