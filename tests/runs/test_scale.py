import pytest

from aspectly.runs.run import Run


@pytest.mark.parametrize(
    ("column", "question", "top", "is_net_promoter"),
    [
        ("NPS score", None, "10", True),
        ("eNPS", None, "10", True),
        ("Q4", "How likely are you to recommend us to a friend?", "10", True),
        ("¿Nos recomendaría?", None, "10", True),
        ("Weiterempfehlung", None, "10", True),
        ("How likely are you to recommend us?", None, "5", False),
        ("Overall rating", None, "10", False),
    ],
)
def test_only_a_recommend_question_to_ten_gives_the_score(column, question, top, is_net_promoter):
    inputs = [{"rating": column, "rating_question": question, "rating_scale": top}]
    assert Run("", "", [], {"inputs": inputs}).scale == (float(top), is_net_promoter)
