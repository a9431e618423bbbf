import pytest

from aspectly.insights.advice import what_to_fix
from aspectly.insights.digest import digest
from aspectly.insights.ratings import Scale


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
        (3.5, 1.5, '"Lost" is smaller (12 reviews), but its adjusted cost is higher: 3.0 stars.'),
        (
            1.5,
            3.5,
            'Reviews that report "Late" are rated 2.8 stars lower than the rest on average, '
            "and 3.0 stars lower adjusted for other problems.",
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
    too_few = "There are too few rated reviews to estimate a cost."
    assert digest(issues, topics, "review").endswith(f'"Late": 4 reviews (9.1%). {too_few}')
    assert what_to_fix(topics, "review").endswith(f"It is criticised in 4 of 44 reviews. {too_few}")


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


def monthly(size, **counts):
    """`size` reviews a month from January, of which each issue has its count."""
    return [
        {
            "said": [name for name, own in counts.items() if n < own[month]],
            "date": f"2026-{month + 1:02}-{1 + n % 28:02}",
        }
        for month in range(len(next(iter(counts.values()))))
        for n in range(size)
    ]


def test_it_gives_the_latest_changes_and_says_if_the_last_month_has_none(figures_of):
    issues, topics = figures_of(monthly(1000, Login=[34, 34, 34, 65, 28], Slow=[0, 0, 40, 40, 40]))
    assert digest(issues, topics, "review").endswith(
        "No issue clearly changed from 1 to 28 May 2026. "
        '"Login" spiked to 6.5% of reviews (65 of 1,000) in April 2026, against 3.3% otherwise. '
        '"Slow" appeared in 4.0% of reviews (120 of 3,000) since March 2026, against none before.'
    )


@pytest.mark.parametrize(
    ("size", "counts", "ending"),
    [
        (100, [9, 11, 10], "No issue rose, fell or spiked by more than chance would explain."),
        (8, [1, 3, 1], "There are too few dated reviews to tell what changed."),
    ],
)
def test_no_change_is_told_from_too_little_data(summary, size, counts, ending):
    assert summary(monthly(size, Late=counts)).endswith(ending)


def test_two_spikes_of_one_issue_are_both_told(summary):
    text = summary(monthly(200, Update=[2, 30, 2, 2, 30, 2]))
    assert text.count('"Update" spiked') == text.count("against 1.0% otherwise, spikes aside") == 2


def test_a_run_without_issues_gives_the_changes_of_its_topics(figures_of):
    _, topics = figures_of(monthly(100, Late=[5, 5, 5, 5, 40]))
    assert "Complaints about Straps rose to 40% of reviews" in what_to_fix(topics, "review")


def test_an_issues_cost_in_net_promoter_points_is_what_the_score_would_gain(figures_of):
    def answers(said, ratings):
        return [{"said": said, "rating": rating} for rating in ratings]

    reviews = answers(["Late"], [0, 6, 6, 7] * 5) + answers([], [6, 8, 9, 10] * 20)
    issues, topics = figures_of([*reviews, {"said": ["Late"]}], scale=Scale(10, True))
    # Without the issue, the score is 25; with it, -75.
    assert topics.net_promoter[1:] == (40, 25, 35)
    assert issues.listed[0].nps_cost.value == pytest.approx(25 - 5)
    assert digest(issues, topics, "review").endswith(
        "The Net Promoter Score is +5 (interval -12 to +21). "
        'Its largest adjusted cost is 20.0 NPS points: "Late".'
    )
    assert figures_of(reviews, scale=Scale(10))[0].listed[0].nps_cost is None
