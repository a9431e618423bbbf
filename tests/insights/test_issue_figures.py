import pytest


def test_issues_go_by_kind_then_by_reviews_and_need_a_review(figures_of):
    in_dislikes = {"issue": "Add a map", "strength": -1}
    reviews = [["Add a map", "Nice fit"], [in_dislikes, "Late", "Late"], ["Add a map", "Torn"]]
    left_out = {"said": ["Late", "Lost"], "selected": False}
    issues, _ = figures_of([*reviews, ["Torn"], left_out], unused=["Gone"], new=["Gone", "Late"])
    found = [(one.issue.name, one.reviews) for one in issues.listed]
    assert found == [("Torn", 2), ("Late", 1), ("Nice fit", 1), ("Add a map", 3)]
    assert [one.issue.name for one in issues.new] == ["Late"]
    assert issues.figures.praise.tolist() == [0, 0, 1, 0]


def test_only_problems_have_a_cost_and_a_request_takes_none_of_it(figures_of):
    late = [{"said": ["Late", "Add a map"], "rating": 2 + n % 2} for n in range(20)]
    happy = [{"said": ["Nice fit"], "rating": 4 + n % 2} for n in range(20)]
    problem, praise, request = figures_of(late + happy)[0].listed
    assert (problem.cost.value, praise.cost, request.cost) == (pytest.approx(2), None, None)


def test_a_request_has_groups_and_a_trend(figures_of):
    reviews = [
        {"said": ["Add a map"] * (n >= 60), "date": f"2026-0{1 + n // 60}-15"}
        | {"groups": {"shop": "AB"[n // 60]}}
        for n in range(120)
    ]
    issues, _ = figures_of(reviews, by=["shop"])
    (request,) = issues.listed
    assert (request.trend.direction, issues.higher_in(request)) == ("rising", (0, 1))


def test_typical_quotes_are_the_nearest_of_distinct_reviews_and_wordings(figures_of):
    def said(words, similarity):
        sentence = {"sentence": f"😍 Sadly {words}!", "sentence_start": 5, "statement_start": 13}
        return {"issue": "Late", "statement": words, "similarity": similarity} | sentence

    reviews = [[said("d", 0.1)], [said("x", 0.8), said("a", 0.9)], [said("A", 0.7)]]
    (late,) = figures_of([*reviews, [said("c", 0.2)], [said("b", 0.6)]])[0].listed
    assert [(one.row, one.statement) for one in late.quotes] == [(1, "a"), (4, "b"), (3, "c")]
    assert late.quotes[0][-3:] == ("😍 Sadly ", "a", "!")


@pytest.mark.parametrize(
    ("statement", "start", "text"),
    [("Oh. It was", 6, "Oh. It was late."), ("late. Very", 17, "It was late. Very")],
)
def test_a_statement_may_overrun_its_sentence(figures_of, statement, start, text):
    sentence = {"issue": "Late", "sentence": "It was late.", "sentence_start": 10}
    issues, _ = figures_of([[sentence | {"statement": statement, "statement_start": start}]])
    assert issues.listed[0].quotes[0].text == text
