"""Run many texts' windows in batches of one length, which need no padding and no mask."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

from aspectly.models.windows import Window
from aspectly.opinion import Opinion
from aspectly.parallel import map_groups

# Enough for each length to come up several times.
_WINDOWS_AT_ONCE = 400


class WindowModel(Protocol):
    """What finds the opinions of windows. See `JointModel`."""

    batch_tokens: int

    def windows(self, text: str) -> list[Window]:
        """The pieces of a text."""

    def extract(self, windows: Sequence[Window], column_polarity: int) -> list[list[Opinion]]:
        """The opinions of each of some windows of one length."""


class _Batch(NamedTuple):
    model: WindowModel
    windows: list[Window]
    results: list[list[Opinion]]  # to be filled


# For each text, the opinions of each of its windows; and the batches that will find them.
_Chunk = tuple[list[list[list[Opinion]]], list[_Batch]]


def chunks(texts: Iterable[tuple[WindowModel, str]]) -> Iterator[_Chunk]:
    """Cut a few hundred windows at a time, and sort them into batches."""
    remaining = iter(texts)
    while True:
        results: list[list[list[Opinion]]] = []
        batches, count = [], 0
        open_batches: dict[tuple[WindowModel, int], _Batch] = {}
        for model, text in remaining:
            windows = model.windows(text)
            results.append([[] for _ in windows])
            for window, result in zip(windows, results[-1], strict=True):
                length = len(window.ids)
                batch = open_batches.get((model, length))
                if not batch or (len(batch.windows) + 1) * length > model.batch_tokens:
                    batches.append(batch := _Batch(model, [], []))
                    open_batches[model, length] = batch
                batch.windows.append(window)
                batch.results.append(result)
            if (count := count + (len(windows) or 1)) >= _WINDOWS_AT_ONCE:
                break
        if not results:
            return
        yield results, batches


def extract_each(
    texts: Iterable[tuple[WindowModel, str]], column_polarity: int, threads: int
) -> Iterator[list[Opinion]]:
    """The opinions that each model finds in its text, lazily and in order."""

    def run(batch: _Batch) -> None:
        found = batch.model.extract(batch.windows, column_polarity)
        for result, opinions in zip(batch.results, found, strict=True):
            result += opinions

    waiting: deque[list[list[list[Opinion]]]] = deque()

    def groups() -> Iterator[list[_Batch]]:
        for results, batches in chunks(texts):
            waiting.append(results)
            yield batches

    for _ in map_groups(run, groups(), threads):
        yield from (list(chain.from_iterable(own)) for own in waiting.popleft())
