"""Whether an opinion is right, and how well its confidence says so."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.evaluation.scores import as_label
from aspectly.opinion import Opinion


def _agrees(found: Label, gold: Label) -> bool:
    one, other = found.expression, gold.expression
    overlaps = not (one and other) or (one[0] < other[1] and other[0] < one[1])
    return overlaps and (found.aspect, found.polarity) == (gold.aspect, gold.polarity)


def verdicts(example: Example, opinions: Sequence[Opinion]) -> Iterator[tuple[Opinion, bool]]:
    """Right is the exact aspect, its polarity, and an expression that overlaps the gold one.

    Kinds of opinion that the set does not label are left out.
    """
    for one in opinions:
        needs = Coverage.NOTHING if one.aspect else Coverage.UNNAMED
        is_labelled = (needs if one.expression else Coverage.MENTIONS) in example.coverage
        if is_labelled and one.kind == "opinion":
            yield one, any(_agrees(as_label(one), gold) for gold in example.labels)


def reliability(judged: Sequence[tuple[Opinion, bool]]) -> tuple[float, float]:
    """In percent: the expected calibration error over ten bins, and how many near 0.8 are right."""
    bins = defaultdict(list)
    for one, is_right in judged:
        bins[min(9, int(10 * one.confidence))].append(is_right - one.confidence)
    error = sum(abs(sum(gaps)) for gaps in bins.values()) / len(judged)
    near = [is_right for one, is_right in judged if 0.75 <= one.confidence < 0.85]
    return 100 * error, 100 * fmean(near)
