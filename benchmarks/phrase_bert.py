"""Phrase-BERT and its paper's baselines, beside the same classifier on whole sentences.

Each is given the gold aspects, of SentiHood or of ASTE-V2's restaurants. The same command resumes.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
from sklearn.metrics import roc_auc_score

from aspectly.evaluation.examples import Label
from aspectly.models.questions import InputConfig
from aspectly.topics.paper import PaperCorpus
from aspectly.training import aspect_data
from aspectly.training.aspect_data import Item
from aspectly.training.habsa import PHRASE_BERT, TrainableClassifier, as_phrases
from aspectly.training.habsa_batches import lessons, run
from benchmarks.baselines import PHRASE_BASELINES, confusion_of
from benchmarks.experiments import Experiment, Scores, Split, experiment_arguments, spreads
from benchmarks.sentihood import Target, aspect_of_terms, count_terms, read_targets
from recipe.common import print_markdown

_KEYS = ("accuracy", "macro_f1", "auc", "seconds", "ms")


def _items(targets: Sequence[Target], aspect_of: dict[str, str] | None) -> Iterator[Item]:
    """An aspect's own phrases; failing those the place's, and then the sentence."""
    for target in targets:
        for aspect, strength in target.gold.items():
            phrases = [] if aspect_of is None else target.phrases
            own = [x for x in phrases if aspect_of and aspect_of.get(x.noun) == aspect]
            text = ". ".join(dict.fromkeys(x.text for x in own or phrases)) or target.text
            label = replace(Label.graded(strength), term=f"{target.place} {aspect}")
            yield Item(text[:300], label)


def _sentihood(data: Path, most: int | None) -> tuple[Split, Split]:
    training, test = (list(read_targets(data, split, most)) for split in ("train", "test"))
    corpus = PaperCorpus({target.text for target in training})
    groups = corpus.categories(count_terms(training, "Nouns"), "average")
    phrases, sentences = (
        Split([*_items(training, aspect_of)], [*_items(test, aspect_of)])
        for aspect_of in (aspect_of_terms(groups, training, "Nouns", share=0.3), None)
    )
    return phrases, sentences


def _restaurants(data: Path, most: int | None) -> tuple[Split, Split]:
    training, test = (
        aspect_data.checked(aspect_data.read_labelled([path]))[:most]
        for path in (data / f"aste-v2/14res/{x}_triplets.txt" for x in ("train", "test"))
    )
    return Split(as_phrases(training), as_phrases(test)), Split(training, test)


def _sentihood_scores(classifier: TrainableClassifier, test: Sequence[Item]) -> Scores:
    """Positive against negative. AUC is the mean over the four aspects, as is usual."""
    config, tokenizer = classifier.recipe.input_config, classifier.tokenizer
    asked = [next(lessons([item], config, tokenizer)) for item in test]
    start = time.process_time()
    with torch.no_grad():
        classes = [run(classifier.network, [one], torch.device("cpu")).classes[0] for one in asked]
    taken = time.process_time() - start
    margins, answers = [float(row[3] - row[1]) for row in classes], defaultdict(list)
    for item, margin in zip(test, margins, strict=True):
        answers[item.aspect.term.split()[1]].append((item.label.polarity == "positive", margin))
    area = fmean(roc_auc_score(*zip(*pairs, strict=True)) for pairs in answers.values())
    scores = confusion_of(test, [1 if margin > 0 else -1 for margin in margins]).to_dict()
    return scores | {"auc": 100 * area, "ms": 1000 * taken / len(test)}


def _rows(
    experiment: Experiment, is_sentihood: bool, phrases: Split, sentences: Split
) -> Iterator[tuple[object, ...]]:
    for name, method in PHRASE_BASELINES.items():
        if runs := experiment.baseline(name, method, phrases):
            yield f"{name}, phrases", *spreads(runs, *_KEYS)
    for name, split in (("Encoder, phrases", phrases), ("Encoder, sentences", sentences)):
        if is_sentihood:
            recipe = replace(PHRASE_BERT, input_config=InputConfig("passage", appends_aspect=True))
            runs = experiment.network(name, recipe, split, False, _sentihood_scores)
        else:
            runs = experiment.network(name, PHRASE_BERT, split, stops_early=False)
        if runs:
            yield name, *spreads(runs, *_KEYS)


def main() -> None:
    """Print one set's table."""
    parser = experiment_arguments(__doc__)
    parser.add_argument("set", choices=["sentihood", "restaurants"])
    options = parser.parse_args()
    is_sentihood = options.set == "sentihood"
    splits = (_sentihood if is_sentihood else _restaurants)(options.data, options.items)
    header = ("Classifier", "Accuracy", "Macro-F1", "AUC", "CPU s to train", "CPU ms an answer")
    print_markdown(header, _rows(Experiment(options), is_sentihood, *splits))


if __name__ == "__main__":
    main()
