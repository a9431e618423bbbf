"""The `lexicon` classifier: an aspect's sentiment from its own opinion words."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from aspectly.errors import no_word_in
from aspectly.opinion import Aspect, Opinion, Span
from aspectly.rules.appraisal import Appraisal, appraise, overall
from aspectly.rules.descriptions import descriptions, predicates
from aspectly.rules.download import DEFAULT_PARSER
from aspectly.rules.grammar import compound_head, is_verb
from aspectly.rules.lexicon import default_lexicon, read_lexicon
from aspectly.rules.mlrb import opinion_to_verb
from aspectly.rules.parser import Parser
from aspectly.rules.words import Sentence, Word

_UNSURE = 0.5


def opinion_of(
    text: str, sentence: Sentence, aspect: Span | None, appraisal: Appraisal | None
) -> Opinion:
    """The opinion that an appraisal gives of an aspect. Without one, it is neutral."""
    return Opinion(
        aspect=aspect,
        term=aspect.text if aspect else None,
        expression=Span.of(text, *appraisal.expression) if appraisal else None,
        strength=appraisal.strength if appraisal else 0,
        confidence=appraisal.confidence if appraisal else _UNSURE,
        sentence=Span.of(text, *sentence.offsets),
    )


def _locate(span: Span, sentences: Sequence[Sentence]) -> tuple[Sentence, list[Word]] | None:
    index = bisect_right(sentences, span.start, key=lambda sentence: sentence.offsets[1])
    if index == len(sentences):
        return None
    words = [w for w in sentences[index].words if w.start < span.end and span.start < w.end]
    return (sentences[index], words) if words else None


def _said_of(aspect: list[Word], sentence: Sentence) -> list[Word]:
    described = descriptions(sentence)
    said = [word for part in aspect for word in described.get(compound_head(part), [])]
    for verb in filter(is_verb, aspect):
        said += predicates(verb) + opinion_to_verb(verb, sentence)
    return [word for word in said if word not in aspect]


class LexiconClassifier:
    """Reads opinion words off the parse, and scores them from a lexicon."""

    def __init__(self, parser: str | None, lexicon: Path | None) -> None:
        self.lexicon = read_lexicon(lexicon) if lexicon else default_lexicon()
        self.parser = Parser(parser or DEFAULT_PARSER)

    def _judge(self, words: Iterable[Word], sentence: Sentence) -> Appraisal | None:
        return overall((appraise(word, sentence, self.lexicon) for word in words), sentence)

    def record(self) -> dict[str, str]:
        """The parser's version and the lexicon's checksum."""
        words = repr(sorted(self.lexicon.items())).encode()
        return {"parser": self.parser.version, "lexicon_sha256": hashlib.sha256(words).hexdigest()}

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per given aspect."""
        ((_, sentences),) = self.parser.parse([text])
        opinions = []
        for aspect in (one.span for one in aspects if one.span):
            located = _locate(aspect, sentences)
            if located is None:
                raise no_word_in(aspect)
            sentence, words = located
            appraisal = self._judge(_said_of(words, sentence), sentence)
            opinions.append(opinion_of(text, sentence, aspect, appraisal))
        return opinions

    def rescore(
        self, texts: Iterable[str], found: Iterable[list[Opinion]]
    ) -> Iterator[list[Opinion]]:
        """Replace the sentiment of another extractor's opinions."""
        for (_, sentences), opinions in zip(self.parser.parse(texts), found, strict=True):
            yield [self._rescored(opinion, sentences) for opinion in opinions]

    def _rescored(self, opinion: Opinion, sentences: Sequence[Sentence]) -> Opinion:
        appraisal = None
        if opinion.expression and (located := _locate(opinion.expression, sentences)):
            sentence, words = located
            # "Pretty" in "pretty slow" grades the word; it is no opinion of its own.
            heads = [
                w for w in words if w.dep != "advmod" or w.head not in words or is_verb(w.head)
            ]
            appraisal = self._judge(heads, sentence)
        elif opinion.aspect and (located := _locate(opinion.aspect, sentences)):
            appraisal = self._judge(_said_of(located[1], located[0]), located[0])
        if appraisal is None:
            return replace(opinion, strength=0, confidence=_UNSURE)
        return replace(opinion, strength=appraisal.strength, confidence=appraisal.confidence)
