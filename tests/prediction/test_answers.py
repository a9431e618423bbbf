from dataclasses import replace

import pytest
from aspectly.prediction.answers import with_column_polarity

from aspectly import Opinion, Span
from aspectly.review import Field


def mention(text, words, strength):
    start = text.index(words)
    return Opinion(
        aspect=Span.of(text, start, start + len(words)),
        term=words,
        expression=None,
        strength=strength,
        confidence=0.9,
        sentence=Span.of(text, 0, len(text)),
    )


def disliked(text, *found):
    return [
        (x.term, x.strength) for x in with_column_polarity(Field("a", text, -1), list(found), False)
    ]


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
def test_a_refusal_is_no_complaint(text):
    assert disliked(text, mention(text, text.split()[0], -1)) == []


@pytest.mark.parametrize(
    "text",
    [
        *("Nothing works", "No parking", "No time", "Not enough seats", "No issue tracker"),
        *("I can't report issues", "I don't like the price", "Nothing for vegetarians"),
        *("Not strong", "Nothing positive about this hotel", "Support did nothing about issues"),
        *("No problem with the food and the waiter", "We couldn't complain to anyone"),
    ],
)
def test_a_complaint_may_start_like_a_refusal(text):
    assert {strength for _, strength in disliked(text, mention(text, text.split()[-1], -1))} == {-1}


def test_what_follows_a_refusal_keeps_its_own_polarity():
    text = "Nothing much. The team helps us, though moderation takes ages."
    found = (mention(text, *one) for one in (("much", -1), ("team", 1), ("moderation", -1)))
    assert disliked(text, *found) == [("team", 1), ("moderation", -1)]


def test_praise_in_a_whole_sentence_stays_praise():
    text = (
        "However, the support team has done a great job keeping us up to date on all the changes."
    )
    assert disliked(text, mention(text, "team", 1)) == [("team", 1)]
    assert disliked("The team", mention("The team", "team", 1)) == [("team", -1)]


@pytest.mark.parametrize("text", ["Nothing but the price", "None, other than price."])
def test_an_exception_to_a_refusal_is_the_answer(text):
    assert disliked(text) == disliked(text, mention(text, "price", 0)) == [("price", -1)]


def test_each_item_of_a_longer_list_takes_the_columns_polarity():
    text = "Customer support, pricing and the clunky interface"
    judged = replace(mention(text, "interface", -1), expression=Span.of(text, 34, 40))
    assert disliked(text, mention(text, "pricing", 1), judged) == [
        ("pricing", -1),
        ("interface", -1),
    ]


@pytest.mark.parametrize("text", ["So good", "No issues with the battery"])
def test_what_is_a_refusal_among_dislikes_is_praise_among_likes(text):
    found = [mention(text, text.split()[-1], 1)]
    assert with_column_polarity(Field("a", text, -1), found, True) == []
    assert with_column_polarity(Field("a", text, 1), found, True) == found
