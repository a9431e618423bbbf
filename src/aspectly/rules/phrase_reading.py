"""What a phrase-BERT classifier reads: an aspect's phrases, in place of its sentence."""

from collections.abc import Sequence
from dataclasses import replace

from aspectly.models.habsa import HabsaModel
from aspectly.opinion import Aspect, Opinion, Span
from aspectly.rules.classifier import LexiconClassifier
from aspectly.rules.extractor import RuleExtractor
from aspectly.text.markup import mask_markup
from aspectly.text.sentences import split_sentences


class PhraseReader:
    """Cuts a text down to the phrases about each aspect."""

    def __init__(self, parser: str | None) -> None:
        self.extractor = RuleExtractor("phrases", LexiconClassifier(parser, None), prune=False)

    @staticmethod
    def context(text: str, aspect: Span | None, found: Sequence[Opinion]) -> tuple[str, Span]:
        """The aspect's phrases, or its sentence when the rules found none; and that sentence."""
        sentence = Span.of(text, 0, len(text))
        if aspect:
            offsets = (one for one in split_sentences(mask_markup(text)) if aspect.start < one[1])
            sentence = Span.of(text, *next(offsets, sentence.offsets))
            found = [one for one in found if one.aspect and one.aspect.overlaps(aspect)]
        return ". ".join(one.phrase for one in found if one.phrase) or sentence.text, sentence


class PhraseClassifier:
    """A classifier that `aspectly train phrase-bert` wrote, behind the phrase rules."""

    def __init__(self, model: HabsaModel, parser: str | None) -> None:
        self._model, self._reader = model, PhraseReader(parser)

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per aspect."""
        (found,) = self._reader.extractor.pipe([text])
        opinions = []
        for term, span in aspects:
            phrases, sentence = self._reader.context(text, span, found)
            (opinion,) = self._model.classify(phrases, [Aspect(term, None)])
            opinions.append(replace(opinion, aspect=span, sentence=sentence))
        return opinions
