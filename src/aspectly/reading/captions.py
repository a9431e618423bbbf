"""WebVTT and SRT files."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from aspectly.disk.files import read_lines
from aspectly.errors import InputError
from aspectly.reading.table import Table
from aspectly.reading.transcripts import Cue, speakers, split_label, table_of_turns

_SHORT_TIME = re.compile(r"\b(\d\d?):(\d\d?):(\d\d?)\.(\d{1,3})\b")
_VOICE = re.compile(r"<v(?:\.[^\s>]+)?(?:\s([^>]*))?>|</v>")
_CUE_TAG = re.compile(r"</?(?:[a-z]+(?:[. ][^<>]{0,80})?|[\d:.]+)>|\{\\an\d\}")
_NEW_SPEAKER = re.compile(r"(?:>>|-) ?(?=\D)")
_BRACKETED = re.compile(r"^(\[[^\[\]]{1,80}\])(?= \S)")
_MOST = 0.6
# The lines of one cue.
Caption = list[Cue]


def _with_whole_times(line: str) -> str:
    """Teams writes 0:0:3.12 for 00:00:03.012."""
    if "-->" not in line:
        return line
    return _SHORT_TIME.sub(lambda x: "{:0>2}:{:0>2}:{:0>2}.{:0>3}".format(*x.groups()), line)


def _lines(payload: str, start: str, end: str) -> Iterator[Cue]:
    """A cue's lines, with the speakers that its markup gives. Outside a voice, that is unknown."""
    before, *voiced = _VOICE.split(payload)
    parts = [(None, before), *zip((x or "" for x in voiced[::2]), voiced[1::2], strict=True)]
    for name, words in parts:
        for line in html.unescape(_CUE_TAG.sub("", words)).splitlines():
            if line.strip():
                yield Cue(name and html.unescape(name).strip(), start, end, line.strip())


def _parse(path: Path, encoding: str, kind: str) -> list[Caption]:
    from webvtt import WebVTT, errors

    try:
        parsed = WebVTT.from_buffer(map(_with_whole_times, read_lines(path, encoding)), kind)
    except (errors.MalformedFileError, errors.MalformedCaptionError) as error:
        raise InputError(f"{path} is not a valid .{kind} file: {error}.") from error
    for skipped in parsed.parse_issues:
        # A cue with no words is no loss.
        if any(map(str.isalpha, "".join(skipped.lines))):
            raise InputError(f"{path} is not a valid .{kind} file: {skipped}.")
    captions = (list(_lines("\n".join(x.lines), x.start, x.end)) for x in parsed.captions)
    return list(filter(None, captions))


def _repeated_words(before: Caption, caption: Caption) -> int:
    """How many of a cue's first words are the last lines of the cue before it."""
    words = [(line.speaker, word) for line in caption for word in line.text.split()]
    for first in range(len(before)):
        shown = [(line.speaker, word) for line in before[first:] for word in line.text.split()]
        if words[: len(shown)] == shown:
            return len(shown)
    return 0


def _without_first_words(caption: Caption, count: int) -> Iterator[Cue]:
    for line in caption:
        if rest := line.text.split(maxsplit=max(count, 0))[max(count, 0) :]:
            yield line._replace(text=rest[0])
        count -= len(line.text.split())


def _unrolled(captions: list[Caption]) -> list[Caption]:
    """Rolling captions show each line again above the next. Elsewhere a repeat was said twice."""
    repeats = [0, *(_repeated_words(*pair) for pair in pairwise(captions))]
    new = [list(_without_first_words(*one)) for one in zip(captions, repeats, strict=False)]
    grows = any(count and lines for count, lines in zip(repeats, new, strict=False))
    is_rolling = grows and 2 * sum(map(bool, repeats)) >= len(captions) - 1
    return list(filter(None, new)) if is_rolling else captions


def _with_colons(captions: list[Caption]) -> list[Caption]:
    """Brackets that start most cues hold speakers. Otherwise they hold sounds, as [Music] does."""
    if sum(bool(_BRACKETED.match(first.text)) for first, *_ in captions) < _MOST * len(captions):
        return captions
    return [[x._replace(text=_BRACKETED.sub(r"\1:", x.text)) for x in one] for one in captions]


def _with_labels(captions: Sequence[Caption]) -> list[Caption]:
    """Read the labels in the text of lines that have no voice."""
    labels = Counter(split_label(caption[0]).speaker for caption in captions)
    later = Counter(split_label(line).speaker for _, *rest in captions for line in rest)
    del later[None]
    names = speakers(labels + later)

    def labelled(line: Cue) -> Cue:
        split = split_label(line)
        return split if not line.speaker and split.speaker in names else line

    return [list(map(labelled, caption)) for caption in captions]


def _attributed(captions: Sequence[Caption]) -> Iterator[Cue]:
    """Where each cue has a label, one without is someone unknown. Elsewhere a turn goes on."""
    firsts = [caption[0].speaker for caption in captions]
    labels_again = any(one and one == other for one, other in pairwise(firsts))
    labels_each = labels_again or sum(map(bool, firsts)) >= _MOST * len(firsts)
    previous = ""
    for caption in captions:
        for at, line in enumerate(caption):
            goes_on = not previous.endswith((".", "!", "?")) and line.text[:1].islower()
            is_new = (labels_each and at == 0 and not goes_on) or _NEW_SPEAKER.match(line.text)
            yield line._replace(speaker="") if line.speaker is None and is_new else line
            previous = line.text


def open_captions(path: Path, encoding: str, kind: str) -> Table:
    """Open a file of cues as a table of turns.

    Args:
        path: The file.
        encoding: Its encoding.
        kind: "vtt" or "srt".

    Raises:
        InputError: A cue that has words cannot be read.
    """
    captions = _with_labels(_with_colons(_unrolled(_parse(path, encoding, kind))))
    return table_of_turns(path, lambda: _attributed(captions))
