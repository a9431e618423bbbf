import pytest

from aspectly.evaluation.examples import Label
from aspectly.training import trainer
from aspectly.training.aspect_data import Item
from aspectly.training.habsa import Recipe, TrainableClassifier
from benchmarks import stars
from benchmarks.experiments import Experiment, Split, experiment_arguments

PARTS = "hull mast sail deck keel boom rope flag bell oar".split()


def test_an_experiment_resumes_and_keeps_each_run(tiny_encoder, tmp_path, monkeypatch):
    words = {"Superb": 2, "Poor": -1}
    items = [Item(f"{x} {part}", Label.graded(words[x])) for x in words for part in PARTS]
    recipe = Recipe(str(tiny_encoder), schedule=trainer.Schedule(2, 1e-3, 1e-3, batch_tokens=40))
    real_loss, steps, stop_at = TrainableClassifier._loss, [], None

    def loss(self, *arguments):
        if self.network.training:
            if len(steps) == stop_at:
                raise KeyboardInterrupt
            steps.append(1)
        return real_loss(self, *arguments)

    def losses(folder, *more):
        steps.clear()
        words = ["data", "--results", str(tmp_path / folder), "--seeds", "2", *more]
        runs = Experiment(experiment_arguments("").parse_args(words)).network(
            "Tiny",
            recipe,
            Split(items, items),
            scorer=lambda classifier, _: {"weights": classifier.network.output.weight.sum().item()},
        )
        return [run["weights"] for run in runs], len(steps)

    monkeypatch.setattr(TrainableClassifier, "_loss", loss)
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", -1)
    unbroken, total = losses("unbroken")
    assert unbroken[0] != unbroken[1]
    stop_at = total - 1
    with pytest.raises(KeyboardInterrupt):
        losses("stopped")
    stop_at = None
    assert losses("stopped") == (unbroken, 1)
    assert losses("stopped") == (unbroken, 0)
    assert losses("stopped", "--learning-rate", "0.01")[0] != unbroken
    assert {path.suffix for path in (tmp_path / "stopped").iterdir()} == {".json"}


def test_only_the_leaky_splits_test_on_training_texts():
    rows = [(f"The {a} is good, but the {b} is bad.", 1) for a in PARTS[:5] for b in PARTS[5:]]
    splits = stars.splits(rows + rows)
    for split in splits.values():
        training, validation = ({item.text for item in part} for part in split.held_out())
        assert bool(training & {item.text for item in split.test}) == split.leaks
        assert bool(training & validation) == split.leaks
    assert [len(x.training) + len(x.test) for x in splits.values()] == [25, 50, 50, 50, 100]
