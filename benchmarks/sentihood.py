"""The phrase paper's whole chain on SentiHood: phrases, then clusters, then a classifier.

Scores follow the set's usual protocol: each place in a sentence, and its four commonest aspects.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import torch
from sklearn.metrics import roc_auc_score

from aspectly import Analyzer
from aspectly.evaluation.examples import Label
from aspectly.models.questions import InputConfig
from aspectly.topics.paper import PaperCorpus, cluster_effectiveness
from aspectly.training.aspect_data import Item
from aspectly.training.habsa import PHRASE_BERT, Recipe, TrainableClassifier
from aspectly.training.habsa_batches import lessons, run
from aspectly.vectors.words import word_vectors
from benchmarks.common import seconds_for
from recipe.common import arguments, print_markdown

ASPECTS = ("general", "price", "safety", "transit-location")
_PLACES = ("LOCATION1", "LOCATION2")
# A cluster stands for an aspect if this share of the training places with its terms have it.
_MAPPED_SHARE = 0.3


@dataclass
class Target:
    """A place in a sentence: its gold strengths by aspect, and the phrases nearest to it."""

    text: str
    place: str
    gold: dict[str, int]
    phrases: list[tuple[str, str]]  # a term's key, and its phrase


def _targets(path: Path) -> Iterator[Target]:
    items, key = json.loads(path.read_bytes()), word_vectors().key
    results = Analyzer("phrases", prune=False).pipe(item["text"] for item in items)
    for item, opinions in zip(items, results, strict=True):
        text = item["text"]
        targets = {place: Target(text, place, {}, []) for place in _PLACES if place in text}
        for one in item["opinions"]:
            if one["aspect"] in ASPECTS and one["target_entity"] in targets:
                strength = 1 if one["sentiment"] == "Positive" else -1
                targets[one["target_entity"]].gold[one["aspect"]] = strength
        for found in opinions:
            if found.aspect and found.phrase and targets:
                _, nearest = min((abs(text.find(x) - found.aspect.start), x) for x in targets)
                targets[nearest].phrases.append((key(found.aspect.text), found.phrase))
        yield from targets.values()


def _aspect_of_terms(groups: Sequence[Sequence[str]], training: Sequence[Target]) -> dict[str, str]:
    cluster = {key: at for at, keys in enumerate(groups) for key in keys}
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for target in training:
        for at in {cluster[key] for key, _ in target.phrases if key in cluster}:
            votes[at].update([*target.gold, ""])
    best = {at: max(ASPECTS, key=counts.__getitem__) for at, counts in votes.items()}
    mapped = {at for at, name in best.items() if votes[at][name] >= _MAPPED_SHARE * votes[at][""]}
    return {key: best[at] for key, at in cluster.items() if at in mapped}


def _aspect_scores(targets: Sequence[Target], aspect_of: dict[str, str]) -> tuple[float, float]:
    pairs = [
        ({aspect_of[key] for key, _ in x.phrases if key in aspect_of}, set(x.gold)) for x in targets
    ]
    precision = fmean(len(found & gold) / max(1, len(found)) for found, gold in pairs if gold)
    recall = fmean(len(found & gold) / len(gold) for found, gold in pairs if gold)
    strict = 100 * fmean(found == gold for found, gold in pairs)
    return strict, 200 * precision * recall / (precision + recall)


def _items(targets: Sequence[Target], aspect_of: dict[str, str] | None) -> Iterator[Item]:
    """An aspect's own phrases; failing those the place's, and then the sentence."""
    for target in targets:
        for aspect, strength in target.gold.items():
            phrases = [] if aspect_of is None else target.phrases
            own = [x for key, x in phrases if aspect_of and aspect_of.get(key) == aspect]
            text = ". ".join(dict.fromkeys(own or [x for _, x in phrases])) or target.text
            label = replace(Label.graded(strength), term=f"{target.place} {aspect}")
            yield Item(text[:300], label)


def _sentiment_scores(recipe: Recipe, training: list[Item], test: list[Item]) -> tuple[float, ...]:
    classifier = TrainableClassifier(recipe)
    trained = seconds_for(lambda: classifier.fit(training, [], None), time.process_time)
    asked = [next(lessons([item], recipe.input_config, classifier.tokenizer)) for item in test]
    start = time.process_time()
    with torch.no_grad():
        classes = [run(classifier.network, [one], torch.device("cpu")).classes[0] for one in asked]
    taken = time.process_time() - start
    answers = defaultdict(list)
    for item, row in zip(test, classes, strict=True):
        aspect = (item.label.term or "").split()[1]
        answers[aspect].append((item.label.polarity == "positive", float(row[3] - row[1])))
    right = fmean(gold == (score > 0) for pairs in answers.values() for gold, score in pairs)
    area = fmean(roc_auc_score(*zip(*pairs, strict=True)) for pairs in answers.values())
    return 100 * right, 100 * area, trained, 1000 * taken / len(test)


def main() -> None:
    """Print the clusters' effectiveness, then the chain's figures."""
    parser = arguments(__doc__)
    parser.add_argument("--encoder", default=PHRASE_BERT.encoder)
    parser.add_argument("--learning-rate", type=float, default=PHRASE_BERT.schedule.encoder_rate)
    options = parser.parse_args()
    paths = (next(options.data.glob(f"sentihood/*{split}*")) for split in ("train", "test"))
    training, test = (list(_targets(path)) for path in paths)
    corpus = PaperCorpus({target.text for target in training})
    terms = Counter(key for target in training for key, _ in target.phrases)
    places = [[word_vectors().key(place) for place in _PLACES]]
    mappings, rows = {}, []
    for linkage in ("single", "average"):
        effectiveness = cluster_effectiveness(map(corpus.of, corpus.clusters(terms, linkage)))
        groups = corpus.categories(terms, linkage)
        mappings[linkage] = _aspect_of_terms([*groups, *places], training)
        rows.append((linkage, f"{effectiveness:.3f}", *_aspect_scores(test, mappings[linkage])))
    rows.append(("No aspect at all", "", 100 * fmean(not target.gold for target in test), 0.0))
    print_markdown(("Linkage", "Effectiveness", "Aspect accuracy", "Aspect F1"), rows)

    schedule = replace(PHRASE_BERT.schedule, encoder_rate=options.learning_rate)
    input_config = InputConfig("passage", appends_aspect=True)
    recipe = replace(
        PHRASE_BERT, encoder=options.encoder, schedule=schedule, input_config=input_config
    )
    header = ("Input", "Sentiment accuracy", "AUC", "CPU s to train", "CPU ms an answer")
    print_markdown(
        header,
        (
            (name, *_sentiment_scores(recipe, [*_items(training, by)], [*_items(test, by)]))
            for name, by in (("Phrases", mappings["average"]), ("Sentences", None))
        ),
    )


if __name__ == "__main__":
    main()
