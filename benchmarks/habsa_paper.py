"""The AAC-HABSA paper's experiment: baselines and ablation over five seeds, and its encoders.

The defaults are sized for two cores. Raise --items, --layers and --epochs where there is more.
"""

import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from scipy.stats import ttest_rel

from aspectly.evaluation.scores import Confusion
from aspectly.models.habsa import HabsaModel
from aspectly.training import aspect_data
from aspectly.training.aspect_data import Item
from aspectly.training.habsa import Recipe, TrainableClassifier, train_classifier
from aspectly.training.habsa_network import Architecture
from aspectly.training.trainer import Schedule
from benchmarks.baselines import HABSA_BASELINES, Method, confusion_of
from benchmarks.common import seconds_for
from recipe.common import arguments, print_markdown

SEEDS = range(5)
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODERS = (
    "distilbert/distilbert-base-uncased",
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
)
_BACKBONE = Architecture(bilstm=False, attention=False, aacl=False, marks=False)
ABLATION = {
    "Backbone": _BACKBONE,
    "+ BiLSTM": replace(_BACKBONE, bilstm=True),
    "+ aspect attention": replace(_BACKBONE, bilstm=True, attention=True),
    "+ AACL": Architecture(marks=False),
}
EXTRA_STEP = {
    "stars": {"Backbone + attention": replace(_BACKBONE, attention=True)},
    "mams": {"+ mention marks": Architecture()},
}
_LONGEST_REVIEW = 120
Split = tuple[list[Item], list[Item]]


def _stars(data: Path, size: int) -> Split:
    """Short, distinct reviews in their natural mix of stars, one noun aspect each."""
    strengths = aspect_data.read_stars(
        data / "amazon-stars/cell-phones-reviews.csv.gz", "rating", None
    )
    short = [text for text in strengths if len(text) <= _LONGEST_REVIEW and text.isascii()]
    short = [text for text in short if any(map(str.isalnum, text))]
    chosen = random.Random(0).sample(short, min(len(short), size + size // 2))
    items = aspect_data.with_noun_aspects({text: strengths[text] for text in chosen}, most=1)
    return items[: len(items) * 2 // 3], items[len(items) * 2 // 3 :]


def _mams(data: Path, size: int) -> Split:
    """Whole sentences, so that each comes with aspects that differ."""
    training, test = (
        aspect_data.checked(aspect_data.read_labelled([data / f"mams/ATSA/{name}.xml"]))
        for name in ("train", "test")
    )
    return training[:size], test[: size // 2]


def _neural(recipe: Recipe, training: Sequence[Item], test: Sequence[Item], seed: int) -> Confusion:
    classifier = TrainableClassifier(replace(recipe, schedule=replace(recipe.schedule, seed=seed)))
    classifier.fit(*aspect_data.hold_out(training), None)
    return classifier.score(test)


def _spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f} ± {stdev(values):.1f}"


def _grid(options: Namespace, split: Split) -> Iterator[tuple[object, ...]]:
    schedule = Schedule(options.epochs, 2e-4, 2e-3, batch_tokens=400)
    small = Recipe(SMALL_ENCODER, options.layers, schedule=schedule)
    methods: dict[str, Method] = dict(HABSA_BASELINES) if options.part == "stars" else {}
    for name, architecture in (ABLATION | EXTRA_STEP[options.part]).items():
        methods[name] = partial(_neural, replace(small, architecture=architecture))
    f1s: dict[str, list[float]] = {}
    for name, method in methods.items():
        runs = [method(*split, seed).to_dict() for seed in SEEDS]
        if not f1s:
            yield "Commonest class", runs[0]["majority"], "", "", ""
        f1s[name] = [run["macro_f1"] for run in runs]
        tests = (
            f"{ttest_rel(f1s[name], f1s[other]).pvalue:.3f}"
            if other in f1s and other != name
            else ""
            for other in ("Backbone", "+ aspect attention")
        )
        yield name, _spread([run["accuracy"] for run in runs]), _spread(f1s[name]), *tests


def _encoder_row(name: str, options: Namespace, split: Split) -> tuple[object, ...]:
    training, test = split
    recipe = Recipe(name, schedule=Schedule(options.epochs, 5e-5, 1e-3, batch_tokens=200))
    with TemporaryDirectory() as folder:
        train_classifier(*aspect_data.hold_out(training), Path(folder), recipe)
        model = HabsaModel(Path(folder))
    found: list[int] = []
    answers = (model.classify(item.text, [item.aspect])[0].strength for item in test)
    taken = seconds_for(lambda: found.extend(answers))
    scores = confusion_of(test, found).to_dict()
    network = TrainableClassifier(recipe).network
    whole, encoder = (sum(p.numel() for p in m.parameters()) for m in (network, network.encoder))
    extra = f"{(whole - encoder) / 1e6:.2f}M ({(whole - encoder) / encoder:.1%})"
    figures = (scores[key] for key in ("accuracy", "macro_f1", "majority"))
    return name, *figures, extra, 1000 * taken / len(test)


def main() -> None:
    """Print one part's table."""
    parser = arguments(__doc__)
    parser.add_argument("part", choices=["stars", "mams", "encoders"])
    parser.add_argument("--items", type=int, default=1000, help="how many to train on")
    parser.add_argument("--layers", type=int, default=2, help="of the grid's encoder")
    parser.add_argument("--epochs", type=int, default=2)
    options = parser.parse_args()
    split = (_mams if options.part == "mams" else _stars)(options.data, options.items)
    print(f"{len(split[0]):,} items to train on and {len(split[1]):,} to test\n")
    header: Sequence[str]
    if options.part == "encoders":
        header = ("Encoder", "Accuracy", "Macro-F1", "Commonest", "Extra parameters", "ms, int8")
        print_markdown(header, (_encoder_row(name, options, split) for name in ENCODERS))
    else:
        header = ("Method", "Accuracy", "Macro-F1", "p, against backbone", "p, against attention")
        print_markdown(header, _grid(options, split))


if __name__ == "__main__":
    main()
