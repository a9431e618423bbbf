"""Phrase-BERT and its paper's baselines, beside the same classifier on whole sentences.

Each is given the gold aspects of ASTE-V2's restaurants.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aspectly.training import aspect_data
from aspectly.training.aspect_data import Item
from aspectly.training.habsa import PHRASE_BERT, Recipe, TrainableClassifier, as_phrases
from benchmarks.baselines import PHRASE_BASELINES
from benchmarks.common import seconds_for
from recipe.common import arguments, print_markdown


def _bert(recipe: Recipe, training: Sequence[Item], test: Sequence[Item]) -> tuple[float, ...]:
    classifier = TrainableClassifier(recipe)
    taken = seconds_for(lambda: classifier.fit(training, [], None), time.process_time)
    scores = classifier.score(test).to_dict()
    return scores["accuracy"], scores["macro_f1"], taken


def _rows(recipe: Recipe, training: list[Item], test: list[Item]) -> Iterator[tuple[object, ...]]:
    phrases = as_phrases(training), as_phrases(test)
    for name, method in PHRASE_BASELINES.items():
        scores = method(*phrases, 0).to_dict()
        yield f"{name}, phrases", scores["accuracy"], scores["macro_f1"], ""
    yield "Encoder, phrases", *_bert(recipe, *phrases)
    yield "Encoder, sentences", *_bert(recipe, training, test)


def main() -> None:
    """Print the table."""
    parser = arguments(__doc__)
    parser.add_argument("--encoder", default=PHRASE_BERT.encoder)
    parser.add_argument("--learning-rate", type=float, default=PHRASE_BERT.schedule.encoder_rate)
    parser.add_argument("--items", type=int, help="how many to train on")
    options = parser.parse_args()
    training, test = (
        aspect_data.checked(aspect_data.read_labelled([path]))
        for path in (options.data / f"aste-v2/14res/{x}_triplets.txt" for x in ("train", "test"))
    )
    schedule = replace(PHRASE_BERT.schedule, encoder_rate=options.learning_rate)
    recipe = replace(PHRASE_BERT, encoder=options.encoder, schedule=schedule)
    header = ("Classifier", "Accuracy", "Macro-F1", "CPU s to train")
    print_markdown(header, _rows(recipe, training[: options.items], test))


if __name__ == "__main__":
    main()
