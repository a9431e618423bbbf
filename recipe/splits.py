"""What is kept out of training: every test sentence, and the dev splits."""

import argparse
import json
import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from zlib import crc32

from aspectly.disk.files import opened
from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.text.sentences import split_sentences
from recipe.common import arguments

_HERE = Path(__file__).parent
SEMEVAL_TRAIN = {"rest": "rest/Restaurants_Train_v2.xml", "laptop": "laptop/Laptop_Train_v2.xml"}
ALPHANUMERIC = re.compile(r"[A-Za-z0-9]")
# One sentence in this many is kept for choosing settings, in sets that have no dev split.
_DEV_EVERY = 12


def training_arguments(description: str | None, model: bool = False) -> argparse.ArgumentParser:
    """A parser that takes the two data folders, where to write and, if wanted, a first model."""
    parser = arguments(description, semeval=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    if model:
        parser.add_argument("--model", type=Path, required=True, help="the `joint` to start from")
    return parser


def fingerprint(text: str) -> str:
    """What two copies of a sentence share, however they were tokenised."""
    return "".join(ALPHANUMERIC.findall(text)).lower()


def is_own_dev(example: Example) -> bool:
    """Whether a text of SemEval's training files, or a written one, is held out."""
    return crc32(fingerprint(example.text).encode()) % _DEV_EVERY == 0


def written(*names: str) -> list[Example]:
    """The model-written, model-labelled examples: these files, or else all."""
    return read_all(path for name in names or "*" for path in _HERE.glob(f"written/{name}.jsonl"))


def written_asked() -> list[Example]:
    """The model-written, model-labelled examples of aspects that are asked about by name."""
    return read_all(_HERE.glob("asked/*.jsonl"))


def read_all(paths: Iterable[Path]) -> list[Example]:
    """The examples of several files."""
    return [example for path in sorted(paths) for example in read_examples(path)]


def _texts(path: Path) -> list[str]:
    if path.suffix == ".xml":
        return [node.text or "" for node in ElementTree.parse(path).iter("text")]
    with opened(path, "utf-8") as file:
        content = file.read()
    if ".json" in path.suffixes:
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
