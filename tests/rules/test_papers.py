"""The three papers' own examples, through the real parser."""

import pytest

from aspectly.rules.propagation import steps

TABLE_2 = (
    "While watching the movie, the audience finds that the story is engrossing. With legendary "
    "actors with excellent acting in its cast, there is no need to tell that the movie has great "
    "action and dialogues. While sitting in the theatre one notices that throughout the movie, the "
    "background music has been composed with great care but there are not many songs. Overall, the "
    "film is entertaining and informative."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The food was good, but the service was bad", {"food": "positive", "service": "negative"}),
        (
            "It may be a bit packed on weekends, but the vibe is good, and it is the best food you "
            "will find in the area.",
            {"vibe": "positive", "food": "positive"},
        ),
        (
            "Deep Fried Skewers are good and still rare to find in NYC.",
            {"Deep Fried Skewers": "positive"},
        ),
        ("The computer size is perfect.", {"computer size": "positive"}),
        ("The food we had on Tuesday was very delicious.", {"food": "positive"}),
        ("food is not delicious", {"food": "negative"}),
        (
            "I went outside to eat food on Tuesday. "
            "It tasted very good and was at an affordable price",
            {"food": "positive"},
        ),
    ],
)
def test_hierarchical(analyzer_for, text, expected):
    assert {
        one.term: one.polarity for one in analyzer_for("hierarchical").analyze(text)
    } == expected


@pytest.mark.parametrize(
    ("text", "rule", "source", "target"),
    [
        ("The phone has a good screen", "r11", "good", "screen"),
        ("Nokia is the finest cell phone", "r12", "finest", "Nokia"),
        ("This mp3 player has a great battery", "r21", "battery", "great"),
        ("Nokia is the finest cell phone", "r22", "Nokia", "finest"),
        # The paper's "both audio plus video" is parsed as an adjective and a noun.
        ("Does this player play my dvd with sound and video?", "r31", "video", "sound"),
        ("Nokia phone has a good camera", "r32", "camera", "phone"),
        ("The player is beautiful but costly", "r41", "beautiful", "costly"),
        (
            "did you need to purchase sexy, beautiful phone, choose Nokia",
            "r42",
            "sexy",
            "beautiful",
        ),
    ],
)
def test_mlrb_layer_1(analyzer_for, text, rule, source, target):
    ((_, (sentence,)),) = analyzer_for("mlrb").engines.lexicon.parser.parse([text])
    assert (rule, source, target) in {(r.name, s.text, t.text) for r, s, t in steps(sentence)}


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("very poor screen", "screen"),
        ("video is brilliant", "video"),
        ("the phone looks great", "look"),
        ("phone looks great", "look"),
        ("player is very easy to use", "use"),
        ("Nokia phone has a good camera", "phone"),
    ],
)
def test_mlrb_aspects(analyzer_for, text, term):
    assert term in {one.term for one in analyzer_for("mlrb", prune=False).analyze(text)}


@pytest.mark.parametrize("prune", [True, False])
def test_phrases_table_2(analyzer_for, prune):
    opinions = analyzer_for("phrases", prune=prune).analyze(TABLE_2)
    assert [(one.phrase, one.rule) for one in opinions] == [
        ("story is engrossing", "predicate"),
        ("legendary actors", "modifier"),
        ("excellent acting", "modifier"),
        ("great action", "conjunct_aspects"),
        ("great dialogues", "conjunct_aspects"),
        ("background music composed with great care", "prepositional_object+compound"),
        ("not many songs", "modifier+negation"),
        ("film is entertaining", "conjunct_opinions"),
        ("film is informative", "conjunct_opinions"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The actor has not very good acting skills.", ["not very good acting skills"]),
        ("The movie is fantastic.", ["movie is fantastic"]),
        ("The film has great music and dialogue.", ["great music", "great dialogue"]),
    ],
)
def test_phrases_figures(analyzer_for, text, expected):
    assert [one.phrase for one in analyzer_for("phrases").analyze(text)] == expected
