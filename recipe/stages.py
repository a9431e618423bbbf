"""Steps of training that keep their results in a folder, so that a stopped run resumes."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor

from aspectly.evaluation.examples import Example
from aspectly.models.statements import VECTOR_SIZE
from aspectly.progress import tracked
from aspectly.training.joint_batches import Encoded, draw_epoch
from aspectly.training.joint_network import JointNetwork, Scores
from aspectly.training.trainer import Checkpoint, Schedule, fit
from recipe.lessons import MULTIPLE, DistillationBatch, answered, distance
from recipe.meanings import Meanings
from recipe.statement_loss import StatementTargets, full_loss
from recipe.vocabulary import Piece

ResultT = TypeVar("ResultT")
_STORED_TYPES: list[Any] = [DistillationBatch, Scores, StatementTargets, Meanings, Piece]
_LESSON_TOKENS, _LESSONS_PER_FILE = 1000, 100
_NO_NAMES = torch.zeros(0, VECTOR_SIZE)


def stored(path: Path, make: Callable[[], ResultT]) -> ResultT:
    """What the file holds, after making it if need be. A stop never leaves half of it."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(make(), partial_file := path.with_suffix(".partial"))
        partial_file.replace(path)
    with torch.serialization.safe_globals(_STORED_TYPES):
        result: ResultT = torch.load(path, mmap=True)
    return result


@dataclass
class Stages:
    """Each method runs one stage, unless the folder has its result."""

    folder: Path
    tokenizer: Tokenizer
    meanings: Meanings | None = None
    names: set[str] = field(default_factory=set)

    def learn_meanings(
        self, name: str, passages: Sequence[Example], bridge: Tensor | None = None
    ) -> Meanings:
        """Embed the passages' issue names and clauses. Any but English clauses need a `bridge`."""
        statements = [one for passage in passages for one in passage.statements or ()]
        self.names |= {one.issue for one in statements if one.kind}

        def make() -> Meanings:
            meanings = self.meanings or Meanings.empty()
            meanings.add(one.issue for one in statements)
            meanings.add((one.clause for one in statements), bridge)
            return meanings

        self.meanings = stored(self.folder / f"{name}.pt", make)
        return self.meanings

    def lessons(
        self,
        name: str,
        teacher: JointNetwork,
        texts: Sequence[Example],
        other: JointNetwork | None = None,
        share: float = 0,
    ) -> list[DistillationBatch]:
        """The teacher's answers to the texts, with a `share` of the `other` network's."""
        batches = draw_epoch(texts, self.tokenizer, _LESSON_TOKENS, random.Random(0), MULTIPLE)

        def make(start: int) -> list[DistillationBatch]:
            return list(answered(teacher, batches[start : start + _LESSONS_PER_FILE], other, share))

        starts = range(0, len(batches), _LESSONS_PER_FILE)
        return [
            lesson
            for start in tracked(starts, f"Asking the teacher: {name}, {len(batches)} batches")
            for lesson in stored(self.folder / name / f"{start}.pt", partial(make, start))
        ]

    def train(
        self,
        name: str,
        network: JointNetwork,
        schedule: Schedule,
        passages: Sequence[Example],
        lessons: Sequence[DistillationBatch] = (),
        lesson_steps: int = 0,
    ) -> None:
        """Train on labelled passages, with `lesson_steps` of the lessons spread among them."""

        def make() -> dict[str, Tensor]:
            rng, meanings = random.Random(schedule.seed), self.meanings
            epochs, multiple = range(schedule.epochs), MULTIPLE if lessons else 1
            drawn = (
                draw_epoch(passages, self.tokenizer, schedule.batch_tokens, rng, multiple)
                for _ in epochs
            )
            endless = chain.from_iterable(rng.sample(lessons, len(lessons)) for _ in count())
            batches = _interleaved(list(chain(*drawn)), list(islice(endless, lesson_steps)))
            names = meanings.stacked(sorted(self.names)) if meanings else _NO_NAMES

            def loss_of(batch: list[Encoded] | DistillationBatch, device: torch.device) -> Tensor:
                if isinstance(batch, DistillationBatch):
                    return distance(network, names, batch, device)
                return full_loss(network, meanings, names, batch, device, multiple)

            print(f"{name}: {len(batches):,} steps", flush=True)
            checkpoint = Checkpoint.of(self.folder / name, schedule, passages, lesson_steps)
            fit(network, [batches], loss_of, schedule, checkpoint)
            return network.state_dict()

        network.load_state_dict(stored(self.folder / name / "weights.pt", make))


def _interleaved(*parts: Sequence[Any]) -> list[Any]:
    placed = [(at / len(part), item) for part in parts for at, item in enumerate(part)]
    return [item for _, item in sorted(placed, key=lambda pair: pair[0])]
