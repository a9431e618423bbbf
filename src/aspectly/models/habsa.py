"""A trained aspect classifier: the shipped `habsa`, or a folder that `aspectly train` wrote."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aspectly.models.decoding import Floats
from aspectly.models.folder import CONFIG, SHIPPED, ModelFolder, damaged
from aspectly.models.joint import JointModel
from aspectly.models.mentions import MentionPrior, MentionScorer
from aspectly.models.questions import InputConfig, Question
from aspectly.models.runtime import open_session
from aspectly.models.windows import Window
from aspectly.opinion import Aspect, Opinion, Span

KIND = "classifier"
_MENTIONED = 0.5
# Below these log odds, the network is hardly ever sure enough, and is not asked.
_HOPELESS = -6


class Answer(NamedTuple):
    """The graph's outputs, in order."""

    classes: Floats  # [5]: from very negative to very positive
    mentioned: Floats  # [1]
    attention: Floats  # [token]
    token_classes: Floats  # [token, 5]: what the classifier makes of each token's state alone


Pass = tuple[Window, Question, Answer]


class Verdict(NamedTuple):
    """An opinion, and the pass of the network that it rests on most, if the text has any words."""

    opinion: Opinion
    evidence: Pass | None


def polarity_shares(classes: Floats) -> Floats:
    """Negative, neutral and positive, from the five classes."""
    return np.add.reduceat(classes, [0, 2, 3], axis=-1)


def strength_of(classes: Floats) -> int:
    """The polarity first, then its grade: "bad" must not lose because "awful" splits its vote."""
    sign = int(polarity_shares(classes).argmax()) - 1
    return sign * (2 if classes[2 + 2 * sign] > classes[2 + sign] else 1)


class HabsaModel:
    """Judges any aspect of a text, named there or not. Threads may share it."""

    def __init__(
        self, path: Path | None, device: str = "cpu", joint: Callable[[], JointModel] | None = None
    ) -> None:
        self._joint = joint or partial(JointModel, None, 1, device)
        self.folder = ModelFolder.open(path or SHIPPED / "habsa", KIND)
        try:
            self.input_config = InputConfig(**self.folder.config["reading"])
            self.has_attention = bool(self.folder.config["architecture"]["attention"])
            self.detects_mentions = bool(self.folder.config["architecture"]["mention_head"])
            prior = self.folder.config.get("mention_prior")
            self._prior = MentionPrior(**prior) if prior else None
        except (KeyError, TypeError) as error:
            raise damaged(self.folder.path, f"{CONFIG} does not describe the model") from error
        self.tokenizer = self.folder.tokenizer()
        self._session = open_session(self.folder.graph, device)
        # A network without some of the paper's layers has fewer inputs.
        self._inputs = [one.name for one in self._session.get_inputs()]

    def run(self, question: Question) -> Answer:
        """One pass of the network."""
        inputs = {name: np.array([getattr(question, name)], np.int64) for name in self._inputs}
        return Answer(*self._session.run(None, inputs))

    @cached_property
    def _mention_scorer(self) -> MentionScorer | None:
        return MentionScorer(self._prior, self._joint()) if self._prior else None

    def _priors(
        self, text: str, windows: Sequence[Window], aspects: Sequence[Aspect]
    ) -> dict[Aspect, list[float]]:
        """For each aspect that the text does not name, the log odds of each window."""
        absent = [one for one in aspects if not one.span]
        if not (absent and self._mention_scorer):
            return {}
        terms, passages = [one.term for one in absent], [x.passage for x in windows if x.own]
        return dict(zip(absent, self._mention_scorer.log_odds(text, terms, passages), strict=True))

    def _passes(
        self, windows: Sequence[Window], aspect: Aspect, priors: Sequence[float] | None
    ) -> list[Pass]:
        """Each answer's `mentioned` takes in the prior."""
        places, passes = self.input_config.places(windows, aspect.span), []
        priors = priors or [0] * len(places)
        least = min(_HOPELESS, max(priors, default=0))
        for (window, mention), prior in zip(places, priors, strict=True):
            if prior >= least:
                question = self.input_config.question(window, aspect.term, mention, self.tokenizer)
                answer = self.run(question)
                yes = answer.mentioned * math.exp(prior)
                answer = answer._replace(mentioned=yes / (yes + (1 - answer.mentioned)))
                passes.append((window, question, answer))
        return passes

    def _verdict(self, text: str, aspect: Aspect, passes: Sequence[Pass]) -> Verdict:
        silent = Opinion(
            aspect=aspect.span,
            term=aspect.term,
            expression=None,
            strength=0,
            confidence=1.0,
            sentence=Span.of(text, 0, 0),
            mentioned=False,
        )
        if not passes:
            return Verdict(silent, None)
        is_sure = aspect.span or not self.detects_mentions
        mentions = np.array([1.0 if is_sure else answer.mentioned[0] for *_, answer in passes])
        best, likeliest = passes[int(mentions.argmax())], float(mentions.max())
        silent = replace(silent, sentence=best[0].passage, confidence=round(1 - likeliest, 4))
        if likeliest < _MENTIONED:
            return Verdict(silent, best)
        weights = mentions * (mentions >= _MENTIONED)
        classes = np.average([answer.classes for *_, answer in passes], axis=0, weights=weights)
        confidence = round(min(1.0, likeliest * float(polarity_shares(classes).max())), 4)
        spoken = replace(
            silent, strength=strength_of(classes), confidence=confidence, mentioned=True
        )
        return Verdict(spoken, best)

    def verdicts(self, text: str, aspects: Sequence[Aspect]) -> list[Verdict]:
        """Judge a named aspect from the text around it, and any other from all that touches it."""
        windows = self.input_config.windows(text, self.tokenizer)
        priors = self._priors(text, windows, aspects)
        return [self._verdict(text, x, self._passes(windows, x, priors.get(x))) for x in aspects]

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per aspect."""
        return [verdict.opinion for verdict in self.verdicts(text, aspects)]
