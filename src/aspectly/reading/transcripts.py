"""What all transcripts share: speakers' labels, and a table with a row for each turn."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from aspectly.reading.table import Table

SPEAKER = "speaker"
TIME = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
_LABEL = re.compile(
    rf"\s*(?:[\[(]?(?P<before>{TIME})[\])]?[\s-]*)?(?:>>|-)? *"
    rf"(?P<name>[^\s:](?:[^\s:]|\s(?![\[(]?\d\d?:\d\d)){{0,80}}?)"
    rf"(?:\s*[\[(](?P<after>{TIME})[\])])?\**(?::\**(?:\s+|$|(?=[A-Z]))|\uff1a\s*)"
)
# Brackets, bold type, and Zoom's chat.
_MARKUP = re.compile(r"\[([^\[\]]+)\]|\*+([^*]+)\**|From (.+?)(?: [Tt]o .+)?")
# Reviews have labels too.
_NOT_A_SPEAKER = re.compile(
    r"pros?|cons?|review\b.*|rating|title|update|edit|note|summary|comment|(?:dis)?likes?",
    re.IGNORECASE,
)
_SENTENCE_WORDS = frozenset(
    "about are at because but had has have here here's honestly is it it's look my one our said "
    "say see that the there thing this was we were what you your".split()
)
_LONGEST_NAME = 6
_MOST = 0.6


class Cue(NamedTuple):
    """Some speech. `speaker` is `None` where the last one goes on, and "" where it is unknown."""

    speaker: str | None
    start: str
    end: str
    text: str


def split_label(cue: Cue) -> Cue:
    """Take whatever looks like a label from the start of a cue's text."""
    label = _LABEL.match(cue.text)
    if not label or _NOT_A_SPEAKER.fullmatch(label["name"].strip("*[] ")):
        return cue
    name = " ".join(label["name"].split())
    if marked := _MARKUP.fullmatch(name):
        name = marked[marked.lastindex or 0]
    start = cue.start or label["before"] or label["after"] or ""
    return Cue(name, start, cue.end, cue.text[label.end() :].strip())


def _is_start_of_sentence(label: str) -> bool:
    words = label.split()
    has_small_word = not _SENTENCE_WORDS.isdisjoint([words[0].lower(), *words[1:]])
    is_lower = any(word[0].islower() for word in words)
    return is_lower and (has_small_word or len(words) > _LONGEST_NAME)


def speakers(labels: Counter[str | None]) -> set[str]:
    """The labels that name people. "Look at this: it broke" has a label only by its shape.

    Args:
        labels: How often each label starts a cue, with `None` for the cues that have none.
    """
    is_mostly_labelled = labels[None] <= (1 - _MOST) * labels.total()

    def is_name(label: str) -> bool:
        if is_mostly_labelled:
            return not _is_start_of_sentence(label)
        words = re.sub(r"[(\[].*", "", label).split() or [label]
        return not words[0][0].islower() and not words[-1][0].islower()

    return {name for name, count in labels.items() if name and (count > 1 or is_name(name))}


def _sentences(cues: Iterable[Cue]) -> Iterator[list[Cue]]:
    """With no speaker to go by, a turn ends where a cue ends a sentence."""
    turn: list[Cue] = []
    for cue in cues:
        turn.append(cue)
        if cue.text.endswith((".", "!", "?")):
            yield turn
            turn = []
    if turn:
        yield turn


def _turns(cues: Iterable[Cue]) -> Iterator[list[str]]:
    speaker = ""

    def speaking(cue: Cue) -> str:
        nonlocal speaker
        speaker = speaker if cue.speaker is None else cue.speaker
        return speaker

    for name, run in groupby(cues, speaking):
        for turn in [list(run)] if name else _sentences(run):
            if text := " ".join(cue.text for cue in turn if cue.text):
                end = next((cue.end for cue in reversed(turn) if cue.end), "")
                yield [name, turn[0].start, end, text]


def table_of_turns(
    path: Path, cues: Callable[[], Iterable[Cue]], notes: tuple[str, ...] = ()
) -> Table:
    """A table in which each speaker's run of cues is one row."""
    columns = [SPEAKER, "start", "end", "text"]
    return Table(path, columns, lambda: _turns(cues()), is_transcript=True, notes=notes)
