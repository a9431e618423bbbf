"""The sentences that train the shipped `joint` model."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.opinion import Offsets
from aspectly.training.cutting import cut_into_sentences
from recipe import strength
from recipe.splits import (
    ALPHANUMERIC,
    SEMEVAL_TRAIN,
    fingerprint,
    held_out,
    is_own_dev,
    read_all,
    written,
)


def _with_triplets(mentions: Example, triplets: Example) -> Example:
    """One example from SemEval's and ASTE's labels of the same sentence."""
    source, target = (
        [match.start() for match in ALPHANUMERIC.finditer(example.text)]
        for example in (triplets, mentions)
    )

    def move(span: Offsets) -> Offsets:
        first = min(bisect_left(source, span[0]), len(target) - 1)
        return target[first], target[bisect_left(source, span[1]) - 1] + 1

    judged = triplets.edited(mentions.text, move).labels
    aspects = {label.aspect for label in judged}
    unjudged = tuple(label for label in mentions.labels if label.aspect not in aspects)
    return replace(
        mentions, labels=judged + unjudged, coverage=mentions.coverage | triplets.coverage
    )


def _semeval_and_aste(data: Path, semeval: Path) -> Iterator[Example]:
    def by_sentence(pattern: str) -> dict[str, Example]:
        return {fingerprint(example.text): example for example in read_all(data.glob(pattern))}

    aste_2014, later = by_sentence("aste-v2/14*/train*"), by_sentence("aste-v2/1[56]res/train*")
    for example in read_all(semeval / name for name in SEMEVAL_TRAIN.values()):
        key = fingerprint(example.text)
        later.pop(key, None)
        if key in aste_2014:
            yield replace(_with_triplets(example, aste_2014.pop(key)), weight=1.5)
        elif not is_own_dev(example):
            yield example
    yield from _weighted(aste_2014.values(), 1.5)
    yield from later.values()


def _weighted(examples: Iterable[Example], weight: float) -> Iterator[Example]:
    return (replace(example, weight=weight) for example in examples)


def sources(data: Path, semeval: Path) -> dict[str, Iterable[Example]]:
    """Each source's texts, weighted so that the large sets do not drown the small ones."""
    other_products = [data / f"dmaste/{name}/train.txt" for name in ("beauty", "fashion", "home")]
    return {
        "SemEval-2014 and ASTE-V2": _semeval_and_aste(data, semeval),
        "DMASTE electronics": read_examples(data / "dmaste/electronics/train.txt"),
        "DMASTE, other": _weighted(read_all(other_products), 0.6),
        "MAMS": _weighted(read_examples(data / "mams/ATSA/train.xml"), 0.3),
        "Written": _weighted((example for example in written() if not is_own_dev(example)), 0.8),
        "SST-5": _weighted(strength.sst5(data), 0.04),
        "Stars": _weighted(strength.stars(data), 0.2),
        "Hu and Liu": _weighted(strength.hu_liu(data), 0.3),
    }


def training_pool(data: Path, semeval: Path) -> dict[str, list[Example]]:
    """Each source's sentences, less all that are held out."""
    barred = held_out(data, semeval)
    return {
        name: [
            sentence
            for example in examples
            if fingerprint(example.text) not in barred
            and all(label.aligned for label in example.labels)
            for sentence in cut_into_sentences(example)
            if fingerprint(sentence.text) not in barred and (sentence.labels or sentence.coverage)
        ]
        for name, examples in sources(data, semeval).items()
    }
