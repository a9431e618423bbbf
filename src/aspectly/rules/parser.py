"""Parse texts with spaCy, sentence by sentence."""

import json
import re
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from threading import Lock

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from aspectly.errors import ModelError
from aspectly.opinion import Offsets
from aspectly.rules.download import find_parser
from aspectly.rules.words import Sentence, WordRow
from aspectly.text.markup import FILLER, mask_markup
from aspectly.text.sentences import split_sentences

# The rules compare words pairwise, and a parse of a longer run is noise anyway.
_PIECE = re.compile(
    r"\S(?:.{0,500}$|.{250,500}[,;](?=\s)|.{0,500}(?<=\S)(?=\s)|.{0,500})", re.DOTALL
)
_IRREGULAR = re.compile(rf"\s\s|[^\S ]|{FILLER}")
_KEPT = re.compile(rf"[^\s{FILLER}]|(?<!\s)\s")
_LEMMATIZING = ("attribute_ruler", "lemmatizer")
_TEXTS_PER_BATCH = 256
SENTENCES_PER_BATCH = 256
_ATTRIBUTES: list[int | str] = ["ORTH", "TAG", "DEP", "HEAD", "IDX"]


def load_pipeline(name: str) -> Language:
    """A spaCy pipeline with only what the rules read."""
    try:
        nlp = spacy.load(find_parser(name), exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot load the parser {name}: {error}") from error
    if nlp.lang != "en" or not {"tagger", "parser", *_LEMMATIZING} <= set(nlp.pipe_names):
        raise ModelError(f"{name} is no English pipeline with a tagger, parser and lemmatizer.")
    return nlp


def _pieces(masked: str) -> list[Offsets]:
    return [
        piece.span()
        for start, end in split_sentences(masked)
        for piece in _PIECE.finditer(masked, start, end)
    ]


def _tidied(sentence: str) -> tuple[str, Sequence[int]]:
    """The sentence with single spaces, which spaCy needs, and where each character came from."""
    if not _IRREGULAR.search(sentence):
        return sentence, range(len(sentence))
    positions = [kept.start() for kept in _KEPT.finditer(sentence)]
    return "".join(sentence[i].strip() or " " for i in positions), positions


class Parser:
    """Turns texts into sentences of words. It can keep parses on disk for a second pass."""

    def __init__(self, name: str) -> None:
        self.nlp = load_pipeline(name)
        self.version = "{lang}_{name} {version}".format_map(self.nlp.meta)
        strings = self.nlp.vocab.strings
        self._string = lru_cache(maxsize=100_000)(lambda key: str(strings[key]))
        self._word = lru_cache(maxsize=200_000)(self._text_and_lemma)
        self._lemmatizing = [self.nlp.get_pipe(name) for name in _LEMMATIZING]
        self._lock = Lock()
        self._kept: sqlite3.Connection | None = None

    def _text_and_lemma(self, orth: int, tag: int) -> tuple[str, str]:
        """Once per word and tag. Lemmatizing every token would cost more than all the rules."""
        doc = Doc(self.nlp.vocab, [self._string(orth)])
        doc[0].tag = tag
        for component in self._lemmatizing:
            component(doc)
        return doc[0].text, doc[0].lemma_.lower()

    def _rows(self, doc: Doc, positions: Sequence[int]) -> list[WordRow]:
        string, rows = self._string, []
        for index, (orth, tag, dep, head, at) in enumerate(doc.to_array(_ATTRIBUTES).tolist()):
            text, lemma = self._word(orth, tag)
            # The offset of the head is signed, in an unsigned array.
            head = (index + head) % 2**64
            start, end = positions[at], positions[at + len(text) - 1] + 1
            rows.append((text, lemma, string(tag), string(dep), head, start, end))
        return rows

    def _parse_distinct(self, sentences: list[str], keep: bool) -> dict[str, list[WordRow]]:
        parses: dict[str, list[WordRow]] = {}
        if self._kept:
            for sentence in sentences:
                query = self._kept.execute("SELECT words FROM parses WHERE text = ?", [sentence])
                if row := query.fetchone():
                    parses[sentence] = json.loads(row[0])
        new = {sentence: _tidied(sentence) for sentence in sentences if sentence not in parses}
        docs = self.nlp.pipe(
            (text for text, _ in new.values()), batch_size=SENTENCES_PER_BATCH, disable=_LEMMATIZING
        )
        for (sentence, (_, positions)), doc in zip(new.items(), docs, strict=True):
            parses[sentence] = self._rows(doc, positions)
        if keep and self._kept:
            rows = ((sentence, json.dumps(parses[sentence])) for sentence in new)
            self._kept.executemany("INSERT INTO parses VALUES (?, ?)", rows)
        return parses

    def parse(
        self, texts: Iterable[str], keep: bool = False
    ) -> Iterator[tuple[str, list[Sentence]]]:
        """Lazily yield each text with its sentences. With `keep`, a later pass skips spaCy."""
        if keep:
            # An empty name gives a private temporary file, which SQLite deletes.
            self._kept = sqlite3.connect("", check_same_thread=False)
            weakref.finalize(self, self._kept.close)
            self._kept.execute("CREATE TABLE parses (text TEXT PRIMARY KEY, words TEXT)")
        remaining = iter(texts)
        while batch := list(islice(remaining, _TEXTS_PER_BATCH)):
            cut = [
                [(masked[start:end], (start, end)) for start, end in _pieces(masked)]
                for masked in map(mask_markup, batch)
            ]
            with self._lock:
                distinct = dict.fromkeys(sentence for pieces in cut for sentence, _ in pieces)
                parses = self._parse_distinct(list(distinct), keep)
            for text, pieces in zip(batch, cut, strict=True):
                yield text, [Sentence.of(parses[words], offsets) for words, offsets in pieces]
