"""The `joint` extractor: one pass of an int8 encoder per passage of a few sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from aspectly.extractor import Extractor
from aspectly.models.batching import extract_each
from aspectly.models.calibration import Calibration, calibrated
from aspectly.models.decoding import Found, Outputs, Thresholds, aspect_within, decode, decode_asked
from aspectly.models.folder import CONFIG, SHIPPED, ModelFolder, damaged
from aspectly.models.runtime import open_session
from aspectly.models.statements import (
    VECTOR_SIZE,
    Statement,
    pooled_vector,
    tagged_clauses,
    with_statements,
)
from aspectly.models.tokens import NO_SPAN, TokenSpan
from aspectly.models.windows import Window, cut_windows, locate
from aspectly.opinion import Aspect, Opinion, Span

# A larger batch no longer fits in a core's cache.
_BATCH_TOKENS = 384


def open_joint_folder(path: Path | None) -> tuple[ModelFolder, Thresholds]:
    """A `joint` model's folder, by default the shipped one, and its thresholds."""
    folder = ModelFolder.open(path or SHIPPED / "joint", "joint")
    try:
        values = {name: float(value) for name, value in folder.config["thresholds"].items()}
        return folder, Thresholds(**values)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged(folder.path, f"{CONFIG} has no valid thresholds") from error


def _opinion(found: Found, window: Window) -> Opinion:
    aspect = None if found.aspect == NO_SPAN else window.span(found.aspect)
    expression = None if found.expression == NO_SPAN else window.span(found.expression)
    ends = [end for span in (aspect, expression) if span for end in span.offsets]
    return Opinion(
        aspect=aspect,
        term=aspect.text if aspect else None,
        expression=expression,
        strength=found.strength,
        confidence=found.confidence,
        sentence=window.sentence_around(min(ends), max(ends)),
    )


def _reading_order(opinion: Opinion) -> tuple[int, int]:
    starts = [span.start for span in (opinion.aspect, opinion.expression) if span]
    return starts[0], opinion.expression.start if opinion.expression else -1


class JointModel(Extractor):
    """Finds opinions, problems and requests, and what each says. Threads may share it."""

    def __init__(self, path: Path | None, threads: int, device: str = "cpu") -> None:
        self.folder, self.thresholds = open_joint_folder(path)
        self.languages = self.folder.languages
        self.tokenizer = self.folder.tokenizer()
        self._session = open_session(self.folder.graph, device)
        self._threads = threads
        self.calibration: Calibration = self.folder.config.get("calibration", {})
        # A model that was trained on single sentences has no such setting.
        self._characters = int(self.folder.config.get("passage_characters", 0))
        self.has_statements = bool(self.folder.config.get("statements"))
        # Without static ranges, a passage's scores would depend on its neighbours.
        self.batch_tokens = _BATCH_TOKENS if self.folder.config.get("static_ranges") else 0

    def windows(self, text: str) -> list[Window]:
        """The pieces of a text that the network takes one at a time."""
        return cut_windows(text, self.tokenizer, self._characters)

    def run_batch(
        self, windows: Sequence[Window], asked: Sequence[TokenSpan] = (), column_polarity: int = 0
    ) -> list[Outputs]:
        """One pass of the network over windows of one length."""
        count = len(windows)
        inputs = {
            "ids": np.array([window.ids for window in windows], np.int64),
            "asked": np.array([asked] * count, np.int64).reshape(count, len(asked), 2),
        }
        if self.has_statements:
            inputs["columns"] = np.array([column_polarity] * count, np.int64)
        outputs = self._session.run(None, inputs)
        # The graphs of model folders 1 and 2 give no batch axis.
        each = zip(*outputs, strict=True) if outputs[0].ndim == 3 else [outputs]
        return [Outputs(*one) for one in each]

    def run(
        self, window: Window, asked: Sequence[TokenSpan] = (), column_polarity: int = 0
    ) -> Outputs:
        """One pass of the network over one window."""
        return self.run_batch([window], asked, column_polarity)[0]

    def statements(self, window: Window, outputs: Outputs) -> Iterator[Statement]:
        """The window's concrete statements."""
        if outputs.tags is None or outputs.vectors is None:
            return
        for tokens, kind, confidence in tagged_clauses(outputs.tags):
            if confidence >= self.thresholds.statement:
                span, aspect = window.span(tokens), aspect_within(outputs, tokens)
                yield Statement(
                    span=span,
                    kind=kind,
                    confidence=confidence,
                    vector=pooled_vector(outputs.vectors, tokens),
                    sentence=window.sentence_around(span.start, span.end),
                    aspect=aspect and window.span(aspect),
                )

    def opinions(self, window: Window, outputs: Outputs, column_polarity: int = 0) -> list[Opinion]:
        """The opinions, problems and requests that the window owns, in reading order."""
        found = (calibrated(one, self.calibration) for one in decode(outputs, self.thresholds))
        opinions = [_opinion(one, window) for one in found]
        opinions = with_statements(opinions, self.statements(window, outputs), column_polarity)
        opinions.sort(key=_reading_order)
        return [one for one in opinions if window.owns(_reading_order(one)[0])]

    def record(self) -> dict[str, str]:
        """The checksum of the model's folder."""
        return {"sha256": self.folder.checksum}

    def extract(self, windows: Sequence[Window], column_polarity: int) -> list[list[Opinion]]:
        """Run the network on windows of one length, and give their `opinions`."""
        each = zip(windows, self.run_batch(windows, (), column_polarity), strict=True)
        return [self.opinions(window, outputs, column_polarity) for window, outputs in each]

    def pipe(self, texts: Iterable[str], column_polarity: int = 0) -> Iterator[list[Opinion]]:
        """The opinions of each text, lazily."""
        return extract_each(((self, text) for text in texts), column_polarity, self._threads)

    def phrase_vector(self, phrase: str) -> bytes:
        """What a short phrase says as a whole, comparable with an `Opinion.vector`."""
        for window in self.windows(phrase)[:1]:
            if (vectors := self.run(window).vectors) is not None:
                return pooled_vector(vectors, (1, len(window.ids) - 2))
        return bytes(VECTOR_SIZE)

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per given aspect, from one pass for each window that holds any."""
        windows = self.windows(text)
        asked: dict[int, dict[Span, TokenSpan]] = {}
        given = [aspect.span for aspect in aspects if aspect.span]
        for aspect in given:
            index, tokens = locate(aspect, windows)
            asked.setdefault(index, {})[aspect] = tokens
        opinions = {}
        for index, spans in asked.items():
            outputs = self.run(windows[index], list(spans.values()))
            for position, aspect in enumerate(spans):
                opinion = _opinion(decode_asked(outputs, position, self.thresholds), windows[index])
                opinions[aspect] = replace(opinion, aspect=aspect, term=aspect.text)
        return [opinions[aspect] for aspect in given]
