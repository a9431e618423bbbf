import pytest

from aspectly import Analyzer
from aspectly.errors import InputError, ModelError
from aspectly.rules.download import DEFAULT_PARSER, find_parser
from aspectly.rules.lexicon import read_lexicon

METHODS = ("hierarchical", "mlrb", "phrases")


def strengths(analyzer, text):
    return [(one.term, one.strength) for one in analyzer.analyze(text)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The room was nice.", [1]),
        ("The room was extremely nice.", [2]),
        ("The room was awful.", [-2]),
        ("The room was somewhat awful.", [-1]),
        ("The room wasn't very nice.", [-1]),
        ("The room was never dirty.", [1]),
        ("The room was not bad.", [1]),
        ("The room was neither clean nor comfortable.", [-1, -1]),
        ("The room was not only clean but comfortable.", [1, 1]),
        ("The room was not clean but it was comfortable.", [-1, 1]),
        ("The room was too warm.", [-1]),
        ("The room could be better.", [-1]),
        ("The room could not be more comfortable.", [2]),
        ("The room has never been better.", [2]),
        ("The room was the least comfortable.", [-1]),
        ("Do not book this dirty room.", [-1]),
        ("We did not get a clean room.", [-1]),
        ("The room couldn't be better.", [2]),
        ("The room was beautiful but narrow.", [1, -1]),
        ("I don't think the room was clean.", [-1]),
    ],
)
def test_sentiment(analyzer_for, method, text, expected):
    assert strengths(analyzer_for(method), text) == [("room", strength) for strength in expected]


def test_what_follows_but_decides_a_given_aspect(analyzer_for):
    (opinion,) = analyzer_for("mlrb").classify("The room was excellent but dirty.", ["room"])
    assert (opinion.expression.text, opinion.polarity) == ("dirty", "negative")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("We had the tomato soup on Friday. It was delicious.", "tomato soup"),
        ("We ordered oysters and a salad. They were delicious.", "oysters"),
        ("I tried the soup and it was delicious.", "soup"),
        ("We had the soup. We sat. We waited. It was delicious.", None),
    ],
)
def test_a_pronoun_points_back(analyzer_for, method, text, term):
    (opinion,) = analyzer_for(method).analyze(text)
    assert (opinion.term, opinion.expression.text, opinion.rule) == (term, "delicious", "pronoun")


def test_an_empty_it_points_to_nothing(analyzer_for):
    assert analyzer_for("phrases").analyze("We saw the park. It is hard to find a seat.") == []


def test_pruning_drops_generic_and_unjudged_nouns(analyzer_for):
    text = "We ordered a salad and had a great time."
    assert strengths(analyzer_for("hierarchical", prune=False), text) == [("salad", 0), ("time", 1)]
    assert strengths(analyzer_for("hierarchical"), text) == []


def test_only_fit_learns_and_row_order_does_not_matter():
    texts = [
        "The lid is ugly and plasticky.",
        "The tray is bad and plasticky.",
        "The jug is plasticky.",
    ]
    analyzer = Analyzer("mlrb")
    assert list(analyzer.pipe(texts))[-1] == []
    forwards = list(analyzer.fit(texts).pipe(texts))
    assert [one.term for one in forwards[-1]] == ["jug"]
    assert list(analyzer.fit(texts[::-1]).pipe(texts)) == forwards
    assert analyzer.fit([]).analyze(texts[-1]) == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "junk",
    ["and", "nice tea and " * 900, "x" * 50_000, "a, " * 2000, ". " * 20_000, "( " * 1500],
    ids=lambda junk: junk[:8],
)
def test_odd_text_is_read_to_its_end(analyzer_for, method, junk):
    assert analyzer_for(method).analyze(f"{junk}\n\nThe cake was good.")[-1].term == "cake"


def test_an_own_lexicon_replaces_the_default(write):
    analyzer = Analyzer("phrases", lexicon=write("words.csv", "word,strength\nSmoky,2\ngood\t-1\n"))
    found = strengths(analyzer, "The whisky is smoky. The bar is good. The view is lovely.")
    assert found == [("whisky", 2), ("bar", -1)]


def test_a_lexicon_folder_is_read_as_hu_and_lius(write, tmp_path):
    write("positive-words.txt", "; a comment\n\nsturdy\n")
    write("negative-words.txt", "naïve\n")
    assert read_lexicon(tmp_path) == {"sturdy": 0.5, "naïve": -0.5}


@pytest.mark.parametrize(
    ("content", "message"), [("good,1\nbad\n", "line 2"), ("good,5", "line 1"), ("", "no words")]
)
def test_a_mistake_in_a_lexicon_is_named(write, content, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(write("words.csv", content))


def test_the_parser_may_be_a_folder():
    analyzer = Analyzer("phrases", parser=find_parser(DEFAULT_PARSER))
    assert strengths(analyzer, "The tea is good.") == [("tea", 1)]


def test_an_unusable_parser_is_named(tmp_path):
    with pytest.raises(ModelError, match="not a folder"):
        Analyzer("mlrb", parser="nonsense")
    with pytest.raises(ModelError, match="Cannot load the parser"):
        Analyzer("mlrb", parser=tmp_path)


def test_a_failed_fetch_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("ASPECTLY_CACHE", str(tmp_path))
    monkeypatch.setenv("ASPECTLY_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    with pytest.raises(ModelError, match="python -m spacy download en_core_web_xs"):
        find_parser("en_core_web_xs")
    assert list(tmp_path.iterdir()) == []


def test_a_lexicon_saved_on_windows_is_read(write):
    assert list(read_lexicon(write("a.csv", "naïve,-1\ngood,1\n".encode("cp1252")))) == [
        "naïve",
        "good",
    ]
