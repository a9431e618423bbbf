"""The `joint` extractor: one pass of an int8 encoder per passage of a few sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from aspectly.extractor import Extractor
from aspectly.models.calibration import Calibration, calibrated
from aspectly.models.decoding import Found, Outputs, Thresholds, decode, decode_asked
from aspectly.models.folder import CONFIG, SHIPPED, ModelFolder, damaged
from aspectly.models.runtime import open_session
from aspectly.models.tokens import NO_SPAN, TokenSpan
from aspectly.models.windows import Window, cut_windows, locate
from aspectly.opinion import Aspect, Opinion, Span
from aspectly.parallel import map_groups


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


def _first_token(found: Found) -> int:
    return found.aspect[0] or found.expression[0]


class JointModel(Extractor):
    """Finds aspects, expressions, their pairing and their sentiment. Threads may share it."""

    def __init__(self, path: Path | None, threads: int, device: str = "cpu") -> None:
        self.folder, self.thresholds = open_joint_folder(path)
        self.tokenizer = self.folder.tokenizer()
        self._session = open_session(self.folder.graph, device)
        self._threads = threads
        self.calibration: Calibration = self.folder.config.get("calibration", {})
        # A model that was trained on single sentences has no such setting.
        self._characters = int(self.folder.config.get("passage_characters", 0))

    def windows(self, text: str) -> list[Window]:
        """The pieces of a text that the network takes one at a time."""
        return cut_windows(text, self.tokenizer, self._characters)

    def run(self, window: Window, asked: Sequence[TokenSpan] = ()) -> Outputs:
        """One pass of the network."""
        inputs = {
            "ids": np.array([window.ids], np.int64),
            "asked": np.array(asked, np.int64).reshape(1, len(asked), 2),
        }
        return Outputs(*self._session.run(None, inputs))

    def opinions(self, window: Window, outputs: Outputs) -> list[Opinion]:
        """The opinions that the window owns, in reading order."""
        found = [calibrated(one, self.calibration) for one in decode(outputs, self.thresholds)]
        found.sort(key=lambda one: (_first_token(one), one.expression))
        return [_opinion(one, window) for one in found if _first_token(one) in window.own]

    def _extract(self, window: Window) -> list[Opinion]:
        return self.opinions(window, self.run(window))

    def record(self) -> dict[str, str]:
        """The checksum of the model's folder."""
        return {"sha256": self.folder.checksum}

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Opinion]]:
        """The opinions of each text, lazily."""
        for per_window in map_groups(self._extract, map(self.windows, texts), self._threads):
            yield list(chain.from_iterable(per_window))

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
