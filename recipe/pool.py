"""The labelled passages that train the teachers of the shipped `joint` model."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.opinion import Offsets
from aspectly.text.sentences import PASSAGE_CHARACTERS
from aspectly.training.cutting import cut_into_passages
from recipe import strength
from recipe.labelled import DOMAINS, labelled
from recipe.splits import (
    ALPHANUMERIC,
    SEMEVAL_TRAIN,
    fingerprint,
    held_out,
    is_own_dev,
    read_all,
    written,
)

Sources = dict[str, Iterable[Example]]
_WRITTEN_SENTENCES = ("apps-media-cars", "services", "surveys", "travel")
# The first stage has learnt these well, so the second shows them less.
_SECOND_WEIGHTS = {"DMASTE electronics": 0.8, "DMASTE, other": 0.45, "MAMS": 0.5, "Written": 0.8}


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
    return (replace(example, weight=weight * example.weight) for example in examples)


def first_sources(data: Path, semeval: Path) -> Sources:
    """Each source's texts, weighted so that the large sets do not drown the small ones."""
    other_products = [data / f"dmaste/{name}/train.txt" for name in ("beauty", "fashion", "home")]
    return {
        "SemEval-2014 and ASTE-V2": _semeval_and_aste(data, semeval),
        "DMASTE electronics": read_examples(data / "dmaste/electronics/train.txt"),
        "DMASTE, other": _weighted(read_all(other_products), 0.6),
        "MAMS": _weighted(read_examples(data / "mams/ATSA/train.xml"), 0.3),
        "Written": _weighted(filterfalse(is_own_dev, written(*_WRITTEN_SENTENCES)), 0.8),
        "SST-5": _weighted(strength.sst5(data), 0.04),
        "Stars": _weighted(strength.stars(data), 0.2),
        "Hu and Liu": _weighted(strength.hu_liu(data), 0.3),
    }


def second_sources(data: Path, semeval: Path) -> Sources:
    """The first stage's sources, with the model-labelled reviews and the written passages."""
    sources: Sources = {
        name: _weighted(examples, _SECOND_WEIGHTS.get(name, 1))
        for name, examples in first_sources(data, semeval).items()
    }
    sources["Written passages"] = _weighted(filterfalse(is_own_dev, written("passages")), 1.5)
    for domain in DOMAINS:
        weight = 0.8 if domain.startswith("laptops") else 1.2
        sources[domain] = _weighted(filterfalse(is_own_dev, labelled(data, domain)), weight)
    return sources


def _allowed(example: Example, barred: set[str], characters: int) -> Iterator[Example]:
    """Its passages. One that holds a barred sentence gives only its other sentences."""
    for passage in cut_into_passages(example, characters):
        sentences = list(cut_into_passages(passage, 0))
        is_clean = all(fingerprint(one.text) not in barred for one in sentences)
        kept = [passage] if is_clean else sentences
        yield from (one for one in kept if fingerprint(one.text) not in barred)


def training_pool(
    sources: Sources, data: Path, semeval: Path, characters: int = PASSAGE_CHARACTERS
) -> dict[str, list[Example]]:
    """Each source's passages, less all that are held out."""
    barred = held_out(data, semeval)
    return {
        name: [
            passage
            for example in examples
            if fingerprint(example.text) not in barred
            and all(label.aligned for label in example.labels)
            for passage in _allowed(example, barred, characters)
            if passage.labels or passage.coverage
        ]
        for name, examples in sources.items()
    }
