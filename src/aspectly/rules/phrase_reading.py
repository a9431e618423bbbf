"""What a phrase-BERT classifier reads: an aspect's phrases, in place of its sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from aspectly.models.habsa import HabsaModel
from aspectly.opinion import Aspect, Opinion, Span
from aspectly.rules.classifier import LexiconClassifier
from aspectly.rules.extractor import RuleExtractor
from aspectly.text.markup import mask_markup
from aspectly.text.sentences import split_sentences


class Phrases:
    """A text's phrases, by sentence."""

    def __init__(self, text: str, found: Sequence[Opinion]) -> None:
        self._text, self._found = text, found
        self._sentences = split_sentences(mask_markup(text)) or [(0, len(text))]

    def about(self, aspect: Span | None) -> tuple[str, Span]:
        """The aspect's phrases, or its sentence when the rules found none; and that sentence."""
        found, (start, end) = self._found, (0, len(self._text))
        if aspect:
            index = bisect_right(self._sentences, aspect.start, key=itemgetter(1))
            start, end = self._sentences[min(index, len(self._sentences) - 1)]
            first, stop = (bisect_left(found, at, key=_sentence_start) for at in (start, end))
            found = [one for one in found[first:stop] if one.aspect and one.aspect.overlaps(aspect)]
        sentence = Span.of(self._text, start, end)
        return ". ".join(one.phrase for one in found if one.phrase) or sentence.text, sentence


def _sentence_start(opinion: Opinion) -> int:
    return opinion.sentence.start


def phrase_extractor(parser: str | None) -> RuleExtractor:
    """The paper's rules, unpruned: the lexicon must not decide what the classifier sees."""
    return RuleExtractor("phrases", LexiconClassifier(parser, None), prune=False)


class PhraseClassifier:
    """A classifier that `aspectly train phrase-bert` wrote, behind the phrase rules."""

    def __init__(self, model: HabsaModel, parser: str | None) -> None:
        self._model, self._extractor = model, phrase_extractor(parser)

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per aspect."""
        of_text = Phrases(text, next(self._extractor.pipe([text])))
        opinions = []
        for term, span in aspects:
            phrases, sentence = of_text.about(span)
            (opinion,) = self._model.classify(phrases, [Aspect(term, None)])
            opinions.append(replace(opinion, aspect=span, sentence=sentence))
        return opinions
