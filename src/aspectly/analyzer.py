"""The pipeline behind the library and the command line."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from itertools import repeat, tee
from operator import index
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeVar

from aspectly.answers import asked_in_column, extracted_in_column
from aspectly.engines import Coverage, Engines
from aspectly.errors import InputError
from aspectly.opinion import Aspect, Offsets, Opinion, Opinions, Span
from aspectly.parallel import map_each, usable_cores
from aspectly.settings import Settings
from aspectly.text.language import detect_language
from aspectly.text.language_names import why_unread
from aspectly.text.markup import mask_markup
from aspectly.text.terms import find_term

if TYPE_CHECKING:
    from aspectly.explaining.heatmap import Explanations
    from aspectly.rules.words import Sentence

PathName = str | PathLike[str]
_AskedT = TypeVar("_AskedT", bound=str | Offsets)


def _name(path: PathName | None) -> str | None:
    return None if path is None else str(path)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        is_many = isinstance(text, Iterable) and not isinstance(text, bytes)
        advice = "For many texts, call pipe." if is_many else 'Use "" for a blank one.'
        raise TypeError(f"A text must be a str, not {type(text).__name__}. {advice}")
    return text


def _all_checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise TypeError("Give a list or another iterable of texts. For one text, call analyze.")
    # Iterating over one of these gives its column names or keys, which would pass for texts.
    if hasattr(type(texts), "columns"):
        raise TypeError('Give one column, such as frame["review"], or call analyze_frame(frame).')
    if isinstance(texts, Mapping):
        raise TypeError('Give the texts, such as mapping.values() or mapping["review"].')
    return map(_checked, texts)


def _listed(aspects: Iterable[_AskedT]) -> list[_AskedT]:
    if isinstance(aspects, str):
        raise TypeError(f"Give a list of aspects, such as [{aspects!r}].")
    return list(aspects)


def _aspect(text: str, masked: str, asked: str | Offsets) -> Aspect:
    if isinstance(asked, str):
        if not any(map(str.isalnum, mask_markup(asked))):
            raise InputError(f"The aspect {asked!r} holds no word.")
        offsets = find_term(masked, mask_markup(asked), prefer_case=False)
        return Aspect(asked, Span.of(text, *offsets) if offsets else None)
    start, end = map(index, asked)
    if not 0 <= start < end <= len(text):
        raise InputError(f"({start}, {end}) is not a span of a text of {len(text)} characters.")
    return Aspect(text[start:end], Span.of(text, start, end))


def _aspects(text: str, asked: Iterable[str | Offsets]) -> list[Aspect]:
    masked = mask_markup(_checked(text))
    return [_aspect(text, masked, one) for one in _listed(asked)]


def _named_aspects(opinions: Iterable[Opinion]) -> list[Aspect]:
    spans = dict.fromkeys(opinion.aspect for opinion in opinions if opinion.aspect)
    return [Aspect(span.text, span) for span in spans]


def _result(opinions: Iterable[Opinion], language: str, coverage: Coverage) -> Opinions:
    if language in coverage.languages:
        return Opinions(opinions, language)
    return Opinions((), language, why_unread(language, *coverage))


class Analyzer:
    """Finds what a text judges, the words that judge it, and how strongly.

    Args:
        extractor: `joint`, or one of the rule methods `hierarchical`, `mlrb` and `phrases`.
        classifier: What gives the sentiment: `lexicon`, `habsa`, or a folder that `aspectly train`
            wrote. `None` keeps the extractor's, which for a rule method is the lexicon's.
        model: A folder that `aspectly train joint` wrote. `None` is the shipped model.
        threads: How many cores the neural models use. `None` is all that the process may use.
        parser: The spaCy model, by name or folder, for the rules and the lexicon.
        lexicon: A file or folder of opinion words, in place of the default ones.
        prune: False gives a rule method in its paper's exact form, which finds far too much.
        device: `cpu`, or `cuda` where ONNX Runtime's GPU build is installed.

    Raises:
        InputError: A setting is unknown, or would have no effect.
        ModelError: A model folder is missing or damaged.
        MissingExtraError: A setting needs an extra that is not installed.

    It can be pickled, and so sent to a worker. Only its settings and what `fit` learned travel;
    the worker loads the models.
    """

    def __init__(
        self,
        extractor: str = "joint",
        classifier: PathName | None = None,
        model: PathName | None = None,
        threads: int | None = None,
        *,
        parser: PathName | None = None,
        lexicon: PathName | None = None,
        prune: bool = True,
        device: str = "cpu",
    ) -> None:
        names = (_name(classifier), _name(model), _name(parser), _name(lexicon))
        self.settings = Settings(extractor, *names, prune, device).resolved()
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}.")
        self._chosen_threads = threads
        self.threads = threads or usable_cores()
        self.engines = Engines(self.settings, self.threads)
        self.extractor, self._classifier = self.engines.extractor, self.engines.classifier

    def __getstate__(self) -> dict[str, Any]:
        memory = self.extractor.memory
        return {**asdict(self.settings), "threads": self._chosen_threads, "memory": memory}

    def __setstate__(self, state: dict[str, Any]) -> None:
        memory = state.pop("memory")
        Analyzer.__init__(self, **state)
        if memory:
            self.extractor.remember(*memory)

    @property
    def languages(self) -> frozenset[str]:
        """The ISO 639-1 codes of the languages in which it finds opinions."""
        return self.engines.coverage().languages

    def fit(self, texts: Iterable[str]) -> Self:
        """Let `mlrb` learn a corpus's words. The other extractors do not even read it.

        Args:
            texts: The corpus.

        Returns:
            This analyzer.
        """
        self.extractor.fit(x for x in _all_checked(texts) if detect_language(x) in self.languages)
        return self

    def parse(self, text: str) -> "list[Sentence]":
        """The text's sentences, as the rules see them. It needs the rules extra."""
        ((_, sentences),) = self.engines.lexicon.parser.parse([_checked(text)])
        return sentences

    def analyze(self, text: str) -> Opinions:
        """Find the opinions in a text of any length.

        Args:
            text: The text. Offsets point into it.

        Returns:
            The opinions in reading order, or `[]` if there are none. Its `status` is
            `not_english` if the text is not in one of `languages`.

        Raises:
            TypeError: `text` is not a string.
        """
        (opinions,) = self.pipe([text])
        return opinions

    def pipe(
        self,
        texts: Iterable[str],
        aspects: Iterable[str] | None = None,
        *,
        column_polarity: int = 0,
    ) -> Iterator[Opinions]:
        """Analyse many texts. This is the fast way.

        Args:
            texts: Any iterable of strings. It is read lazily, some way ahead.
            aspects: Give each text what `classify` gives for these, and extract nothing. Only
                English is read then, even where a text names them all.
            column_polarity: 1 if the texts answer "What do you like?", and -1 if they answer
                "What could be better?". Then "The price" is an opinion too.

        Returns:
            An iterator with one list of opinions for each text, in order.

        Raises:
            TypeError: `texts` or `aspects` is a single string, or a text is not a string.
            InputError: An aspect holds no word, or `column_polarity` is not -1, 0 or 1.
        """
        texts = _all_checked(texts)
        if column_polarity not in (-1, 0, 1):
            raise InputError(f"column_polarity must be -1, 0 or 1, not {column_polarity!r}.")
        aspects = None if aspects is None else _listed(aspects)
        coverage = self.engines.coverage(asks=aspects is not None)
        identified, ahead = tee((text, detect_language(text)) for text in texts)
        # A blank stands in for a text that is not read, so that the stream stays lazy and in order.
        readable = (text if language in coverage.languages else "" for text, language in ahead)
        found = zip(self._in_column(readable, aspects, column_polarity), identified, strict=True)
        return (_result(opinions, language, coverage) for opinions, (_, language) in found)

    def _in_column(
        self, texts: Iterator[str], aspects: list[str] | None, column_polarity: int
    ) -> Iterator[list[Opinion]]:
        if not column_polarity or (aspects is None and self._is_plain_joint):
            return self._found(texts, aspects, column_polarity)
        texts, again = tee(texts)
        read = self.engines.statement_finder.pipe(again, column_polarity)
        in_column = asked_in_column if aspects is not None else extracted_in_column
        return map(
            in_column, self._found(texts, aspects, column_polarity), read, repeat(column_polarity)
        )

    @property
    def _is_plain_joint(self) -> bool:
        return self.extractor.has_statements and self.settings.classifier is None

    def _found(
        self, texts: Iterator[str], aspects: list[str] | None, column_polarity: int
    ) -> Iterator[list[Opinion]]:
        if aspects is not None:
            return map_each(lambda x: self._judged(x, _aspects(x, aspects)), texts, self.threads)
        classifier = self.settings.classifier
        if classifier in (None, self.extractor.built_in_classifier):
            return self.extractor.pipe(texts, column_polarity)
        texts, again = tee(texts)
        found = self.extractor.pipe(again, column_polarity)
        if classifier == "lexicon":
            return self.engines.lexicon.rescore(texts, found)
        return map_each(self._reclassified, zip(texts, found, strict=True), self.threads)

    def _reclassified(self, extracted: tuple[str, list[Opinion]]) -> list[Opinion]:
        """An unnamed aspect keeps the extractor's sentiment: there is nothing to ask about."""
        text, opinions = extracted
        classified = self._classifier.classify(text, _named_aspects(opinions))
        by_aspect = {one.aspect: one for one in classified}
        return [
            one.with_sentiment_of(by_aspect[one.aspect]) if one.aspect in by_aspect else one
            for one in opinions
        ]

    def classify(self, text: str, aspects: Iterable[str | Offsets]) -> Opinions:
        """Give the sentiment of chosen aspects.

        A term is judged where it first stands. One that is not in the text goes to `habsa`, and
        comes back with `mentioned` false if the text says nothing about it.

        Args:
            text: The text.
            aspects: Terms, or `(start, end)` offsets into the text.

        Returns:
            One opinion for each aspect, in order; or none, with the `status` `not_english`, if the
            text's language is not read. `habsa` reads only English.

        Raises:
            InputError: An aspect holds no word, or its offsets are outside the text.
        """
        asked, language = _aspects(text, aspects), detect_language(text)
        coverage = self.engines.coverage(asks=not all(one.span for one in asked))
        judged = self._judged(text, asked) if language in coverage.languages else []
        return _result(judged, language, coverage)

    def _judged(self, text: str, asked: list[Aspect]) -> list[Opinion]:
        named, absent = [one for one in asked if one.span], [one for one in asked if not one.span]
        opinions = self._classifier.classify(text, named) if named else []
        opinions += self.engines.classify_absent(text, absent) if absent else []
        found = dict(zip(named + absent, opinions, strict=True))
        return [replace(found[aspect], term=aspect.term) for aspect in asked]

    def explain(self, text: str, aspects: Iterable[str | Offsets] | None = None) -> "Explanations":
        """Show which words `habsa`'s prediction for each aspect rests on.

        Args:
            text: The text.
            aspects: As for `classify`. By default, those that are extracted.

        Returns:
            An explanation for each aspect. A notebook shows them as heatmaps.

        Raises:
            InputError: An aspect cannot be used, or the classifier has no aspect attention, or does
                not read the text's language.
        """
        from aspectly.explaining.attention import explain
        from aspectly.explaining.heatmap import Explanations

        model = self.engines.trained
        if not model.has_attention:
            raise InputError(f"{model.folder.path} has no aspect attention to explain it by.")
        if (language := detect_language(_checked(text))) not in model.folder.languages:
            reader = "the classifier that gives explanations"
            raise InputError(why_unread(language, reader, model.folder.languages))
        asked = _named_aspects(self.analyze(text)) if aspects is None else _aspects(text, aspects)
        return Explanations(explain(one, model) for one in model.verdicts(text, asked))
