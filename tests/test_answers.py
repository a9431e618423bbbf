import pytest

from aspectly.errors import InputError

MISSED = pytest.mark.xfail(reason="The model takes it for a non-answer, as its card says.")


@pytest.fixture
def disliked(analyzer):
    """The results of an answer to "What could be better?"."""
    return lambda text, column=-1: next(analyzer.pipe([text], column_polarity=column))


def complaints(opinions):
    return [one for one in opinions if one.strength < 0]


@pytest.mark.parametrize(
    "text",
    [
        *("N/A", "n.a.", "None", "So far so good", "Nothing major at this time!", "No complaints"),
        *("I can't think of any", "Honestly, nothing springs to mind", "No real issues so far."),
        *("There is nothing I dislike about it", "Can't think of anything", "Nothing to change"),
        *(
            "Nothing at the minute",
            "I don\u2019t have any complaints",
            "Not really",
            "No" + " to say" * 28,
        ),
    ],
)
def test_a_non_answer_is_no_complaint(disliked, text):
    assert complaints(disliked(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        *("Nothing works", "No parking", "Not enough seats", "No issue tracker"),
        *("I can't report issues", "I don't like the price", "Nothing for vegetarians"),
        *("Not strong", "Nothing positive about this hotel", "Support did nothing about issues"),
        *(
            pytest.param(text, marks=MISSED)
            for text in ("No time", "We couldn't complain to anyone")
        ),
    ],
)
def test_a_complaint_may_start_like_a_non_answer(disliked, text):
    assert complaints(disliked(text))


def test_what_follows_a_non_answer_keeps_its_own_polarity(disliked):
    found = disliked("Nothing much. The team helps us, though moderation takes ages.")
    assert [(one.term, one.polarity) for one in found] == [
        ("team", "positive"),
        ("moderation", "negative"),
    ]


def test_the_absence_of_a_problem_is_no_complaint(disliked):
    assert complaints(disliked("No problem with the food and the waiter")) == []


def test_praise_in_a_whole_sentence_stays_praise(disliked):
    text = (
        "However, the support team has done a great job keeping us up to date on all the changes."
    )
    assert {one.polarity for one in disliked(text)} == {"positive"}


@pytest.mark.parametrize(("column", "polarity"), [(-1, "negative"), (1, "positive")])
@pytest.mark.parametrize("text", ["The team", "The price"])
def test_a_bare_item_takes_its_columns_polarity(disliked, text, column, polarity):
    assert [(one.term, one.polarity) for one in disliked(text, column)] == [(text[4:], polarity)]


@pytest.mark.parametrize("text", ["Nothing but the price", "None, other than price."])
def test_an_exception_to_a_non_answer_is_the_answer(disliked, text):
    assert [(one.term, one.polarity) for one in disliked(text)] == [("price", "negative")]


def test_each_item_of_a_longer_list_takes_the_columns_polarity(disliked):
    found = disliked("Customer support, pricing and the clunky interface")
    assert {one.polarity for one in found} == {"negative"}
    assert {"pricing", "interface"} <= {one.term for one in found}


@pytest.mark.parametrize("text", ["So good", "No issues with the battery"])
def test_what_is_a_non_answer_among_dislikes_is_praise_among_likes(disliked, text):
    assert complaints(disliked(text)) == []
    assert {one.polarity for one in disliked(text, 1)} == {"positive"}


@pytest.mark.parametrize("text", ["Shorter waits", "A bigger car park", "More polite drivers"])
def test_a_wanted_state_is_a_request_among_dislikes_and_praise_among_likes(disliked, text):
    assert {(one.kind, one.strength) for one in disliked(text)} == {("request", -1)}
    assert {(one.kind, one.polarity) for one in disliked(text, 1)} == {("opinion", "positive")}


@pytest.mark.parametrize("settings", [("hierarchical",), ("joint", "habsa")])
def test_another_method_heeds_the_column_too(analyzer_for, settings):
    texts = ["Nothing much", "The price", "The screen is beautiful.", "Shorter waits"]
    results = analyzer_for(*settings).pipe(texts, column_polarity=-1)
    assert [{one.polarity for one in found} for found in results] == [
        set(),
        {"negative"},
        {"positive"},
        {"negative"},
    ]


def test_an_asked_aspect_heeds_the_column(analyzer):
    results = analyzer.pipe(["No complaints", "The price"], ["price"], column_polarity=-1)
    assert [(one.mentioned, one.strength) for (one,) in results] == [(False, 0), (True, -1)]


def test_an_unknown_column_polarity_is_refused(analyzer):
    with pytest.raises(InputError, match="must be -1, 0 or 1"):
        analyzer.pipe(["Good"], column_polarity="dislikes")


@pytest.mark.parametrize(
    ("answer", "terms"),
    [
        ("<p>Price &amp; support</p>", ["Price", "support"]),
        pytest.param("Q&A section", ["Q&A section"], marks=MISSED),
        ("No Negative", []),
    ],
)
def test_a_bare_answer_is_cut_only_between_its_items(disliked, answer, terms):
    assert [one.term for one in disliked(answer)] == terms
