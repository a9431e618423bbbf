"""The AAC-HABSA paper's experiment: baselines, ablation, encoders, and splits that leak.

Each part takes many hours on a CPU. The same command resumes it.
"""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.stats import ttest_rel

from aspectly.models.habsa import HabsaModel
from aspectly.training import aspect_data
from aspectly.training.habsa import Recipe, TrainableClassifier, train_classifier
from aspectly.training.habsa_network import Architecture
from aspectly.training.trainer import Schedule
from benchmarks import stars
from benchmarks.baselines import CLASSICAL, HABSA_BASELINES
from benchmarks.common import seconds_for
from benchmarks.experiments import Experiment, Scores, Split, experiment_arguments, spreads
from recipe.common import print_markdown

_MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
FULL = Recipe(_MINI_LM, schedule=Schedule(15, 5e-5, 1e-3, batch_tokens=800))
SMALL = Recipe(_MINI_LM, layers=2, schedule=Schedule(2, 2e-4, 2e-3, batch_tokens=400))
ENCODERS = (
    "distilbert/distilbert-base-uncased",
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
)
_BACKBONE = Architecture(bilstm=False, attention=False, aacl=False, marks=False)
_PAPERS = Architecture(marks=False)
ABLATION = {
    "Backbone": _BACKBONE,
    "+ BiLSTM": replace(_BACKBONE, bilstm=True),
    "+ aspect attention": replace(_BACKBONE, bilstm=True, attention=True),
    "+ AACL": _PAPERS,
}
EXTRA_STEP = {
    "stars": {"Backbone + attention": replace(_BACKBONE, attention=True)},
    "mams": {"+ mention marks": Architecture()},
}
_COMPARED_WITH = ("Backbone", "+ aspect attention")
_SMALL_ITEMS = 1000
_KEYS = ("accuracy", "macro_f1", "epochs")
_COLUMNS = ("Accuracy", "Macro-F1", "Epochs")
Rows = Iterator[tuple[object, ...]]


def _mams(data: Path, size: int | None) -> Split:
    """Whole sentences, so that each comes with aspects that differ."""
    training, test = (
        aspect_data.checked(aspect_data.read_labelled(data / f"mams/ATSA/{x}.xml" for x in names))
        for names in (("train", "val"), ("test",))
    )
    return Split(training[:size], test[: size and size // 2])


def _star_splits(options: Namespace) -> dict[str, Split]:
    return stars.splits(stars.read_rows(options.data)[: options.items and options.items * 5 // 4])


def _split(options: Namespace) -> Split:
    size = options.items or (_SMALL_ITEMS if options.small else None)
    if options.part == "mams":
        split = _mams(options.data, size)
    elif options.small and size:
        split = stars.short_reviews(options.data, size)
    else:
        split = _star_splits(options)[stars.CLEAN]
    print(f"{len(split.training):,} items to train on and {len(split.test):,} to test\n")
    return split


def _p_value(runs: list[Scores], others: list[Scores]) -> str:
    if runs is others or not len(runs) == len(others) > 1:
        return ""
    f1s = ([run["macro_f1"] for run in side] for side in (runs, others))
    return f"{ttest_rel(*f1s).pvalue:.3f}"


def _ablation(options: Namespace, split: Split) -> Rows:
    experiment, recipe = Experiment(options), SMALL if options.small else FULL
    for name, method in HABSA_BASELINES.items():
        if runs := experiment.baseline(name, method, split):
            yield name, *spreads(runs, *_KEYS), "", ""
    done: dict[str, list[Scores]] = {}
    for name, architecture in (ABLATION | EXTRA_STEP[options.part]).items():
        if options.steps and name not in options.steps:
            continue
        done[name] = experiment.network(name, replace(recipe, architecture=architecture), split)
        if runs := done[name]:
            tests = (_p_value(runs, done.get(other, [])) for other in _COMPARED_WITH)
            yield name, *spreads(runs, *_KEYS), *tests


def _encoders(options: Namespace, split: Split) -> Rows:
    experiment = Experiment(options)
    for name in filter(CLASSICAL.__contains__, HABSA_BASELINES):
        yield name, "", *spreads(experiment.baseline(name, CLASSICAL[name], split), *_KEYS)
    for encoder in [options.encoder] if options.encoder else ENCODERS:
        for balances in (True, False):
            recipe = Recipe(encoder, architecture=_PAPERS, balances_classes=balances)
            if runs := experiment.network(Path(encoder).name, recipe, split):
                yield encoder, "yes" if balances else "no", *spreads(runs, *_KEYS)


def _leaks(options: Namespace) -> Rows:
    experiment = Experiment(options)
    # The claim is of accuracy, which class weights would lower.
    recipe = replace(FULL, architecture=_PAPERS, balances_classes=False)
    for name, split in _star_splits(options).items():
        trained = {item.text for item in split.training}
        seen = 100 * sum(item.text in trained for item in split.test) / len(split.test)
        cells = name, len(split.training) + len(split.test), seen
        for method in ("Commonest class", "SVM", "SVM with a look-up"):
            runs = experiment.baseline(method, CLASSICAL[method], split)
            yield *cells, method, *spreads(runs, *_KEYS)
        if runs := experiment.network("Leaks", recipe, split):
            yield *cells, "AAC-HABSA", *spreads(runs, *_KEYS)


def _cost(encoder: str, split: Split) -> tuple[object, ...]:
    recipe = Recipe(encoder, schedule=Schedule(1, 5e-5, 1e-3, batch_tokens=200))
    with TemporaryDirectory() as folder:
        train_classifier(*split.held_out(), Path(folder), recipe)
        model = HabsaModel(Path(folder))
    taken = seconds_for(lambda: [model.classify(x.text, [x.aspect]) for x in split.test])
    network = TrainableClassifier(recipe).network
    whole, inner = (sum(p.numel() for p in m.parameters()) for m in (network, network.encoder))
    extra = f"{(whole - inner) / 1e6:.2f}M ({(whole - inner) / inner:.1%})"
    return encoder, extra, 1000 * taken / len(split.test)


def main() -> None:
    """Print one part's table."""
    parser = experiment_arguments(__doc__)
    parser.add_argument("part", choices=["stars", "mams", "encoders", "leaks", "cost"])
    parser.add_argument("--small", action="store_true", help="1,000 items, 2 layers and 2 epochs")
    steps = [*ABLATION, *chain(*EXTRA_STEP.values())]
    parser.add_argument("--steps", nargs="+", choices=steps, help="only these of the ablation")
    options = parser.parse_args()
    if options.part == "leaks":
        print_markdown(("Rows", "Count", "% of test seen", "Method", *_COLUMNS), _leaks(options))
    elif options.part == "encoders":
        print_markdown(("Method", "Class weights", *_COLUMNS), _encoders(options, _split(options)))
    elif options.part == "cost":
        split = stars.short_reviews(options.data, options.items or 100)
        costs = (_cost(x, split) for x in ([options.encoder] if options.encoder else ENCODERS))
        print_markdown(("Encoder", "Extra parameters", "ms an answer, int8"), costs)
    else:
        tests = (f"p against {name}" for name in _COMPARED_WITH)
        print_markdown(("Method", *_COLUMNS, *tests), _ablation(options, _split(options)))


if __name__ == "__main__":
    main()
