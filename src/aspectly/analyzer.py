"""The pipeline behind the library and the command line."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from operator import index
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from aspectly.errors import InputError
from aspectly.opinion import Offsets, Opinion, Span
from aspectly.parallel import usable_cores
from aspectly.settings import Settings
from aspectly.text.markup import mask_markup
from aspectly.text.terms import find_term

if TYPE_CHECKING:
    from aspectly.models.joint import JointModel
    from aspectly.rules.classifier import LexiconClassifier
    from aspectly.rules.extractor import RuleExtractor


def _path(path: str | PathLike[str] | None) -> str | None:
    return None if path is None else str(path)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f'A text must be a str, not {type(text).__name__}. Use "" for a blank one.')
    return text


def _all_checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise TypeError("Give a list or another iterable of texts. For one text, call analyze.")
    return map(_checked, texts)


def _span_of(text: str, aspect: str | Offsets) -> Span:
    if isinstance(aspect, str):
        offsets = find_term(mask_markup(text), mask_markup(aspect))
        if offsets is None:
            raise InputError(f"{aspect!r} is not in the text. Ask about words that the text has.")
        return Span.of(text, *offsets)
    start, end = map(index, aspect)
    if not 0 <= start < end <= len(text):
        raise InputError(f"({start}, {end}) is not a span of a text of {len(text)} characters.")
    return Span.of(text, start, end)


class Analyzer:
    """Finds what a text judges, the words that judge it, and how strongly.

    Args:
        extractor: `joint`, or one of the rule methods `hierarchical`, `mlrb` and `phrases`.
        classifier: `lexicon` takes sentiment from opinion words. `None` keeps the extractor's,
            which for a rule method is the lexicon's.
        model: A folder that `aspectly train joint` wrote. `None` is the shipped model.
        threads: How many cores `joint` uses. `None` is all that the process may use.
        parser: The spaCy model, by name or folder, for the rules and the lexicon.
        lexicon: A file or folder of opinion words, in place of the default ones.
        prune: False gives a rule method in its paper's exact form, which finds far too much.
    """

    def __init__(
        self,
        extractor: str = "joint",
        classifier: str | None = None,
        model: str | PathLike[str] | None = None,
        threads: int | None = None,
        *,
        parser: str | PathLike[str] | None = None,
        lexicon: str | PathLike[str] | None = None,
        prune: bool = True,
    ) -> None:
        self.settings = Settings(
            extractor, classifier, _path(model), _path(parser), _path(lexicon), prune
        ).resolved()
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}.")
        self.threads = threads or usable_cores()
        # Each engine is imported when chosen: `--help` loads none, and spaCy is optional.
        self.lexicon_classifier: LexiconClassifier | None = None
        self.joint: JointModel | None = None
        self.rules: RuleExtractor | None = None
        if self.settings.classifier == "lexicon":
            from aspectly.rules import classifier as lexical

            words = None if lexicon is None else Path(lexicon)
            self.lexicon_classifier = lexical.LexiconClassifier(self.settings.parser, words)
        self._extractor: JointModel | RuleExtractor
        if extractor != "joint" and self.lexicon_classifier:
            from aspectly.rules import extractor as rules

            self._extractor = self.rules = rules.RuleExtractor(
                extractor, self.lexicon_classifier, prune
            )
        else:
            from aspectly.models import joint

            folder = None if model is None else Path(model)
            self._extractor = self.joint = joint.JointModel(folder, self.threads)

    def fit(self, texts: Iterable[str]) -> Self:
        """Let `mlrb` learn a corpus's words. The other extractors do not even read it."""
        if self.rules:
            self.rules.fit(_all_checked(texts))
        return self

    def analyze(self, text: str) -> list[Opinion]:
        """The opinions in a text of any length, in reading order."""
        (opinions,) = self.pipe([text])
        return opinions

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Opinion]]:
        """Lazily yield one list of opinions per text, in order. This is the fast way for many."""
        texts = _all_checked(texts)
        if self.joint and self.lexicon_classifier:
            texts, again = tee(texts)
            return self.lexicon_classifier.rescore(texts, self.joint.pipe(again))
        return self._extractor.pipe(texts)

    def classify(self, text: str, aspects: Iterable[str | Offsets]) -> list[Opinion]:
        """One opinion per aspect: a term (its first occurrence) or `(start, end)`."""
        if isinstance(aspects, str):
            raise TypeError(f"classify takes a list of aspects, such as [{aspects!r}].")
        classifier = self.lexicon_classifier or self.joint
        assert classifier
        asked = list(aspects)
        spans = [_span_of(_checked(text), aspect) for aspect in asked]
        return [
            replace(opinion, term=aspect) if isinstance(aspect, str) else opinion
            for aspect, opinion in zip(asked, classifier.classify(text, spans), strict=True)
        ]
