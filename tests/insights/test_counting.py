import pytest

from aspectly.insights.counting import count_labels
from aspectly.insights.figures import Figures
from aspectly.insights.labels import MIXED, LabelSet
from aspectly.store.files import Store
from aspectly.store.schema import ASSIGNMENTS, OPINIONS, REVIEWS


def counted(database, reviews):
    """Count reviews, given as (label, strength) pairs, under a label that is not a topic."""
    rows = [{"row": at, "status": "ok", "selected": True} for at in range(len(reviews))]
    opinions = [
        {"row": row, "number": number, "need": label, "strength": strength}
        for row, pairs in enumerate(reviews)
        for number, (label, strength) in enumerate(pairs)
    ]
    store = Store(
        database,
        database.load("reviews", REVIEWS.types, rows),
        database.load("opinions", OPINIONS.types, opinions),
        database.load("assignments", {**ASSIGNMENTS.types, "need": "VARCHAR"}, opinions),
    )
    return count_labels(store, LabelSet("need", ["a", "b"]))


@pytest.mark.parametrize(
    ("strengths", "sentiment"),
    [([1, 2], 5), ([0, -1], 2), ([0], 3), ([-2, -1], 1), ([2, -1], MIXED)],
)
def test_a_review_has_one_sentiment_on_a_label(database, strengths, sentiment):
    found = counted(database, [[("a", strength) for strength in strengths]])
    assert found.sentiments.toarray().tolist() == [[sentiment, 0]]


def test_any_label_has_figures_and_an_opinion_may_have_none(database):
    reviews = [[("a", 1), ("b", -1)], [("b", -2), ("b", 1)], [(None, -1)], []]
    figures = Figures(counted(database, reviews))
    assert (figures.labels, figures.ranked, figures.reviews) == (["b", "a"], 2, 4)
    assert (figures.complaints.tolist(), figures.praise.tolist()) == ([2, 0], [1, 1])
