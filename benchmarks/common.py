"""Texts, vectors and clocks that the benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from aspectly.evaluation.scores import Matches
from aspectly.text.markup import mask_markup
from aspectly.text.sentences import split_sentences


def sentences(texts: Iterable[str]) -> Iterator[str]:
    """Each sentence of each text."""
    for masked in map(mask_markup, texts):
        yield from (masked[start:end] for start, end in split_sentences(masked))


def sentence_vectors(encoder: str, texts: list[str]) -> NDArray[np.float32]:
    """Unit vectors from a Sentence Transformers model."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(encoder, device="cpu")
    return np.asarray(model.encode(texts, batch_size=256, normalize_embeddings=True))


def seconds_for(
    work: Callable[[], object], clock: Callable[[], float] = time.perf_counter
) -> float:
    """The time that a call takes, by default on the wall."""
    start = clock()
    work()
    return clock() - start


def command_seconds(*words: object, env: Mapping[str, str] | None = None) -> float:
    """The time that an `aspectly` command takes, from a cold start."""
    command = [sys.executable, "-m", "aspectly", *map(str, words)]
    return seconds_for(lambda: subprocess.run(command, check=True, capture_output=True, env=env))


def precision_recall_f1(matches: Matches) -> str:
    """The three, in one cell."""
    return "{precision:.1f} / {recall:.1f} / {f1:.1f}".format_map(matches.to_dict())
