import random

from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.training.augmentation import varied

TEA = Example(
    "The tea, sadly, wasn't hot. It was thin.",
    (Label((4, 7), (35, 39), "negative"),),
    ~Coverage.NOTHING,
)
BUN = Example("A nice iced bun.", (Label((7, 15), (2, 6), "positive"),), ~Coverage.NOTHING)


def test_labels_follow_their_words_through_every_change():
    rng = random.Random(0)
    pieces = [piece for _ in range(500) for piece in varied(TEA, [BUN], rng)]
    said = {
        (label.aspect and one.text[slice(*label.aspect)], one.text[slice(*label.expression)])
        for one in pieces
        for label in one.labels
        if label.expression
    }
    assert said == {("tea", "thin"), ("iced bun", "thin"), (None, "thin"), ("iced bun", "nice")}
    assert len({one.text for one in pieces}) > 25
