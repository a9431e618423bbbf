"""The sentences that train the shipped `joint` model, and those held out of it."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from zlib import crc32

from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.opinion import Offsets
from aspectly.text.sentences import split_sentences
from aspectly.training.cutting import cut_into_sentences
from recipe import strength

WRITTEN = Path(__file__).parent / "written"
SEMEVAL_TRAIN = {"rest": "rest/Restaurants_Train_v2.xml", "laptop": "laptop/Laptop_Train_v2.xml"}
_ALPHANUMERIC = re.compile(r"[A-Za-z0-9]")
# One sentence in this many is kept for choosing settings, in sets that have no dev split.
_DEV_EVERY = 12


def fingerprint(text: str) -> str:
    """What two copies of a sentence share, however they were tokenised."""
    return "".join(_ALPHANUMERIC.findall(text)).lower()


def is_own_dev(example: Example) -> bool:
    """Whether a text of SemEval's training files, or a written one, is held out."""
    return crc32(fingerprint(example.text).encode()) % _DEV_EVERY == 0


def written() -> list[Example]:
    """The model-written, model-labelled examples."""
    return _read(WRITTEN.glob("*.jsonl"))


def _read(paths: Iterable[Path]) -> list[Example]:
    return [example for path in sorted(paths) for example in read_examples(path)]


def _texts(path: Path) -> list[str]:
    if path.suffix == ".xml":
        return [node.text or "" for node in ElementTree.parse(path).iter("text")]
    content = path.read_text("utf-8")
    if path.suffix == ".json":
        items = json.loads(content)
        if isinstance(items, dict):
            return [item["sentence"] for item in items.values()]
        return [item["text"] for item in items]
    lines = (re.sub(r"^__label__\d\t", "", line) for line in content.splitlines())
    return [re.split(r"####|\t", line)[0] for line in lines]


def held_out(data: Path, semeval: Path) -> set[str]:
    """Fingerprints of every test sentence of every set, and of the dev sentences in use."""
    tests = [path for root in (data, semeval) for path in root.rglob("*[Tt]est*") if path.is_file()]
    devs = [*data.glob("aste-v2/14*/dev*"), *data.glob("dmaste/*/dev*"), data / "mams/ATSA/val.xml"]
    texts = [text for path in tests + devs for text in _texts(path)]
    sentences = (text[start:end] for text in texts for start, end in split_sentences(text))
    return {*map(fingerprint, texts), *map(fingerprint, sentences)}


def _with_triplets(mentions: Example, triplets: Example) -> Example:
    """One example from SemEval's and ASTE's labels of the same sentence."""
    source, target = (
        [match.start() for match in _ALPHANUMERIC.finditer(example.text)]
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
        return {fingerprint(example.text): example for example in _read(data.glob(pattern))}

    aste_2014, later = by_sentence("aste-v2/14*/train*"), by_sentence("aste-v2/1[56]res/train*")
    for example in _read(semeval / name for name in SEMEVAL_TRAIN.values()):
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
        "DMASTE, other": _weighted(_read(other_products), 0.6),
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
