"""The labelled passages that train the teachers of the shipped `joint` model."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, filterfalse
from pathlib import Path

from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.opinion import Offsets
from aspectly.text.sentences import PASSAGE_CHARACTERS
from aspectly.training.cutting import cut_into_passages
from recipe import strength
from recipe.labelled import labelled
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
    yield from weighted(aste_2014.values(), 1.5)
    yield from later.values()


def weighted(examples: Iterable[Example], weight: float) -> Iterator[Example]:
    """The examples, shown `weight` times as often."""
    return (replace(example, weight=weight * example.weight) for example in examples)


def public_sources(data: Path, semeval: Path) -> Sources:
    """The sets that the published benchmarks come from, and model labels in their styles."""
    other_products = [data / f"dmaste/{name}/train.txt" for name in ("beauty", "fashion", "home")]
    sources: Sources = {
        "SemEval-2014 and ASTE-V2": _semeval_and_aste(data, semeval),
        "DMASTE electronics": read_examples(data / "dmaste/electronics/train.txt"),
        "DMASTE, other": weighted(read_all(other_products), 0.7),
        "MAMS": weighted(read_examples(data / "mams/ATSA/train.xml"), 0.2),
        "SST-5": weighted(strength.sst5(data), 0.02),
        "Stars": weighted(strength.stars(data), 0.1),
        "Hu and Liu": weighted(strength.hu_liu(data), 0.2),
    }
    for domain in ("laptops-a", "laptops-b", "restaurants", "goods"):
        sources[domain] = weighted(filterfalse(is_own_dev, labelled(data, domain)), 0.7)
    return sources


def opinion_sources(data: Path, semeval: Path) -> Sources:
    """Every source that labels only opinions, weighted so that the large do not drown the small."""
    sources = public_sources(data, semeval)
    sources["Written"] = weighted(filterfalse(is_own_dev, written()), 0.8)
    for domain in ("airlines", "hotels"):
        sources[domain] = filterfalse(is_own_dev, labelled(data, domain))
    return sources


def written_sentences() -> Iterable[Example]:
    """Written sentences with labelled opinions. The written passages call events opinions too."""
    return filterfalse(is_own_dev, written("apps-media-cars", "services", "surveys", "travel"))


def _allowed(example: Example, barred: set[str], characters: int) -> Iterator[Example]:
    """Its passages. One that holds a barred sentence gives only its other sentences."""
    for passage in cut_into_passages(example, characters):
        sentences = list(cut_into_passages(passage, 0))
        is_clean = all(fingerprint(one.text) not in barred for one in sentences)
        kept = [passage] if is_clean else sentences
        yield from (one for one in kept if fingerprint(one.text) not in barred)


class Pool:
    """Cuts sources into passages, less all that are held out."""

    def __init__(self, data: Path, semeval: Path) -> None:
        self._barred = held_out(data, semeval)

    def allows(self, example: Example) -> bool:
        """Whether its text is not held out."""
        return fingerprint(example.text) not in self._barred

    def passages(
        self, examples: Iterable[Example], characters: int = PASSAGE_CHARACTERS
    ) -> list[Example]:
        """Of one source."""
        return [
            passage
            for example in examples
            if self.allows(example) and all(label.aligned for label in example.labels)
            for passage in _allowed(example, self._barred, characters)
            if passage.labels or passage.coverage or passage.statements is not None
        ]

    def of(self, sources: Sources) -> list[Example]:
        """Of all the sources."""
        return self.passages(chain.from_iterable(sources.values()))
