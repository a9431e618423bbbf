"""The pipeline behind the library and the command line."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import index
from os import PathLike
from pathlib import Path

from aspectly.errors import InputError
from aspectly.opinion import Offsets, Opinion, Span
from aspectly.parallel import usable_cores
from aspectly.text.markup import mask_markup
from aspectly.text.terms import find_term


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f'A text must be a str, not {type(text).__name__}. Use "" for a blank one.')
    return text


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
        extractor: The method that finds opinions.
        classifier: What gives their sentiment. `None` keeps the extractor's.
        model: A folder that `aspectly train joint` wrote. `None` is the shipped model.
        threads: How many cores to use. `None` is all that the process may use.
    """

    def __init__(
        self,
        extractor: str = "joint",
        classifier: str | None = None,
        model: str | PathLike[str] | None = None,
        threads: int | None = None,
    ) -> None:
        if extractor != "joint":
            raise InputError(f"Unknown extractor {extractor!r}. Choose from: joint.")
        if classifier not in (None, "none"):
            raise InputError(f"Unknown classifier {classifier!r}. Choose from: none.")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}.")
        # Imported here so that `import aspectly` and `--help` do not load ONNX Runtime.
        from aspectly.models.joint import JointModel

        self.threads = threads or usable_cores()
        self._extractor = JointModel(None if model is None else Path(model), self.threads)
        self.settings = {"extractor": extractor, "classifier": None}
        self.model_record = {
            "path": None if model is None else str(model),
            "sha256": self._extractor.folder.checksum,
        }

    def analyze(self, text: str) -> list[Opinion]:
        """The opinions in a text of any length, in reading order."""
        return self._extractor.analyze(_checked(text))

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Opinion]]:
        """Lazily yield one list of opinions per text, in order. This is the fast way for many."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call analyze.")
        return self._extractor.pipe(map(_checked, texts))

    def classify(self, text: str, aspects: Iterable[str | Offsets]) -> list[Opinion]:
        """One opinion per aspect: a term (its first occurrence) or `(start, end)`."""
        if isinstance(aspects, str):
            raise TypeError(f"classify takes a list of aspects, such as [{aspects!r}].")
        asked = list(aspects)
        spans = [_span_of(_checked(text), aspect) for aspect in asked]
        return [
            replace(opinion, term=aspect) if isinstance(aspect, str) else opinion
            for aspect, opinion in zip(asked, self._extractor.classify(text, spans), strict=True)
        ]
