"""`topics.yaml`: each topic's name, then its terms and its issues."""

import hashlib
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from aspectly.disk.files import choose_encoding, read_lines
from aspectly.errors import InputError
from aspectly.issues.issue import Issue
from aspectly.text.markup import encodable, folded
from aspectly.topics.topics import OTHER, OVERALL, TermLists, Topics, topic_namer
from aspectly.vectors.words import word_vectors

# A file that needs neither `not` nor `pinned` is stamped 2, so that earlier releases open it.
FORMAT_VERSION = 3
_STAMP = re.compile(r"# aspectly topics, format (\d+), checksum (\w+)\r?\n")
_HELP = f"""\
# Rename, move or join topics, terms and issues. To add an issue, or to split one, write a name and
# a few phrases that say it. Then run
#   aspectly report FOLDER --topics THIS_FILE
# Plurals and other spellings follow their term. {OVERALL} and {OTHER} are never ranked.

"""
_EXAMPLE = "Write each topic as `Battery: [battery, charger]`, or as docs/topics.md shows."
_ISSUE_EXAMPLE = "Write each issue as `Drains fast: [dead by noon, needs charging twice a day]`."
_TERMS, _PINNED, _PHRASES, _NOT = "terms", "pinned", "phrases", "not"
_SECTIONS = {"problems": "problem", "praise": "praise", "requests": "request"}
_LEFT_OVER_SHOWN = 60


@dataclass(frozen=True)
class TopicsFile:
    """What a user gives a run to keep.

    Attributes:
        terms: Each topic's.
        issues: Each with its topic.
        plain: The topics that a user gave as a list of terms. No issue takes opinions out of those.
        pinned: Further terms out of which no issue takes opinions.
    """

    terms: TermLists
    issues: Sequence[Issue] = ()
    plain: Collection[str] = ()
    pinned: Collection[str] = ()


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:12]


def _issue_entry(issue: Issue) -> object:
    phrases = list(issue.examples)
    return {_PHRASES: phrases, _NOT: list(issue.excluded)} if issue.excluded else phrases


def _entry(given: TopicsFile, name: str) -> object:
    terms = list(given.terms[name])
    entry: dict[str, object] = {_TERMS: terms}
    if pinned := [term for term in terms if term in given.pinned]:
        entry[_PINNED] = pinned
    for section, kind in _SECTIONS.items():
        own = [one for one in given.issues if (one.topic, one.kind) == (name, kind)]
        entry |= {section: {one.name: _issue_entry(one) for one in own}} if own else {}
    return terms if name in (OVERALL, OTHER) and len(entry) == 1 else entry


def _body(given: TopicsFile, dumper: "type[yaml.SafeDumper | yaml.CSafeDumper]") -> str:
    return _HELP + "\n".join(
        yaml.dump(
            {name: _entry(given, name)},
            Dumper=dumper,
            allow_unicode=True,
            default_flow_style=None,
            sort_keys=False,
            width=96,
        )
        for name in given.terms
    )


def _stamp(given: TopicsFile, checksum: str) -> str:
    version = FORMAT_VERSION if given.pinned or any(x.excluded for x in given.issues) else 2
    return f"# aspectly topics, format {version}, checksum {checksum}\n"


def as_given(topics: Topics) -> TopicsFile:
    """What keeps a run's topics and issues as they are."""
    own = (terms for name, terms in topics.terms.items() if name != OTHER)
    pinned = {x for terms in own for x in terms if word_vectors().key(x) in topics.pinned}
    return TopicsFile(topics.terms, topics.issues, pinned=pinned)


def topics_yaml(topics: Topics) -> str:
    """The file's text. Its first line lets a later run tell whether the user has edited it."""
    given = TopicsFile(topics.terms, topics.issues)
    body = _body(given, yaml.SafeDumper)
    if topics.left_over:
        listed = repr(topics.left_over[:_LEFT_OVER_SHOWN])
        note = f"Terms in no list count as {OTHER}. The commonest: {listed}"
        body += textwrap.fill(note, 98, initial_indent="# ", subsequent_indent="# ") + "\n"
    return _stamp(given, _checksum(body)) + body


def edited_yaml(given: TopicsFile) -> str:
    """The text of a file that counts as edited, so that no run overwrites it."""
    # Five times as fast, which an edit in the page needs, but it writes an emoji as its code.
    return _stamp(given, "edited") + _body(given, yaml.CSafeDumper)


def is_edited(path: Path) -> bool:
    """Whether the file exists, and is not just as aspectly wrote it."""
    if not path.exists():
        return False
    text = path.read_bytes().decode(errors="replace") if path.is_file() else ""
    stamp = _STAMP.match(text)
    return not stamp or stamp[2] != _checksum(text[stamp.end() :])


