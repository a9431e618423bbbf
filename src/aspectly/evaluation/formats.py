"""Read labelled files: JSON Lines, ASTE, DMASTE, SemEval or MAMS XML, and Hu and Liu's."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zlib import crc32

from aspectly.disk.files import json_objects, read_lines
from aspectly.errors import InputError
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.evaluation.hu_liu import Mark, find_inflected, is_hu_liu, marked_sentences
from aspectly.opinion import POLARITIES, Offsets, Polarity, polarity_of
from aspectly.text.terms import find_term

_TRIPLET_POLARITIES: dict[str, Polarity] = {"NEG": "negative", "NEU": "neutral", "POS": "positive"}
_DMASTE_FIELDS = 3


def read_examples(path: Path, aligned: bool = False) -> list[Example]:
    """Read a labelled file. Its first line tells the format.

    With `aligned`, a label that is not in its text is an error: in training it would teach a miss.
    """
    lines = list(read_lines(path))
    first = next((line.strip() for line in lines if line.strip()), "")
    reader: Callable[[list[str], Path], list[Example]]
    if "####[" in first:
        reader = _read_triplets
    elif first.startswith("{"):
        reader = _read_json_lines
    elif first.startswith("<"):
        reader = _read_xml
    elif is_hu_liu(lines):
        reader = _read_hu_liu
    else:
        cause = "is not in a known format" if first else "is empty"
        raise InputError(
            f"{path} {cause}. Labelled data is JSON Lines, ASTE or DMASTE triplets, "
            "SemEval or MAMS XML, or Hu and Liu's format: see docs/training.md."
        )
    examples = reader(lines, path)
    for example in examples if aligned else ():
        if not all(label.aligned for label in (*example.labels, *example.asked)):
            raise InputError(
                f"{path}, {example.place}: a label is not in {example.text[:80]!r}. "
                "Copy whole words from the text, or give their exact [start, end]."
            )
    return examples


@contextmanager
def _reading(path: Path, place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}, {place}: {error} is missing or unknown.") from error
    except (ValueError, TypeError, IndexError, SyntaxError) as error:
        raise InputError(f"{path}, {place}: {error}.") from error


def _unaligned(gold: object) -> Offsets:
    """Offsets that no prediction has, and that differ between gold spans."""
    return -1, crc32(ascii(gold).encode())


def _read_triplets(lines: list[str], path: Path) -> list[Example]:
    examples = []
    for number, line in enumerate(lines, start=1):
        if line.strip():
            with _reading(path, f"line {number}"):
                examples.append(replace(_triplet_example(line.rstrip()), place=f"line {number}"))
    return examples


def _triplet_example(line: str) -> Example:
    fields = line.split("####")
    text, tokens, position = fields[0], [], 0
    for token in text.split(" "):
        tokens.append((position, position + len(token)))
        position += len(token) + 1

    def span(indices: list[int]) -> Offsets | None:
        # ASTE lists every index and DMASTE the first and last: the ends serve for both.
        first, last = indices[0], indices[-1]
        if first == -1:
            return None
        if not 0 <= first <= last < len(tokens):
            return _unaligned(indices)
        return tokens[first][0], tokens[last][1]

    labels = tuple(
        Label(span(aspect), span(expression), _TRIPLET_POLARITIES[polarity])
        for aspect, expression, polarity in ast.literal_eval(fields[1])
    )
    unnamed = Coverage.UNNAMED if len(fields) == _DMASTE_FIELDS else Coverage.NOTHING
    return Example(text, labels, Coverage.EXPRESSIONS | unnamed, tokenised=True)


def _read_hu_liu(lines: list[str], path: Path) -> list[Example]:
    def labels(text: str, marks: list[Mark]) -> Iterator[Label]:
        for term, grade, explicit in marks:
            if explicit:
                aspect = find_inflected(text, term) or _unaligned(term)
                yield Label(aspect, None, polarity_of(grade))

    return [
        Example(
            text, tuple(labels(text, marks)), Coverage.MENTIONS, True, place=f"sentence {number}"
        )
        for number, (text, marks) in enumerate(marked_sentences(lines), start=1)
    ]


def _read_xml(lines: list[str], path: Path) -> list[Example]:
    with _reading(path, "XML"):
        root = ElementTree.fromstring("".join(lines))
    has_terms = root.find(".//aspectTerm") is not None
    if not has_terms and root.find(".//aspectCategory") is None:
        raise InputError(f"{path} has no <aspectTerm> and no <aspectCategory>.")
    coverage = Coverage.MENTIONS if has_terms else Coverage.NOTHING
    examples = []
    for number, sentence in enumerate(root.iter("sentence"), start=1):
        text = sentence.findtext("text", "")
        with _reading(path, f"sentence {number}"):
            labels = tuple(_xml_label(text, term.attrib) for term in sentence.iter("aspectTerm"))
            asked = tuple(
                Label(None, None, _xml_polarity(node.attrib), term=node.attrib["category"])
                for node in sentence.iter("aspectCategory")
                if "miscellaneous" not in node.attrib["category"]
            )
        examples.append(Example(text, labels, coverage, asked=asked, place=f"sentence {number}"))
    return examples


def _xml_polarity(node: dict[str, str]) -> Polarity | None:
    return None if node["polarity"] == "conflict" else _polarity(node["polarity"])


def _xml_label(text: str, term: dict[str, str]) -> Label:
    start, end = int(term["from"]), int(term["to"])
    aspect = (start, end) if text[start:end] == term["term"] else _unaligned(term)
    return Label(aspect, None, _xml_polarity(term))


def _polarity(name: object) -> Polarity:
    for polarity in POLARITIES:
        if name == polarity:
            return polarity
    raise ValueError(f"polarity {name!r} is none of {', '.join(POLARITIES)}")


def _read_json_lines(lines: list[str], path: Path) -> list[Example]:
    examples = []
    for number, record in json_objects(lines, path):
        with _reading(path, f"line {number}"):
            text, opinions = record["text"], record["opinions"]
            if not isinstance(text, str) or not isinstance(opinions, list):
                raise TypeError("'text' must be a string and 'opinions' a list")
            both = [_json_label(text, one) for one in opinions if _is_judgement(one)]
        labels, asked = tuple(x for x in both if not x.term), tuple(x for x in both if x.term)
        examples.append(
            Example(text, labels, Coverage.NOTHING, asked=asked, place=f"line {number}")
        )
    every_label = [label for example in examples for label in example.labels]
    is_all_asked = not every_label and any(example.asked for example in examples)
    coverage = Coverage.NOTHING if is_all_asked else Coverage.MENTIONS
    if any(label.expression for label in every_label):
        coverage |= Coverage.EXPRESSIONS
    if any(label.aspect is None for label in every_label):
        coverage |= Coverage.UNNAMED
    return [replace(example, coverage=coverage) for example in examples]


def _is_judgement(opinion: Any) -> bool:
    return not isinstance(opinion, dict) or opinion.get("kind") not in ("problem", "request")


def _json_label(text: str, opinion: Any) -> Label:
    if not isinstance(opinion, dict):
        raise TypeError(f"each opinion must be an object, not {opinion!r}")
    aspect, expression = (_json_span(text, opinion.get(key)) for key in ("aspect", "expression"))
    term = opinion.get("term")
    if not isinstance(term, str | None):
        raise TypeError(f"'term' must be a string, not {term!r}")
    if aspect and aspect[0] >= 0 and term and "sentence" not in opinion:
        # Offsets that miss their term are most often counted in bytes or in tokens.
        aspect = aspect if text[slice(*aspect)].lower() == term.lower() else _unaligned(term)
    term = None if aspect else term
    if not (aspect or expression or term):
        raise ValueError("an opinion needs an 'aspect', an 'expression' or a 'term'")
    if term and opinion.get("mentioned") is False:
        return Label(None, None, None, term=term, mentioned=False)
    return replace(_json_sentiment(opinion), aspect=aspect, expression=expression, term=term)


def _json_sentiment(opinion: dict[str, Any]) -> Label:
    strength = opinion.get("strength")
    if strength is None:
        return Label(None, None, _polarity(opinion["polarity"]))
    if strength not in range(-2, 3):
        raise ValueError(f"strength {strength!r} is not a whole number from -2 to 2")
    if opinion.get("polarity") not in (None, polarity_of(strength)):
        raise ValueError(f"strength {strength} contradicts polarity {opinion['polarity']!r}")
    return Label.graded(int(strength))


def _json_span(text: str, value: Any) -> Offsets | None:
    match value:
        case None:
            return None
        case str(words):
            return find_term(text, words) or _unaligned(words)
        case {"text": str(words), "start": int(start), "end": int(end)} if text[start:end] != words:
            return _unaligned(value)
        case [int(start), int(end)] | {"start": int(start), "end": int(end)}:
            return (start, end) if 0 <= start < end <= len(text) else _unaligned(value)
    raise TypeError(f"a span is a string, [start, end] or null, not {value!r}")
