"""Run an analyzer over labelled texts and score it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from aspectly.analyzer import Analyzer
from aspectly.errors import InputError
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Example
from aspectly.evaluation.scores import Accuracy, Confusion, ExtractionScores
from aspectly.opinion import Offsets, Opinion, Polarity, Span
from aspectly.parallel import map_each
from aspectly.progress import tracked

Figures = dict[str, dict[str, float]]
# How an aspect is scored in a text whose language is not read.
_UNREAD = Opinion(
    aspect=None,
    term=None,
    expression=None,
    strength=0,
    confidence=0,
    sentence=Span("", 0, 0),
    mentioned=False,
)


def score_extraction(analyzer: Analyzer, examples: Sequence[Example]) -> ExtractionScores:
    """Score what the analyzer finds by itself."""
    scores = ExtractionScores()
    results = analyzer.pipe(example.text for example in examples)
    for example, opinions in zip(tracked(examples, "Extracting"), results, strict=True):
        scores.add(example, opinions)
    return scores


def _verdicts(analyzer: Analyzer, example: Example) -> list[bool]:
    """Whether each gold aspect that has one polarity gets it. One that cannot be asked is wrong."""
    polarities: defaultdict[Offsets, set[Polarity]] = defaultdict(set)
    for label in example.labels:
        if label.aspect and label.polarity:
            polarities[label.aspect].add(label.polarity)
    gold = {aspect: found.pop() for aspect, found in polarities.items() if len(found) == 1}

    def verdicts(aspects: list[Offsets]) -> list[bool]:
        try:
            opinions = analyzer.classify(example.text, aspects)
        except InputError:
            return [verdicts([one])[0] for one in aspects] if len(aspects) > 1 else [False]
        if opinions.reason:
            return [False] * len(aspects)
        return [found.polarity == gold[one] for one, found in zip(aspects, opinions, strict=True)]

    return verdicts(list(gold))


def score_polarity(analyzer: Analyzer, examples: Sequence[Example]) -> Accuracy:
    """Score the polarity that the analyzer gives to the gold aspects."""
    accuracy = Accuracy()
    pending = tracked(examples, "Classifying")
    for verdicts in map_each(partial(_verdicts, analyzer), pending, analyzer.threads):
        for verdict in verdicts:
            accuracy.add(verdict)
    return accuracy


def score_asked(analyzer: Analyzer, examples: Sequence[Example]) -> Figures:
    """Score aspects that are asked by name. One wrongly called unmentioned has a wrong polarity."""

    def answers(example: Example) -> list[Opinion]:
        terms = [label.term or "" for label in example.asked]
        return analyzer.classify(example.text, terms) or [_UNREAD] * len(terms)

    asked = [example for example in examples if example.asked]
    mentioned, polarity, strength = Accuracy(), Accuracy(), Confusion()
    results = map_each(answers, tracked(asked, "Asking"), analyzer.threads)
    for example, opinions in zip(asked, results, strict=True):
        for label, opinion in zip(example.asked, opinions, strict=True):
            mentioned.add(label.mentioned == opinion.mentioned)
            if label.polarity:
                polarity.add(opinion.mentioned and label.polarity == opinion.polarity)
            if label.strong is not None:
                strength.add(label.strengths, opinion.strength)
    scores = {"mentioned": mentioned.to_dict(), "asked_polarity": polarity.to_dict()}
    scores["asked_strength"] = strength.to_dict()
    return {name: figures for name, figures in scores.items() if figures["gold"]}


def _figures(analyzer: Analyzer, examples: Sequence[Example]) -> Figures:
    if not any(example.coverage for example in examples):
        return score_asked(analyzer, examples)
    scores = score_extraction(analyzer, examples)
    figures = {
        "term": scores.term.to_dict(),
        "polarity": score_polarity(analyzer, examples).to_dict(),
        "end_to_end": scores.end_to_end.to_dict(),
    }
    if scores.triplet.gold:
        figures["triplet"] = scores.triplet.to_dict()
    return figures | score_asked(analyzer, examples)


def evaluate(analyzer: Analyzer, examples: Sequence[Example]) -> dict[str, Figures]:
    """Every score, on the text as given and, for a tokenised set, on detokenised text."""
    forms = {"as_given": _figures(analyzer, examples)}
    if any(example.tokenised for example in examples):
        forms["detokenised"] = _figures(analyzer, [detokenise(example) for example in examples])
    return forms