def _mistake(path: Path, mark: yaml.Mark, problem: str) -> InputError:
    return InputError(f"{path}, line {mark.line + 1}, column {mark.column + 1}: {problem}")


def _word(path: Path, node: yaml.Node, kind: str) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        raise _mistake(path, node.start_mark, f"this is not a {kind}. {_EXAMPLE}")
    return encodable(node.value.strip())


def _parsed(path: Path) -> yaml.MappingNode:
    text = "".join(read_lines(path, choose_encoding(path)))
    if (stamp := _STAMP.match(text)) and int(stamp[1]) > FORMAT_VERSION:
        raise InputError(f"A newer aspectly wrote {path}. Upgrade aspectly.")
    try:
        # Nodes know their place, and keep terms such as `no` and `007` as the text that they are.
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        assert mark
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise _mistake(path, mark, f"{problem}. {_EXAMPLE}") from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: {error.reason}.") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deep. {_EXAMPLE}") from error
    if not isinstance(root, yaml.MappingNode) or not root.value:
        raise InputError(f"{path}, line 1: there are no topics. {_EXAMPLE}")
    return root


def _items(path: Path, node: yaml.Node, problem: str) -> list[yaml.Node]:
    if node.value and not isinstance(node, yaml.SequenceNode):
        raise _mistake(path, node.start_mark, problem)
    return list(node.value)


def _sections(
    path: Path, entry: yaml.Node, owner: str, known: Sequence[str]
) -> Iterator[tuple[str, yaml.Node]]:
    """An entry's content by heading. A plain list stands for the first of the `known`."""
    if not isinstance(entry, yaml.MappingNode):
        yield known[0], entry
        return
    for heading, content in entry.value:
        if (section := _word(path, heading, "section").lower()) not in known:
            problem = f"{owner} has no {heading.value!r}. Put it under one of: {', '.join(known)}."
            raise _mistake(path, heading.start_mark, problem)
        yield section, content


def _add_issues(path: Path, node: yaml.Node, like: Issue, issues: dict[str, Issue]) -> None:
    """Add a section's issues, which have the kind and topic of `like`. Those of one name merge."""
    if node.value and not isinstance(node, yaml.MappingNode):
        raise _mistake(path, node.start_mark, f"this is no list of issues. {_ISSUE_EXAMPLE}")
    for heading, entry in node.value:
        name = " ".join(_word(path, heading, "name").split())
        said: dict[str, tuple[str, ...]] = {_PHRASES: (), _NOT: ()}
        for section, listed in _sections(path, entry, "an issue", list(said)):
            phrases = _items(path, listed, f"{name!r} needs a list. {_ISSUE_EXAMPLE}")
            said[section] += tuple(_word(path, phrase, "phrase") for phrase in phrases)
        same = issues.get(name.casefold(), replace(like, name=name))
        if (same.kind, same.topic) != (like.kind, like.topic):
            problem = f"{name!r} is also a {same.kind} under {same.topic!r}. Put both in one place."
            raise _mistake(path, heading.start_mark, problem)
        if not any(map(str.isalnum, name + "".join(said[_PHRASES]))):
            raise _mistake(path, heading.start_mark, f"{name!r} has no words. {_ISSUE_EXAMPLE}")
        issues[name.casefold()] = replace(
            same, examples=same.examples + said[_PHRASES], excluded=same.excluded + said[_NOT]
        )


def read_topics(path: Path) -> TopicsFile:
    """Read a file of any format. Topics of one name are merged.

    Raises:
        InputError: It cannot be read, or has a mistake, which is named with its place.
    """
    topics: dict[str, list[str]] = {}
    issues: dict[str, Issue] = {}
    seen: dict[str, tuple[str, int]] = {}
    named, plain, pinned = topic_namer(), set(), set[str]()
    for heading, entry in _parsed(path).value:
        name = named(_word(path, heading, "topic's name"))
        terms = topics.setdefault(name, [])
        plain |= set() if isinstance(entry, yaml.MappingNode) else {name}
        for section, content in _sections(path, entry, "a topic", (_TERMS, _PINNED, *_SECTIONS)):
            if section in _SECTIONS:
                _add_issues(path, content, Issue("", _SECTIONS[section], name), issues)
                continue
            for node in _items(path, content, f"{name!r} needs a list. {_EXAMPLE}"):
                term = _word(path, node, "term")
                topic, line = seen.setdefault(
                    folded(term) or term, (name, node.start_mark.line + 1)
                )
                if topic != name:
                    problem = f"{term!r} is also under {topic!r}, on line {line}. Keep one."
                    raise _mistake(path, node.start_mark, problem)
                terms.append(term)
                pinned |= {term} if section == _PINNED else set()
    distinct = {name: list(dict.fromkeys(terms)) for name, terms in topics.items()}
    return TopicsFile(distinct, list(issues.values()), plain if is_edited(path) else (), pinned)
