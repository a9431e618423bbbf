"""Load the extractor and the classifiers that an analyzer's settings call for.

Each is imported when it is first needed: `--help` loads none, and spaCy is optional.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, Protocol

from aspectly.errors import InputError
from aspectly.extractor import Extractor
from aspectly.opinion import Aspect, Opinion
from aspectly.settings import Settings
from aspectly.text.language import ENGLISH

if TYPE_CHECKING:
    from aspectly.models.habsa import HabsaModel
    from aspectly.models.joint import JointModel
    from aspectly.models.routing import JointRouter
    from aspectly.rules.classifier import LexiconClassifier


class Classifier(Protocol):
    """Gives the sentiment of aspects."""

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per aspect, in order."""


class Coverage(NamedTuple):
    """The languages that can be read, and what to call the part that sets that limit."""

    reader: str
    languages: frozenset[str]

    def within(self, reader: str, languages: frozenset[str]) -> "Coverage":
        """The coverage when another part must read the text too."""
        if self.languages <= languages:
            return self
        if self.languages.isdisjoint(languages):
            raise InputError(f"{self.reader.capitalize()} and {reader} share no language.")
        return Coverage(reader, self.languages & languages)


def _path(name: str | None) -> Path | None:
    return None if name is None else Path(name)


class Engines:
    """The parts of one analyzer."""

    def __init__(self, settings: Settings, threads: int) -> None:
        self.settings, self._threads = settings, threads
        self._loading = Lock()

    @cached_property
    def router(self) -> "JointRouter":
        """The neural extractor, which chooses a model for each text."""
        from aspectly.models.routing import JointRouter

        return JointRouter(_path(self.settings.model), self._threads, self.settings.device)

    @property
    def joint(self) -> "JointModel":
        """Its English model, or the user's."""
        return self.router.first

    @cached_property
    def statement_finder(self) -> "JointRouter":
        """The `joint` in use if it finds statements, and otherwise the shipped one."""
        from aspectly.models.routing import JointRouter

        if self.extractor.has_statements:
            return self.router
        return JointRouter(None, self._threads, self.settings.device)

    @cached_property
    def lexicon(self) -> "LexiconClassifier":
        """The lexicon classifier, which holds the parser."""
        from aspectly.rules.classifier import LexiconClassifier

        return LexiconClassifier(self.settings.parser, _path(self.settings.lexicon))

    @cached_property
    def trained(self) -> "HabsaModel":
        """The classifier in the chosen folder, or else the shipped `habsa`."""
        from aspectly.models.habsa import HabsaModel

        folder = _path(self.settings.classifier_folder)
        return HabsaModel(folder, self.settings.device, lambda: self.statement_finder.first)

    @cached_property
    def extractor(self) -> Extractor:
        """What finds opinions."""
        if self.settings.extractor == "joint":
            return self.router
        from aspectly.rules.extractor import RuleExtractor

        return RuleExtractor(self.settings.extractor, self.lexicon, self.settings.prune)

    @cached_property
    def classifier(self) -> Classifier:
        """What judges an aspect that stands in the text."""
        if self.settings.classifier is None:
            return self.router
        return self.lexicon if self.settings.classifier == "lexicon" else self._trained_classifier

    @cached_property
    def _trained_classifier(self) -> Classifier:
        if self.trained.input_config.context != "phrases":
            return self.trained
        from aspectly.rules.phrase_reading import PhraseClassifier

        return PhraseClassifier(self.trained, self.settings.parser)

    @cached_property
    def _mention_finder(self) -> "HabsaModel":
        from aspectly.models.habsa import HabsaModel

        if self.trained.detects_mentions:
            return self.trained
        return HabsaModel(None, self.settings.device, lambda: self.statement_finder.first)

    def classify_absent(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """Judge aspects that the text does not name.

        A classifier that never saw an unmentioned aspect would find each one in every text, so it
        judges only the sentence that the shipped `habsa` finds.
        """
        with self._loading:
            finder, classifier = self._mention_finder, self._trained_classifier
        opinions = finder.classify(text, aspects)
        if finder is classifier:
            return opinions
        return [
            found.with_sentiment_of(classifier.classify(found.sentence.text, [aspect])[0])
            if found.mentioned
            else found
            for aspect, found in zip(aspects, opinions, strict=True)
        ]

    def coverage(self, asks: bool = False) -> Coverage:
        """What all the parts in use read. `asks` adds those for aspects that are not named."""
        settings = self.settings
        reader = "the model" if settings.extractor == "joint" else "a rule method"
        coverage = Coverage(reader, self.extractor.languages)
        if settings.classifier == "lexicon":
            coverage = coverage.within("the lexicon", frozenset({ENGLISH}))
        elif settings.classifier:
            coverage = coverage.within("the classifier", self.trained.folder.languages)
        if asks:
            with self._loading:
                languages = self._mention_finder.folder.languages & self.trained.folder.languages
            coverage = coverage.within("the classifier of your own aspects", languages)
        return coverage

    def record(self, asks: bool = False) -> dict[str, str]:
        """What identifies each model in use. `asks` adds those for aspects that are not named."""
        settings = self.settings
        record = self.lexicon.record() if settings.classifier == "lexicon" else {}
        record |= self.extractor.record()
        if asks or settings.classifier not in (None, "lexicon"):
            record["classifier_sha256"] = self.trained.folder.checksum
        if asks:
            record["mentions_sha256"] = self._mention_finder.folder.checksum
        return record
