"""The reviews that a report carries: all of them, or a random sample that fits its size."""

import heapq
import json
import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from aspectly.insights.verdicts import NO_GROUP, usual_expression
from aspectly.review import Finding, Review

# Before compression. It keeps the file under 15 MB, and opens in a moment.
BUDGET = 22_000_000
_RESERVE = 2_000_000
_LONGEST_RESERVED = 1500
_HEADLINE_LENGTHS = range(30, 170)
CHECKED_OPINIONS = 50
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class _Entry(NamedTuple):
    luck: float
    row: int
    opinions: int
    packed: bytes


def _sentence_start(text: str, finding: Finding) -> int:
    end = max(finding.aspect_end or 0, finding.expression_end or 0)
    return max(0, text.find(finding.sentence, max(0, end - len(finding.sentence))))


class Quotes:
    """Gathers quotes from a stream, in bounded memory."""

    def __init__(self, by: Sequence[str]) -> None:
        self._by, self._random = by, random.Random(0)
        self._sample: list[_Entry] = []
        self._size, self._cut_off = 0, -1.0
        # So that a rare topic or a small group has a quote, even if the sample misses it.
        self._reserved: dict[int, _Entry] = {}
        self._cells: set[tuple[object, ...]] = set()
        self._reserved_size = 0
        self.headlines: dict[tuple[str, bool], tuple[float, str]] = {}

    @property
    def is_sampled(self) -> bool:
        """Whether any review was left out."""
        return self._cut_off >= 0

    def _packed(
        self,
        review: Review,
        topics: Sequence[str],
        terms: Sequence[str],
        verdicts: Mapping[str, int],
    ) -> bytes:
        """The order of these lists is the one that `quotes.js` unpacks."""
        fields, opinions = [one.name for one in review.texts], []
        for one, topic, term in zip(review.findings, topics, terms, strict=True):
            start = _sentence_start(review.text_of(one), one)
            opinions.append(
                (
                    *(topic, verdicts[topic], one.strength, round(one.confidence, 2)),
                    *(term, usual_expression(one.expression or ""), fields.index(one.field)),
                    *(start, start + len(one.sentence), one.aspect_start, one.aspect_end),
                    *(one.expression_start, one.expression_end),
                )
            )
        groups = [review.groups.get(name) or NO_GROUP for name in self._by]
        about = (review.row, review.id, review.rating, review.date and str(review.date), groups)
        return _encode((*about, [one.text for one in review.texts], opinions)).encode()

    def _note_headlines(self, review: Review, topics: Sequence[str]) -> None:
        said = Counter(one.sentence for one in review.findings)
        for one, topic in zip(review.findings, topics, strict=True):
            if one.strength and len(one.sentence) in _HEADLINE_LENGTHS:
                # A sentence that says one thing, and names it, reads best out of context.
                alone = said[one.sentence] == 1
                merit = one.confidence + alone + bool(one.term) / 2 + 3 * bool(one.expression)
                side = topic, one.strength > 0
                if merit > self.headlines.get(side, (0, ""))[0]:
                    self.headlines[side] = merit, one.sentence

    def add(
        self,
        review: Review,
        topics: Sequence[str],
        terms: Sequence[str],
        verdicts: Mapping[str, int],
    ) -> None:
        """Consider a review, given each finding's topic and usual term."""
        self._note_headlines(review, topics)
        luck, cells = self._random.random(), set[tuple[object, ...]]()
        is_short = sum(len(one.text) for one in review.texts) <= _LONGEST_RESERVED
        if is_short and self._reserved_size < _RESERVE:
            cells = {(*one, *review.groups.values()) for one in verdicts.items()} - self._cells
        if luck <= self._cut_off and not cells:
            return
        entry = _Entry(luck, review.row, len(topics), self._packed(review, topics, terms, verdicts))
        if cells:
            self._cells |= cells
            self._reserved[review.row] = entry
            self._reserved_size += len(entry.packed)
        if luck > self._cut_off:
            heapq.heappush(self._sample, entry)
            self._size += len(entry.packed)
            while self._size > BUDGET:
                dropped = heapq.heappop(self._sample)
                self._size, self._cut_off = self._size - len(dropped.packed), dropped.luck

    def as_json(self) -> bytes:
        """The reviews, and a random draw of opinions to check, as [row, position]."""
        sample = sorted(self._sample, key=lambda entry: entry.row)
        ends = [0, *accumulate(entry.opinions for entry in sample)]
        drawn = random.Random(0).sample(range(ends[-1]), min(CHECKED_OPINIONS, ends[-1]))
        places = ((bisect_right(ends, number) - 1, number) for number in drawn)
        check = _encode([(sample[at].row, number - ends[at]) for at, number in places]).encode()
        entries = self._reserved | {entry.row: entry for entry in sample}
        reviews = b",".join(entries[row].packed for row in sorted(entries))
        return b'{"check":%b,"reviews":[%b]}' % (check, reviews)
