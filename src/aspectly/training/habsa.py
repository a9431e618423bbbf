"""Train an aspect classifier: AAC-HABSA, a step of its ablation, or phrase-BERT."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from aspectly.disk.staging import check_output_folder, staged
from aspectly.evaluation.scores import Confusion
from aspectly.models.folder import CONFIG, GRAPH, TOKENIZER, write_config
from aspectly.models.habsa import KIND, Answer, strength_of
from aspectly.models.questions import InputConfig
from aspectly.progress import messages
from aspectly.text.language import ENGLISH
from aspectly.training import records
from aspectly.training.aspect_data import Item
from aspectly.training.batching import repeats, shuffled_batches
from aspectly.training.encoders import load_encoder
from aspectly.training.habsa_batches import (
    Lesson,
    evidence_loss,
    focal_loss,
    inverse_frequencies,
    lessons,
    run,
)
from aspectly.training.habsa_network import Architecture, HabsaNetwork
from aspectly.training.int8 import export_int8
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.languages import shipped_start, taught_languages
from aspectly.training.trainer import Checkpoint, History, Schedule, fit

# Stands for the encoder inside the shipped `joint` model, which needs no download.
JOINT_ENCODER = "joint"
_FILES = (GRAPH, TOKENIZER, *records.FILES, CONFIG)


@dataclass(frozen=True)
class Recipe:
    """All that decides a classifier but its data. The defaults are the AAC-HABSA paper's."""

    encoder: str = JOINT_ENCODER
    layers: int | None = None
    architecture: Architecture = field(default_factory=Architecture)
    input_config: InputConfig = field(
        default_factory=lambda: InputConfig("passage", appends_aspect=False)
    )
    schedule: Schedule = field(default_factory=lambda: Schedule(15, 2e-5, 1e-3, batch_tokens=800))
    balances_classes: bool = True
    focus: float = 2.0
    evidence_weight: float = 0.2


# The phrase paper's settings. Its batch of 32 phrases is about 250 tokens.
PHRASE_BERT = Recipe(
    encoder="google-bert/bert-base-uncased",
    architecture=Architecture(bilstm=False, attention=False, aacl=False, marks=False),
    input_config=InputConfig("phrases", appends_aspect=False),
    schedule=Schedule(3, 2e-5, 1e-3, batch_tokens=250, warm_up=0.1),
    balances_classes=False,
    focus=0.0,
)


class _Predictor(nn.Module):
    def __init__(self, network: HabsaNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, marks: Tensor, aspect: Tensor) -> tuple[Tensor, ...]:
        classes, mentioned, attention, tokens = (x[0] for x in self.network(ids, marks, aspect))
        return classes.softmax(-1), mentioned.sigmoid(), attention, tokens.softmax(-1)


