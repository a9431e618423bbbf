"""Run many texts' windows in batches of one length, which need no padding and no mask."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

from aspectly.models.windows import Window
from aspectly.opinion import Opinion
from aspectly.parallel import map_each

# A pass costs as much as 25 tokens before it reads any, so each length should come up many times.
# A text counts as a few tokens at least, so that an endless stream of blanks gets its results too.
_TOKENS_AT_ONCE, _LEAST_TOKENS = 40_000, 20


class WindowModel(Protocol):
    """What finds the opinions of windows. See `JointModel`."""

    batch_tokens: int

    def windows(self, text: str) -> list[Window]:
        """The pieces of a text."""

    def extract(self, windows: Sequence[Window], column_polarity: int) -> list[list[Opinion]]:
        """The opinions of each of some windows of one length."""


class Batch(NamedTuple):
    """Windows of one length, each with the list that its opinions are to fill."""

    model: WindowModel
    windows: list[Window]
    results: list[list[Opinion]]


# Some batches, and the texts that are done once those and all before them have run.
_Step = tuple[list[Batch], list[list[list[Opinion]]]]


def steps(texts: Iterable[tuple[WindowModel, str]]) -> Iterator[_Step]:
    """Each batch as soon as it is full, and now and then all that are not."""
    filling: dict[tuple[WindowModel, int], Batch] = {}
    waiting: list[list[list[Opinion]]] = []
    tokens = 0

    def flushed() -> Iterator[_Step]:
        *others, last = [[batch] for batch in filling.values()] or [[]]
        yield from ((batches, []) for batches in others)
        yield last, waiting

    for model, text in texts:
        windows = model.windows(text)
        waiting.append([[] for _ in windows])
        for window, result in zip(windows, waiting[-1], strict=True):
            key = model, len(window.ids)
            batch = filling.setdefault(key, Batch(model, [], []))
            batch.windows.append(window)
            batch.results.append(result)
            if (len(batch.windows) + 1) * len(window.ids) > model.batch_tokens:
                yield [filling.pop(key)], []
        tokens += max(sum(len(window.ids) for window in windows), _LEAST_TOKENS)
        if tokens >= _TOKENS_AT_ONCE:
            yield from flushed()
            filling, waiting, tokens = {}, [], 0
    if waiting:
        yield from flushed()


def _run(step: _Step, column_polarity: int) -> list[list[list[Opinion]]]:
    batches, done = step
    for model, windows, results in batches:
        for result, found in zip(results, model.extract(windows, column_polarity), strict=True):
            result += found
    return done


def extract_each(
    texts: Iterable[tuple[WindowModel, str]], column_polarity: int, threads: int
) -> Iterator[list[Opinion]]:
    """The opinions that each model finds in its text, lazily and in order."""
    for done in map_each(lambda step: _run(step, column_polarity), steps(texts), threads):
        yield from (list(chain.from_iterable(own)) for own in done)
