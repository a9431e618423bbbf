"""The phrase paper's aspect figures on SentiHood: each reading of its method, and `--aspect`.

Every setting is chosen on the dev split. Scores are of the test split, in three countings.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from aspectly import Analyzer
from aspectly.evaluation.scores import Matches
from aspectly.topics.paper import PaperCorpus, cluster_effectiveness
from aspectly.vectors.clustering import Linkage
from aspectly.vectors.words import word_vectors
from benchmarks.common import precision_recall_f1
from recipe.common import arguments, print_markdown

# The set's four commonest aspects, each with the ways in which a user might ask for it.
WORDINGS = {
    "general": ("overall", "the area"),
    "price": ("price", "cost of living"),
    "safety": ("safety", "crime"),
    "transit-location": ("transport", "location"),
}
ASPECTS = tuple(WORDINGS)
READINGS = {
    "Nouns": ("noun",),
    "Opinion words": ("opinion",),
    "Nouns and opinion words": ("noun", "opinion"),
}
_PLACES = ("LOCATION1", "LOCATION2")
_LINKAGES: tuple[Linkage, ...] = ("single", "average")
_PAPERS_CLUSTERS = 11
_SIGNIFICANT_TERMS = (30, 60, 120, 240)
_SHARES = (0.2, 0.3, 0.4, 0.5, 0.6)
Groups = Sequence[Sequence[str]]
Found = list[set[str]]


class Phrase(NamedTuple):
    """A phrase, with the keys of its noun and its opinion word."""

    text: str
    noun: str
    opinion: str


@dataclass
class Target:
    """A place in a sentence: its gold strengths by aspect, and the phrases nearest to it."""

    text: str
    place: str
    gold: dict[str, int]
    phrases: list[Phrase]
    is_sentence_labelled: bool

    def terms(self, reading: str) -> list[str]:
        """The words that this reading clusters."""
        return [getattr(phrase, kind) for phrase in self.phrases for kind in READINGS[reading]]


def read_targets(data: Path, split: str, most: int | None = None) -> Iterator[Target]:
    """Each place of a split's first `most` sentences."""
    items = json.loads((data / f"sentihood/sentihood-{split}.json").read_bytes())[:most]
    results = Analyzer("phrases", prune=False).pipe(item["text"] for item in items)
    key = word_vectors().key
    for item, opinions in zip(items, results, strict=True):
        text, is_labelled = item["text"], bool(item["opinions"])
        targets = {x: Target(text, x, {}, [], is_labelled) for x in _PLACES if x in text}
        for one in item["opinions"]:
            if one["aspect"] in ASPECTS and one["target_entity"] in targets:
                strength = 1 if one["sentiment"] == "Positive" else -1
                targets[one["target_entity"]].gold[one["aspect"]] = strength
        for found in opinions:
            if found.aspect and found.expression and found.phrase and targets:
                _, nearest = min((abs(text.find(x) - found.aspect.start), x) for x in targets)
                words = found.aspect.text, found.expression.text.split()[-1]
                targets[nearest].phrases.append(Phrase(found.phrase, *map(key, words)))
        yield from targets.values()


def count_terms(targets: Sequence[Target], reading: str) -> Counter[str]:
    """How often the phrases use each term."""
    return Counter(term for target in targets for term in target.terms(reading))


def aspect_of_terms(
    groups: Groups, training: Sequence[Target], reading: str, share: float
) -> dict[str, str]:
    """A cluster stands for an aspect if this share of the training places with its terms has it."""
    groups = [*groups, [word_vectors().key(place) for place in _PLACES]]
    cluster = {key: at for at, keys in enumerate(groups) for key in keys}
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for target in training:
        for at in {cluster[key] for key in target.terms(reading) if key in cluster}:
            votes[at].update([*target.gold, ""])
    best = {at: max(ASPECTS, key=counts.__getitem__) for at, counts in votes.items()}
    mapped = {at for at, name in best.items() if votes[at][name] >= share * votes[at][""]}
    return {key: best[at] for key, at in cluster.items() if at in mapped}


def _usual_scores(targets: Sequence[Target], found: Found) -> tuple[float, float]:
    """The share of places with all four aspects right, and F1 over the places that have any."""
    pairs = [(one, set(target.gold)) for one, target in zip(found, targets, strict=True)]
    precision = fmean(len(one & gold) / max(1, len(one)) for one, gold in pairs if gold)
    recall = fmean(len(one & gold) / len(gold) for one, gold in pairs if gold)
    strict = 100 * fmean(one == gold for one, gold in pairs)
    return strict, 200 * precision * recall / (precision + recall or 1)


def _matches(decisions: Sequence[tuple[bool, bool]]) -> Matches:
    annotated, extracted = map(sum, zip(*decisions, strict=True))
    return Matches(sum(map(all, decisions)), annotated, extracted)


