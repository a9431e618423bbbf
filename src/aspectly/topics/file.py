"""`topics.yaml`: a topic's name, then the list of its terms."""

import hashlib
import re
import textwrap
from pathlib import Path

import yaml

from aspectly.disk.files import choose_encoding, read_lines
from aspectly.errors import InputError
from aspectly.text.markup import encodable, folded
from aspectly.topics.topics import OTHER, OVERALL, Topics, topic_namer

FORMAT_VERSION = 1
_STAMP = re.compile(r"# aspectly topics, format (\d+), checksum (\w+)\r?\n")
_HELP = f"""\
# Rename a topic, move terms between lists, or join two lists. Then run
#   aspectly report FOLDER --topics THIS_FILE
# Plurals and other spellings follow their term. {OVERALL} and {OTHER} are never ranked.

"""
_EXAMPLE = "Write each topic as `Battery: [battery, charger]`."
_LEFT_OVER_SHOWN = 60


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:12]


def topics_yaml(topics: Topics) -> str:
    """The file's text. Its first line lets a later run tell whether the user has edited it."""
    body = _HELP + "\n".join(
        yaml.safe_dump({name: terms}, allow_unicode=True, default_flow_style=None, width=96)
        for name, terms in topics.terms.items()
    )
    if topics.left_over:
        listed = repr(topics.left_over[:_LEFT_OVER_SHOWN])
        note = f"Terms in no list count as {OTHER}. The commonest: {listed}"
        body += textwrap.fill(note, 98, initial_indent="# ", subsequent_indent="# ") + "\n"
    return f"# aspectly topics, format {FORMAT_VERSION}, checksum {_checksum(body)}\n{body}"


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


def read_topics(path: Path) -> dict[str, list[str]]:
    """Each topic's terms. Topics of one name are merged, and a mistake is named with its place."""
    topics: dict[str, list[str]] = {}
    named = topic_namer()
    seen: dict[str, tuple[str, int]] = {}
    for heading, listed in _parsed(path).value:
        name = named(_word(path, heading, "topic's name"))
        terms = topics.setdefault(name, [])
        if listed.value and not isinstance(listed, yaml.SequenceNode):
            raise _mistake(path, listed.start_mark, f"{name!r} needs a list. {_EXAMPLE}")
        for node in listed.value:
            term = _word(path, node, "term")
            topic, line = seen.setdefault(folded(term) or term, (name, node.start_mark.line + 1))
            if topic != name:
                problem = f"{term!r} is also under {topic!r}, on line {line}. Keep one."
                raise _mistake(path, node.start_mark, problem)
            terms.append(term)
    return {name: list(dict.fromkeys(terms)) for name, terms in topics.items()}
