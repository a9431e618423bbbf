"""`joint` on domains that it was not trained on, on ARTS, and after fine-tuning on a little."""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from aspectly import Analyzer
from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.evaluation.measure import score_extraction, score_polarity
from aspectly.training.cutting import cut_into_passages
from aspectly.training.joint import FINE_TUNING, train_joint
from benchmarks.common import seconds_for
from benchmarks.habsa import arts
from benchmarks.quads import quad_examples
from recipe.common import arguments, print_markdown
from recipe.labelled import LEFT_OUT, labelled

_FINE_TUNING_TEXTS = 200


def _left_out(analyzer: Analyzer, data: Path) -> Iterator[tuple[object, ...]]:
    for name, examples in {
        "Cars (model-labelled)": labelled(data, LEFT_OUT),
        "Courses (M-ABSA)": quad_examples(data / "m-absa/coursera/test.txt"),
        "Lectures (M-ABSA)": quad_examples(data / "m-absa/sight/test.txt"),
        "Groceries (OATS)": quad_examples(data / "oats/amazon_ff/quads/test.txt"),
    }.items():
        scores = score_extraction(analyzer, examples)
        yield name, scores.end_to_end.f1, scores.triplet.f1 if scores.triplet.gold else ""


def _fine_tuned(
    model: Path | None, training: list[Example], test: list[Example], triplets: bool
) -> tuple[float, ...]:
    passages = [one for example in training for one in cut_into_passages(example)]
    with TemporaryDirectory() as folder:
        tuned = Path(folder)
        taken = seconds_for(
            lambda: train_joint(passages, tuned, FINE_TUNING, model=model), process_time
        )
        scores = (score_extraction(Analyzer(model=x), test) for x in (model, tuned))
        return *((x.triplet if triplets else x.end_to_end).f1 for x in scores), taken


def _fine_tuning_row(name: str, model: Path | None, data: Path) -> tuple[object, ...]:
    if name == "courses":
        training, test = (
            quad_examples(data / f"m-absa/coursera/{x}.txt") for x in ("train", "test")
        )
        aligned = [one for one in training if all(label.aligned for label in one.labels)]
        training = random.Random(0).sample(aligned, _FINE_TUNING_TEXTS)
    else:
        folder = data / "aste-v2" / name
        training, test = (read_examples(folder / f"{x}_triplets.txt") for x in ("train", "test"))
    return name, *_fine_tuned(model, training, test, triplets=name != "courses")


def main() -> None:
    """Print the left-out domains and ARTS, or else the fine-tuning runs that are named."""
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--fine-tune", nargs="+", choices=["courses", "14res", "14lap"])
    options = parser.parse_args()
    data, model = options.data, options.model
    if options.fine_tune:
        rows = (_fine_tuning_row(name, model, data) for name in options.fine_tune)
        print_markdown(("Fine-tuned on", "F1 before", "F1 after", "CPU s"), rows)
        return
    analyzer = Analyzer(model=model)
    print_markdown(("Left-out domain", "Aspect + polarity", "Triplet"), _left_out(analyzer, data))
    for name in ("rest", "laptop"):
        accuracy = score_polarity(analyzer, arts(data / f"arts/{name}_test_enriched.json"))
        print(f"ARTS {name}: {accuracy.to_dict()['accuracy']:.1f}")


if __name__ == "__main__":
    main()