class TrainableClassifier:
    """A network made to a recipe, with its tokenizer."""

    def __init__(self, recipe: Recipe, joint_folder: Path | None = None) -> None:
        torch.manual_seed(recipe.schedule.seed)
        self.recipe, self.languages = recipe, {ENGLISH}
        if recipe.encoder == JOINT_ENCODER:
            joint = TrainableJoint.from_folder(joint_folder)
            encoder, self.tokenizer = joint.network.encoder, joint.tokenizer
            if recipe.layers:
                del cast(nn.ModuleList, encoder.get_submodule("encoder.layer"))[recipe.layers :]
        else:
            kinds = ("bert", "roberta", "distilbert")
            encoder, self.tokenizer = load_encoder(recipe.encoder, kinds, recipe.layers)
        encoder.get_input_embeddings().requires_grad_(False)
        self.network = HabsaNetwork(encoder, recipe.architecture)
        self._class_weights: dict[tuple[int, ...], float] = {}

    def _lessons(self, items: Sequence[Item]) -> list[Lesson]:
        return list(lessons(items, self.recipe.input_config, self.tokenizer))

    def _batches(self, taught: list[Lesson], rng: random.Random) -> list[list[Lesson]]:
        tokens = self.recipe.schedule.batch_tokens
        return shuffled_batches(taught, lambda lesson: len(lesson.question.ids), tokens, rng)

    def _loss(self, batch: list[Lesson], device: torch.device) -> tuple[Tensor, Tensor]:
        logits, architecture = run(self.network, batch, device), self.recipe.architecture
        weights, focus = self._class_weights, self.recipe.focus
        loss = focal_loss(logits, batch, weights, focus, architecture.mention_head)
        if architecture.attention:
            loss += self.recipe.evidence_weight * evidence_loss(logits, batch)
        return loss, logits.classes

    def fit(
        self, training: Sequence[Item], validation: Sequence[Item], checkpoint: Checkpoint | None
    ) -> History:
        """Train until the validation loss stops falling, and keep the best epoch."""
        taught, held = self._lessons(training), self._lessons(validation)
        if self.recipe.balances_classes:
            self._class_weights = inverse_frequencies(taught)
        rng = random.Random(self.recipe.schedule.seed)
        epochs = [
            self._batches([one for one in taught for _ in repeats(one.weight, rng)], rng)
            for _ in range(self.recipe.schedule.epochs)
        ]
        # One divisor for all batches, or the examples in a batch of long texts would count more.
        per_batch = sum(map(len, epochs[0])) / len(epochs[0])

        def validate() -> dict[str, float]:
            loss, confusion = self._score(held)
            return {"validation_loss": loss, "validation_accuracy": confusion.accuracy}

        return fit(
            self.network,
            epochs,
            lambda batch, device: self._loss(batch, device)[0] / per_batch,
            self.recipe.schedule,
            checkpoint,
            validate if held else None,
        )

    def _score(self, held: list[Lesson]) -> tuple[float, Confusion]:
        total, confusion = 0.0, Confusion()
        device = next(self.network.parameters()).device
        for batch in self._batches(held, random.Random(0)):
            with torch.no_grad():
                loss, classes = self._loss(batch, device)
            total += loss.item()
            for lesson, row in zip(batch, np.asarray(classes.softmax(-1).cpu()), strict=True):
                if lesson.label.mentioned:
                    confusion.add(lesson.label.strengths, strength_of(row))
        return total / max(1, len(held)), confusion

    def score(self, items: Sequence[Item]) -> Confusion:
        """The network's five classes against the labels, before quantising."""
        return self._score(self._lessons(items))[1]

    def save(self, folder: Path, history: History, confusion: Confusion) -> None:
        """Write the folder that `--classifier` loads, with the records of its training."""
        input_config = self.recipe.input_config
        (window,) = input_config.windows("any words will do for a trace", self.tokenizer)
        question = input_config.question(window, "these few words", (1, 1), self.tokenizer)
        config = asdict(self.recipe)
        config["reading"] = config.pop("input_config")  # The key that saved folders have.
        config["languages"] = sorted(self.languages)
        inputs = {name: torch.tensor([values]) for name, values in asdict(question).items()}
        with staged(folder, _FILES) as stage:
            export_int8(_Predictor(self.network), inputs, Answer._fields, stage / GRAPH)
            self.tokenizer.save(str(stage / TOKENIZER), pretty=False)
            records.write(stage, history, confusion)
            write_config(stage, KIND, config)


def train_classifier(
    training: Sequence[Item], validation: Sequence[Item], output: Path, recipe: Recipe
) -> Confusion:
    """Train and write a classifier's folder. The same call resumes a stopped run."""
    check_output_folder(output, _FILES)
    has_absences = not all(item.label.mentioned for item in training)
    recipe = replace(recipe, architecture=replace(recipe.architecture, mention_head=has_absences))
    # Phrases come from the English rules, and are too short to identify.
    texts = () if recipe.input_config.context == "phrases" else {item.text for item in training}
    languages = taught_languages(texts)
    classifier = TrainableClassifier(recipe, shipped_start(languages))
    classifier.languages |= languages
    checkpoint = Checkpoint.of(output, recipe, training, validation)
    history = classifier.fit(training, validation, checkpoint)
    confusion = classifier.score(validation)
    messages.print("Exporting the int8 model.")
    classifier.save(output, history, confusion)
    checkpoint.path.unlink(missing_ok=True)
    return confusion


def as_phrases(items: Sequence[Item]) -> list[Item]:
    """Put each aspect's phrases in place of its text, for phrase-BERT."""
    from aspectly.rules.phrase_reading import Phrases, phrase_extractor

    results = phrase_extractor(None).pipe(item.text for item in items)
    return [
        replace(
            item,
            text=Phrases(item.text, found).about(item.aspect.span)[0],
            label=replace(item.label, aspect=None, expression=None, term=item.aspect.term),
        )
        for item, found in zip(items, results, strict=True)
        if item.label.mentioned
    ]
