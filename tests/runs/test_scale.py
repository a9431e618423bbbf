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
def test_only_a_recommend_question_to_ten_gives_the_score(
    database, column, question, top, is_net_promoter
):
    inputs = [{"rating": column, "rating_question": question, "rating_scale": top}]
    reviews = database.load("reviews", {"rating": "DOUBLE"}, [{"rating": float(top)}])
    assert Run(reviews, "", [], {"inputs": inputs}).scale(database) == (float(top), is_net_promoter)


@pytest.mark.parametrize(
    ("column", "ratings", "is_scored"),
    [
        ("NPS", [1, 3, 4, 5, 5, 5], False),
        ("NPS", [4, 5, 5] * 10 + [9], False),
        ("Would you recommend us?", [2, 5, 6, 7, 7, 7], False),
        ("Would you recommend us?", [2, 5, 6, 7, 7, 9], True),
        ("Would you recommend us (0-10)?", [2, 5, 6, 7, 7, 7], True),
    ],
)
def test_a_shorter_scale_gives_no_score(cli, write, tmp_path, column, ratings, is_scored):
    rows = [f"{n},{'AB'[n % 2]},{rating},The screen is great." for n, rating in enumerate(ratings)]
    path, run = write("a.csv", "\n".join([f"id,shop,{column},review", *rows])), tmp_path / "run"
    cli("analyze", path, "-o", run, "--rating", column)
    assert ('id="nps"' in (run / "report.html").read_text("utf-8")) == is_scored
    assert cli("compare", run, "--by", "shop", "A").stdout.count("Net Promoter") == 2 * is_scored
