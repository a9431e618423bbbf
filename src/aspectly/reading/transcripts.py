"""Call transcripts: WebVTT, SRT, and lines of "Speaker: text". A row is one speaker's turn."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from aspectly.errors import InputError
from aspectly.reading.files import read_lines
from aspectly.reading.table import Table

SPEAKER = "speaker"
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
_NAME = r"(?P<name>[\w+](?:[^\s:!?\[\]*]| (?![\[(]?\d\d?:\d\d)){0,50}?)"
_LABEL = re.compile(
    rf"\s*(?:[\[(]?(?P<before>{_TIME})[\])]?[\s-]*)?(?:>>|-)? *[\[*]*{_NAME}[\]*]*"
    rf"(?:\s*[\[(](?P<after>{_TIME})[\])])?:\**(?:\s+|$|(?=[A-Z]))"
)
# Teams, Zoom and Otter put the name and the time on a line of their own.
_HEADING = re.compile(
    rf"(?P<before>)(?:\[(?=.*\])|(?=.*(?:  |\t))){_NAME}\]?\s+(?P<after>{_TIME})$"
)
# Reviews have labels too.
_NOT_A_SPEAKER = re.compile(
    r"pros?|cons?|review\b.*|rating|title|update|edit|note|summary|comment|(?:dis)?likes?|[\d.]+",
    re.IGNORECASE,
)
_SHORT_TIME = re.compile(r"\b(\d\d?):(\d\d?):(\d\d?)\.(\d{1,3})\b")
_NEARLY_ALL = 0.8
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^>]+)>")
_CUE_TAG = re.compile(r"</?(?:[a-z]+(?:[. ][^<>]{0,80})?|[\d:.]+)>")
_SAMPLE_LINES = 200


class _Cue(NamedTuple):
    speaker: str | None
    start: str
    end: str
    text: str


def _labelled(line: str, start: str = "", end: str = "") -> _Cue:
    label = _HEADING.match(line) or _LABEL.match(line)
    if not label or _NOT_A_SPEAKER.fullmatch(label["name"]):
        return _Cue(None, start, end, line.strip())
    start = start or label["before"] or label["after"] or ""
    return _Cue(label["name"], start, end, line[label.end() :].strip())


def _speakers(cues: Iterable[_Cue]) -> set[str]:
    """The labels that name people. "Look at this: it broke" has a label only by its shape."""
    uses = Counter(cue.speaker for cue in cues)
    is_all_labelled = uses[None] <= (1 - _NEARLY_ALL) * uses.total()
    return {
        name
        for name, count in uses.items()
        if name
        if count > 1
        or (is_all_labelled and " " not in name)
        or not any(word[0].islower() for word in name.split())
    }


def _turns(cues: Iterable[_Cue]) -> Iterator[list[str]]:
    speaker = ""

    def speaking(cue: _Cue) -> str:
        nonlocal speaker
        speaker = cue.speaker or speaker
        return speaker

    for name, run in groupby(cues, speaking):
        for turn in [list(run)] if name else _sentences(run):
            if text := " ".join(cue.text for cue in turn if cue.text):
                yield [name, turn[0].start, turn[-1].end, text]


def _sentences(cues: Iterable[_Cue]) -> Iterator[list[_Cue]]:
    """With no speaker to go by, a turn ends where a cue ends a sentence."""
    turn: list[_Cue] = []
    for cue in cues:
        turn.append(cue)
        if cue.text.endswith((".", "!", "?")):
            yield turn
            turn = []
    if turn:
        yield turn


def _table(path: Path, lines: Callable[[], Iterator[_Cue]]) -> Table:
    """`lines` have a speaker only where markup gives one. Labels in their text are read here."""
    names = _speakers(_labelled(line.text) for line in lines())

    def cue(line: _Cue) -> _Cue:
        labelled = _labelled(line.text, line.start, line.end)
        return labelled if not line.speaker and labelled.speaker in names else line

    columns = [SPEAKER, "start", "end", "text"]
    return Table(path, columns, lambda: _turns(map(cue, lines())), is_transcript=True)


def _with_whole_times(line: str) -> str:
    """Teams writes 0:0:3.12 for 00:00:03.012."""
    if "-->" not in line:
        return line
    return _SHORT_TIME.sub(lambda x: "{:0>2}:{:0>2}:{:0>2}.{:0>3}".format(*x.groups()), line)


def open_captions(path: Path, encoding: str, kind: str) -> Table:
    """A file of cues. `kind` is vtt or srt."""
    from webvtt import WebVTT, errors

    try:
        captions = WebVTT.from_buffer(map(_with_whole_times, read_lines(path, encoding)), kind)
    except (errors.MalformedFileError, errors.MalformedCaptionError) as error:
        raise InputError(f"{path} is not a valid .{kind} file: {error}.") from error
    for skipped in captions.parse_issues:
        # A cue with no words is no loss.
        if any(map(str.isalpha, "".join(skipped.lines))):
            raise InputError(f"{path} is not a valid .{kind} file: {skipped}.")

    def lines() -> Iterator[_Cue]:
        for caption in captions.captions:
            before, *voiced = _VOICE.split("\n".join(caption.lines))
            for name, words in [(None, before), *zip(voiced[::2], voiced[1::2], strict=True)]:
                for line in html.unescape(_CUE_TAG.sub("", words)).splitlines():
                    if line.strip():
                        speaker = name and html.unescape(name).strip()
                        yield _Cue(speaker, caption.start, caption.end, line.strip())

    return _table(path, lines)


def _dialogue_lines(path: Path, encoding: str) -> Iterator[_Cue]:
    return (_Cue(None, "", "", line.strip()) for line in read_lines(path, encoding) if line.strip())


def is_dialogue(path: Path, encoding: str) -> bool:
    """Whether a few speakers take turns, and not many reviews happen to start with a label."""
    cues = [_labelled(line.text) for line in islice(_dialogue_lines(path, encoding), _SAMPLE_LINES)]
    names = _speakers(cues)
    spoken = sum(cue.speaker in names for cue in cues)
    takes_turns = spoken > len(names) or spoken == len(cues) <= 3
    return len(names) > 1 and takes_turns and 3 * spoken >= len(cues)


def open_dialogue(path: Path, encoding: str) -> Table:
    """Lines of "Speaker: text". A line without a label goes on with the turn before it."""
    return _table(path, lambda: _dialogue_lines(path, encoding))
