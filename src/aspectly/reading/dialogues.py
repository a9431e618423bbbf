"""Transcripts in plain text: lines of "Speaker: text", or a heading above each turn."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aspectly.disk.files import read_lines
from aspectly.reading.table import Table
from aspectly.reading.transcripts import TIME, Cue, speakers, split_label, table_of_turns

_SAMPLE_LINES = 200
_LONGEST_PREAMBLE = 6
_NAME = r"(?P<name>\S(?:[^\n]{0,78}?\S)?)"
_SPOKEN_TIME = r"(?:\d+ (?:hours?|minutes?|seconds?) ?){1,3}"
_CLOCK = r"\d\d?:\d\d?:\d\d?[.,]\d+"
# What Teams and Otter add to the speech.
_NOTICE = re.compile(
    r".{1,80} (?:(?:started|stopped) (?:transcription|recording)|(?:joined|left) the meeting)"
    r"|Transcribed by https://otter\.ai|AI-generated content may be incorrect\.?"
)
_TIME_ALONE = re.compile(rf"[\[(]?({TIME})[\])]?|({_CLOCK}) --> {_CLOCK}")


class _Heading(NamedTuple):
    lines: int
    pattern: re.Pattern[str]


def _layout(*headings: str) -> list[_Heading]:
    return [
        _Heading(one.replace(r"[^\n]", "").count(r"\n") + 1, re.compile(one)) for one in headings
    ]


_SPOKEN = rf"{_NAME}\n(?P<start>{_SPOKEN_TIME})(?:{TIME})?"
_NO_LABEL = r"(?![^\n]*: )"
# The surest first.
_LAYOUTS = (
    # Teams, copied from its window, which may give initials, and the name and the time twice.
    _layout(
        rf"[A-Z]{{1,3}}\n{_SPOKEN}\n(?P=name) {_SPOKEN_TIME}",
        rf"{_SPOKEN}\n(?P=name) {_SPOKEN_TIME}",
        _SPOKEN,
        rf"{_NAME} (?P<start>\d+ (?:hours?|minutes?)(?: \d+ minutes?)? \d+ seconds?)",
    ),
    # Teams' older download.
    _layout(rf"(?P<start>{_CLOCK}) --> (?P<end>{_CLOCK})\n{_NO_LABEL}{_NAME}"),
    # Zoom.
    _layout(rf"\[{_NAME}\]\s+(?P<start>{TIME})"),
    # Teams' download, and Otter.
    _layout(
        rf"{_NAME}(?:\s{{2,}}|\t)(?P<start>{TIME})",
        rf"{_NO_LABEL}{_NAME}\s{{3,}}(?P<start>{TIME})\s+(?P<text>.+)",
    ),
    _layout(rf"{_NO_LABEL}{_NAME} [\[(]?(?P<start>{TIME})[\])]?"),
    _layout(rf"\[(?P<start>{TIME})\] {_NO_LABEL}{_NAME}(?<![.!?])"),
    _layout(rf"{_NO_LABEL}{_NAME}(?<![!?])\n(?P<start>{TIME})"),
)
_SURE_LAYOUTS = _LAYOUTS[:4]
_LONGEST_HEADING = 4


def _lines(path: Path, encoding: str) -> Iterator[str]:
    lines = (line.strip() for line in read_lines(path, encoding))
    return (line for line in lines if line and not _NOTICE.fullmatch(line))


def _under_headings(lines: Iterable[str], layout: list[_Heading]) -> Iterator[Cue]:
    """A cue with a speaker for each heading, and one without for each other line."""
    lines, ahead = iter(lines), list[str]()
    while ahead := ahead + list(islice(lines, _LONGEST_HEADING - len(ahead))):
        for count, heading in layout:
            if found := heading.fullmatch("\n".join(ahead[:count])):
                parts = {"end": "", "text": ""} | found.groupdict()
                name = " ".join(parts["name"].split())
                yield Cue(name, parts["start"].strip(), parts["end"], parts["text"])
                del ahead[:count]
                break
        else:
            yield Cue(None, "", "", ahead.pop(0))


def _fits(sample: list[str], layout: list[_Heading]) -> bool:
    """Whether headings start near the top, and name people. "We waited until 9:30" does not."""
    labels = [cue.speaker for cue in _under_headings(sample, layout)]
    headings = list(filter(None, labels))
    if len(headings) < (1 if layout in _SURE_LAYOUTS else 2) or not any(
        labels[: _LONGEST_PREAMBLE + 1]
    ):
        return False
    names = speakers(Counter(labels))
    return 2 * sum(name in names for name in headings) > len(headings)


def _labelled(lines: Iterable[str], names: set[str]) -> Iterator[Cue]:
    start = ""
    for line in lines:
        if time := _TIME_ALONE.fullmatch(line):
            start = time[1] or time[2]
            continue
        plain = Cue(None, start, "", line)
        yield cue if (cue := split_label(plain)).speaker in names else plain
        start = ""


def _labels(lines: Iterable[str]) -> Counter[str | None]:
    return Counter(split_label(cue).speaker for cue in _labelled(lines, set()))


def _takes_turns(sample: list[str]) -> bool:
    """Whether a few speakers take turns, and not many reviews happen to start with a label."""
    labels = _labels(sample)
    names = {name for name in speakers(labels) if not re.fullmatch(r"[\d.]{1,4}", name)}
    spoken = sum(labels[name] for name in names)
    takes_turns = spoken > len(names) or spoken == labels.total() <= 3
    return len(names) > 1 and takes_turns and 3 * spoken >= labels.total()


def open_dialogue(path: Path, encoding: str) -> Table | None:
    """Open a text file as a table of turns. A line without a label goes on with the turn before.

    Returns:
        The table, or `None` if the file is no transcript.
    """

    def lines() -> Iterator[str]:
        return _lines(path, encoding)

    sample = list(islice(lines(), _SAMPLE_LINES))
    if layout := next((one for one in _LAYOUTS if _fits(sample, one)), None):
        title = next(at for at, x in enumerate(_under_headings(sample, layout)) if x.speaker)
        notes = (f"lines skipped above the first turn: {title}",) if title else ()
        return table_of_turns(
            path, lambda: islice(_under_headings(lines(), layout), title, None), notes
        )
    if _takes_turns(sample):
        names = speakers(_labels(lines()))
        return table_of_turns(path, lambda: _labelled(lines(), names))
    return None
