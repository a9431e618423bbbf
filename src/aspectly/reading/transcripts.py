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
_LABEL = re.compile(
    rf"\s*(?:[\[(]?(?P<before>{_TIME})[\])]?[ -]*)?(?:>>|-)? *[\[*]*"
    rf"(?P<name>[^\W\d][\w.'\u2019-]*,?(?: [\w.'\u2019-]+){{0,3}}(?: \([^\W\d][\w ]{{0,30}}\))?)"
    rf"[\]*]* ?(?:[\[(](?P<after>{_TIME})[\])])?:\**(?:\s+|$)"
)
# Reviews have labels too.
_NOT_A_SPEAKER = re.compile(
    r"pros?|cons?|review.*|rating|title|update|edit|note|summary|comment|likes?|dislikes?|verdict",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^>]+)>")
_CUE_TAG = re.compile(r"</?(?:[a-z]+(?:[. ][^<>]{0,80})?|[\d:.]+)>")
_SAMPLE_LINES = 200


class _Cue(NamedTuple):
    speaker: str | None
    start: str
    end: str
    text: str


def _labelled(line: str, start: str = "", end: str = "") -> _Cue:
    label = _LABEL.match(line)
    if not label or _NOT_A_SPEAKER.fullmatch(label["name"]):
        return _Cue(None, start, end, line.strip())
    start = start or label["before"] or label["after"] or ""
    return _Cue(label["name"], start, end, line[label.end() :].strip())


def _speakers(cues: Iterable[_Cue]) -> set[str]:
    """The labels that name people. "Look at this: it broke" has a label only by its shape."""
    uses = Counter(cue.speaker for cue in cues if cue.speaker)
    return {
        name
        for name, count in uses.items()
        if count > 1 or all(not word[0].islower() for word in name.split())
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


def open_captions(path: Path, encoding: str, kind: str) -> Table:
    """A file of cues. `kind` is vtt or srt."""
    from webvtt import WebVTT, errors

    try:
        captions = WebVTT.from_buffer(read_lines(path, encoding), kind, strict=True)
    except (errors.MalformedFileError, errors.MalformedCaptionError) as error:
        raise InputError(f"{path} is not a valid .{kind} file: {error}.") from error

    def lines() -> Iterator[_Cue]:
        for caption in captions.captions:
            for line in caption.lines:
                before, *voiced = (html.unescape(part) for part in _VOICE.split(line))
                for name, words in [(None, before), *zip(voiced[::2], voiced[1::2], strict=True)]:
                    if (text := _CUE_TAG.sub("", words).strip()) or name:
                        yield _Cue(name and name.strip(), caption.start, caption.end, text)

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
