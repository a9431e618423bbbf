import pytest

from aspectly.insights.advice import what_to_fix
from aspectly.insights.digest import digest


@pytest.fixture
def summary(figures_of):
    return lambda reviews, **options: digest(*figures_of(reviews, **options), "review")


def reviews_of(**sizes):
    return [[name.replace("_", " ")] for name, size in sizes.items() for _ in range(size)]


def rated(said, count, rating):
    return [{"said": said, "rating": rating + (n % 2 - 0.5)} for n in range(count)]


def test_it_ranks_problems_then_names_what_is_new_asked_for_and_valued(summary):
    reviews = reviews_of(Late=9, Torn=5, Lost=4, Wet=3, Add_a_map=4, Nice_fit=25)
    assert summary(reviews, new=["Wet"]) == (
        '50 reviews analysed. The most reported problem is "Late": 9 reviews (18%). '
        'Next comes "Torn": 5. Then comes "Lost": 4. '
        'New since the topics file was made: "Wet" (3). '
        'The commonest request is "Add a map": 4 reviews (8.0%). '
        'The commonest praise is "Nice fit": 25 reviews (50%).'
    )


def test_ties_are_said_as_ties(summary):
    text = summary(reviews_of(Slow=30, Stuck=30, A=3, B=3, C=3, D=3))
    assert '"Slow" and "Stuck" are tied as the most reported problem: 30 reviews each' in text
    assert text.endswith('Next come "A", "B", "C" and 1 more, tied: 3 each.')


@pytest.mark.parametrize(
    ("late", "lost", "ending"),
    [
        (3.5, 1.5, '"Lost" is smaller (12 reviews), but its estimated cost is higher: 3.0 stars.'),
        (
            1.5,
            3.5,
            'Adjusted for other problems, a review that reports "Late" is rated 3.0 stars lower.',
        ),
        (4.5, 1.5, "but goes with a rating 3.0 stars lower, adjusted for other problems."),
        (4.5, 4.5, "none clearly goes with a lower one."),
    ],
)
def test_a_costlier_but_smaller_problem_does_not_lead(summary, late, lost, ending):
    text = summary(rated(["Late"], 30, late) + rated(["Lost"], 12, lost) + rated([], 40, 4.5))
    assert 'The most reported problem is "Late"' in text
    assert text.endswith(ending)


def test_what_could_not_be_tested_is_not_called_absent(figures_of):
    issues, topics = figures_of(rated(["Late"], 4, 1.5) + rated([], 40, 4.5))
    assert digest(issues, topics, "review").endswith('"Late": 4 reviews (9.1%).')
    assert what_to_fix(topics, "review").endswith("It is criticised in 4 of 44 reviews.")


def test_with_too_few_reviews_it_names_terms_and_no_topic(figures_of):
    terms = ("zipper", "buckle", "zipper", "seam")
    issues, topics = figures_of([[{"usual_term": term}] for term in terms] + [["Late"]])
    assert digest(issues, topics, "review") == (
        "5 reviews analysed. Too few reviews report the same problem to say what to fix first: "
        "that takes 3. Criticised terms include zipper (2 reviews), buckle (1) and seam (1)."
    )


def test_tied_topics_are_said_as_ties(figures_of):
    _, topics = figures_of([[{"topic": "Fit"}], [{"topic": "Price"}]] * 3)
    assert what_to_fix(topics, "review").startswith("Fit and Price are tied")
