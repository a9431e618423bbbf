import json

import pytest

from aspectly import Opinion, Span
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.evaluation.scores import ExtractionScores

TEXT = "good tea, too dear, a cup"


def opinion(aspect, expression, strength):
    aspect, expression = (span and Span.of(TEXT, *span) for span in (aspect, expression))
    whole = Span.of(TEXT, 0, len(TEXT))
    return Opinion(
        aspect=aspect,
        term=None,
        expression=expression,
        strength=strength,
        confidence=1,
        sentence=whole,
    )


FOUND = [opinion((5, 8), (0, 4), 2), opinion(None, (10, 18), -1), opinion((22, 25), None, 0)]


@pytest.mark.parametrize(
    ("coverage", "terms", "triplets"),
    [
        (Coverage.EXPRESSIONS, 1, 1),
        (Coverage.EXPRESSIONS | Coverage.UNNAMED, 1, 2),
        (Coverage.MENTIONS, 2, 0),
    ],
)
def test_only_kinds_that_the_set_labels_are_counted(coverage, terms, triplets):
    scores = ExtractionScores()
    scores.add(Example(TEXT, (Label((5, 8), (0, 4), "positive"),), coverage), FOUND)
    assert (scores.term.predicted, scores.triplet.predicted) == (terms, triplets)
    assert scores.end_to_end.correct == 1


def test_spans_and_polarity_must_be_exact():
    gold = (Label((5, 8), (0, 3), "positive"), Label(None, (10, 18), "positive"))
    scores = ExtractionScores()
    scores.add(Example(TEXT, gold, Coverage.EXPRESSIONS | Coverage.UNNAMED), FOUND)
    assert (scores.term.f1, scores.triplet.f1) == (100, 0)


def test_evaluate_counts_an_unaligned_label_as_a_miss(cli, write):
    path = write("a.txt", "The pizza was great .####[([1], [3], 'POS'), ([8], [3], 'POS')]\n")
    (result,) = json.loads(cli("evaluate", path, "--json").stdout)
    assert result["unaligned"] == 1
    for form in ("as_given", "detokenised"):
        scores = result["scores"][form]
        assert (scores["triplet"]["precision"], scores["triplet"]["recall"]) == (100, 50)
        assert scores["polarity"]["accuracy"] == 50
    assert "counted as misses: 1" in cli("evaluate", path).stdout
