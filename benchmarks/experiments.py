"""Long experiments that can be stopped: each run's scores are kept, and a stopped run resumes."""

import json
import math
import re
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev

from aspectly.training.aspect_data import Item, hold_out
from aspectly.training.habsa import Recipe, TrainableClassifier
from aspectly.training.trainer import Checkpoint
from benchmarks.baselines import CLASSICAL, Method
from recipe.common import arguments

Scores = dict[str, float]
Scorer = Callable[[TrainableClassifier, Sequence[Item]], Scores]
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Split:
    """Items to train on and to test. If it `leaks`, validation items are drawn as carelessly."""

    training: list[Item]
    test: list[Item]
    leaks: bool = False

    def held_out(self) -> tuple[list[Item], list[Item]]:
        """The training items less a tenth, and that tenth."""
        if not self.leaks:
            return hold_out(self.training)
        cut = len(self.training) // 10
        return self.training[cut:], self.training[:cut]


def experiment_arguments(description: str | None) -> ArgumentParser:
    """A parser with the options that `Experiment` reads."""
    parser = arguments(description)
    parser.add_argument("--results", type=Path, default=Path("out/papers"), help="where runs stay")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--encoder", help="a name or folder, in place of the experiment's own")
    parser.add_argument("--learning-rate", type=float, help="of the encoder")
    parser.add_argument("--epochs", type=int, help="at most")
    parser.add_argument("--items", type=int, help="how many to train on")
    parser.add_argument("--classical", action="store_true", help="train no network")
    return parser


def _confusion_scores(classifier: TrainableClassifier, test: Sequence[Item]) -> Scores:
    return classifier.score(test).to_dict()


class Experiment:
    """Runs each method once for each seed, unless the results folder has that run."""

    def __init__(self, options: Namespace) -> None:
        self._options, self._seeds = options, range(options.seeds)

    def _kept(self, name: str, run: Callable[[Checkpoint], Scores], *inputs: object) -> Scores:
        # Other data or settings make another run, so no stale score is ever shown.
        key = Checkpoint.of(self._options.results, name, *inputs)
        stem = re.sub(r"\W+", "-", name.lower()).strip("-") + f"-{key.run[:16]}"
        path = key.path.with_name(f"{stem}.json")
        checkpoint = replace(key, path=path.with_suffix(".pt"))
        if not path.exists():
            record = {"format_version": _FORMAT_VERSION, "scores": run(checkpoint)}
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(record))
            partial.replace(path)
        checkpoint.path.unlink(missing_ok=True)
        scores: Scores = json.loads(path.read_bytes())["scores"]
        return scores

    def baseline(self, name: str, method: Method, split: Split) -> list[Scores]:
        """A classical method's one run, or a recurrent one's for each seed."""

        def run(seed: int) -> Scores:
            inputs = split.training, split.test, seed
            return self._kept(name, lambda _: method(*inputs).to_dict(), *inputs)

        if name in CLASSICAL:
            return [run(0)]
        return [] if self._options.classical else list(map(run, self._seeds))

    def network(
        self,
        name: str,
        recipe: Recipe,
        split: Split,
        stops_early: bool = True,
        scorer: Scorer = _confusion_scores,
    ) -> list[Scores]:
        """A run for each seed. Only held-out training items choose the epoch."""
        options = self._options
        parts = split.held_out() if stops_early else (split.training, [])

        def run(seed: int) -> Scores:
            schedule = replace(
                recipe.schedule,
                seed=seed,
                epochs=options.epochs or recipe.schedule.epochs,
                encoder_rate=options.learning_rate or recipe.schedule.encoder_rate,
            )
            seeded = replace(recipe, encoder=options.encoder or recipe.encoder, schedule=schedule)

            def train(checkpoint: Checkpoint) -> Scores:
                classifier = TrainableClassifier(seeded)
                # The time that a stopped run took is lost.
                start = math.nan if checkpoint.path.exists() else time.process_time()
                history = classifier.fit(*parts, checkpoint)
                cost = {"epochs": len(history), "seconds": time.process_time() - start}
                return scorer(classifier, split.test) | cost

            return self._kept(name, train, seeded, parts, split.test)

        return [] if options.classical else list(map(run, self._seeds))


def spreads(runs: Sequence[Scores], *keys: str) -> list[str]:
    """A cell for each key: the mean of the runs that have it, with their deviation."""
    columns = ([run[key] for run in runs if math.isfinite(run.get(key, math.nan))] for key in keys)
    return [
        f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if values[1:] else "") if values else ""
        for values in columns
    ]
