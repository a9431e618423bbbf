"""Opinion words and their valence, from -1 to 1."""

import re
from collections import defaultdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from aspectly.disk.files import choose_encoding, read_lines
from aspectly.errors import InputError
from aspectly.rules.words import Word

Lexicon = dict[str, float]
# From here up a word is strong by itself: "excellent", "awful".
STRONG = 0.9
# Below this, the two packages list mostly words that describe rather than judge ("new", "other").
_FAINTEST = 0.21
_VADER_SCALE = 4
_ENTRY = re.compile(r"(\S+?)[\s,;]+([-+]?\d+(?:\.\d+)?)")
_WORD_LISTS = {"positive-words.txt": 0.5, "negative-words.txt": -0.5}


def _package_file(package: str, name: str) -> Path:
    # Read as data: importing TextBlob would load all of NLTK.
    return Path(str(distribution(package).locate_file(name)))


@cache
def default_lexicon() -> Lexicon:
    """TextBlob's adjectives, which were scored on reviews, over VADER's wider list."""
    lines = read_lines(_package_file("vaderSentiment", "vaderSentiment/vader_lexicon.txt"))
    fields = (line.split("\t") for line in lines)
    lexicon = {word: float(score) / _VADER_SCALE for word, score, *_ in fields if word.isalpha()}
    senses: defaultdict[str, list[float]] = defaultdict(list)
    tree = ElementTree.parse(_package_file("textblob", "textblob/en/en-sentiment.xml"))
    for entry in tree.iter("word"):
        senses[entry.attrib["form"].lower()].append(float(entry.attrib["polarity"]))
    for word, scores in senses.items():
        if abs(score := fmean(scores)) >= _FAINTEST and score * lexicon.get(word, 0) >= 0:
            lexicon[word] = score
    return {word: score for word, score in lexicon.items() if abs(score) >= _FAINTEST}


def _entries(path: Path) -> list[tuple[int, str]]:
    read = read_lines(path, choose_encoding(path))
    lines = enumerate((line.strip().lower() for line in read), start=1)
    return [(number, line) for number, line in lines if line and not line.startswith((";", "#"))]


def read_lexicon(path: Path) -> Lexicon:
    """A file of `word strength` lines, or a folder laid out as Hu and Liu's lexicon is."""
    if path.name in _WORD_LISTS:
        raise InputError(f"Give the folder that holds {' and '.join(_WORD_LISTS)}: {path.parent}")
    if path.is_dir():
        lexicon = {
            word: valence
            for name, valence in _WORD_LISTS.items()
            for _, word in _entries(path / name)
        }
    else:
        lexicon = {}
        for position, (number, line) in enumerate(_entries(path)):
            entry = _ENTRY.fullmatch(line)
            if entry and abs(float(entry[2])) <= 2:
                lexicon[entry[1]] = float(entry[2]) / 2
            elif position or re.search(r"\d", line):  # the first line may be a header
                raise InputError(
                    f"{path}, line {number}: expected one word and a strength from -2 to 2, "
                    f"such as 'flimsy,-1', not {line[:60]!r}."
                )
    if not lexicon:
        raise InputError(f"The lexicon {path} has no words.")
    return lexicon


def valence(word: Word, lexicon: Lexicon) -> float:
    """The word's valence, or its lemma's. 0 if the lexicon has neither."""
    if word.tag in ("IN", "DT", "UH"):  # "like a", "no": no judgement
        return 0.0
    if (own := lexicon.get(word.lower)) is not None:
        return own
    if word.tag == "RB" and word.lower.endswith("ly"):
        return lexicon.get(word.lower[:-2], 0.0)
    return lexicon.get(word.lemma, 0.0)