def _table_5_scores(decisions: Sequence[tuple[bool, bool]]) -> tuple[float, float]:
    """Accuracy and F1 from the paper's confusion matrix, of (annotated, extracted) pairs."""
    return 100 * fmean(gold == one for gold, one in decisions), _matches(decisions).f1


def _decisions(
    targets: Sequence[Target], found: Found, aspects: Sequence[str] = ASPECTS
) -> list[tuple[bool, bool]]:
    pairs = zip(targets, found, strict=True)
    return [(aspect in x.gold, aspect in one) for x, one in pairs for aspect in aspects]


def _found(targets: Sequence[Target], reading: str, aspect_of: dict[str, str]) -> Found:
    return [{aspect_of[key] for key in x.terms(reading) if key in aspect_of} for x in targets]


def _asked(analyzer: Analyzer, targets: Sequence[Target], wording: dict[str, str]) -> Found:
    """`--aspect` knows no places, so both places of a sentence get its answer."""
    texts = list(dict.fromkeys(target.text for target in targets))
    answers = dict(zip(texts, analyzer.pipe(texts, wording.values()), strict=True))
    aspect_of = {words: aspect for aspect, words in wording.items()}
    return [{aspect_of[x.term or ""] for x in answers[t.text] if x.mentioned} for t in targets]


def _best_wording(analyzer: Analyzer, dev: Sequence[Target], aspect: str) -> str:
    def f1(words: str) -> float:
        return _table_5_scores(_decisions(dev, _asked(analyzer, dev, {aspect: words}), [aspect]))[1]

    return max(WORDINGS[aspect], key=f1)


def _methods(
    corpus: PaperCorpus, training: list[Target], dev: list[Target], test: list[Target]
) -> Iterator[tuple[str, str, Found]]:
    def chosen(reading: str, groupings: dict[str, Groups]) -> tuple[str, Found]:
        tried = {
            f"{name}, share {share}": aspect_of_terms(groups, training, reading, share)
            for (name, groups), share in product(groupings.items(), _SHARES)
        }
        best = max(tried, key=lambda x: sum(_usual_scores(dev, _found(dev, reading, tried[x]))))
        return best, _found(test, reading, tried[best])

    for reading in READINGS:
        terms = count_terms(training, reading)
        groupings: dict[str, Groups] = {
            f"{linkage}, {most} terms": corpus.categories(terms, linkage, _PAPERS_CLUSTERS, most)
            for linkage, most in product(_LINKAGES, _SIGNIFICANT_TERMS)
        }
        yield reading, *chosen(reading, groupings)
    both = "Nouns and opinion words"
    alone = [[term] for term in count_terms(training, both)]
    yield "Both, unclustered", *chosen(both, {"each term alone": alone})
    analyzer = Analyzer()
    wording = {aspect: _best_wording(analyzer, dev[:300], aspect) for aspect in ASPECTS}
    yield "--aspect", ", ".join(wording.values()), _asked(analyzer, test, wording)
    yield "No aspect at all", "", [set() for _ in test]


def _sentence_rows(test: Sequence[Target]) -> Iterator[tuple[object, ...]]:
    labelled = {target.text: target.is_sentence_labelled for target in test}
    with_phrases = {target.text for target in test if target.phrases}
    for name, extracted in (("Has a phrase", with_phrases), ("Always yes", set(labelled))):
        yield name, *_table_5_scores([(gold, text in extracted) for text, gold in labelled.items()])


def main() -> None:
    """Print the clusters' effectiveness, then the aspect figures."""
    data = arguments(__doc__).parse_args().data
    training, dev, test = (list(read_targets(data, split)) for split in ("train", "dev", "test"))
    corpus, nouns = PaperCorpus({x.text for x in training}), count_terms(training, "Nouns")
    effectiveness = (
        (x, f"{cluster_effectiveness(map(corpus.of, corpus.clusters(nouns, x))):.3f}")
        for x in _LINKAGES
    )
    print_markdown(("Linkage", "Effectiveness"), effectiveness)
    methods = list(_methods(corpus, training, dev, test))
    print_markdown(
        ("Method", "Chosen on dev", "Usual: accuracy", "F1", "Table 5: accuracy", "F1"),
        (
            (name, choice, *_usual_scores(test, found), *_table_5_scores(_decisions(test, found)))
            for name, choice, found in methods
        ),
    )
    print_markdown(
        ("Precision / recall / F1", *ASPECTS),
        (
            (name, *(precision_recall_f1(_matches(_decisions(test, found, [x]))) for x in ASPECTS))
            for name, _, found in methods
        ),
    )
    print_markdown(("Has the sentence any aspect?", "Accuracy", "F1"), _sentence_rows(test))


if __name__ == "__main__":
    main()
