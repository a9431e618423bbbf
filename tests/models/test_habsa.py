import json
import math

import numpy as np
import pytest

from aspectly.models.habsa import strength_of


def verdicts(opinions):
    return [one.polarity if one.mentioned else None for one in opinions]


def test_aspects_that_are_only_implied(analyzer):
    opinions = analyzer.classify("Delicious, but it cost a fortune.", ["food", "price"])
    assert verdicts(opinions) == ["positive", "negative"]
    assert [(one.term, one.aspect) for one in opinions] == [("food", None), ("price", None)]


def test_a_text_may_say_nothing_about_an_aspect(analyzer):
    opinions = analyzer.classify("Lovely case, weak battery.", ["delivery", "battery", "case"])
    assert verdicts(opinions) == [None, "negative", "positive"]
    assert opinions[0].strength == 0
    assert verdicts(analyzer.classify("", ["delivery"])) == [None]


def test_strength_follows_the_words(analyzer_for):
    habsa = analyzer_for("joint", "habsa")
    texts = ("The signal is a bit weak.", "The signal is absolutely horrible.")
    assert [habsa.classify(text, ["signal"])[0].strength for text in texts] == [-1, -2]


def test_two_mentions_of_a_word_can_differ(analyzer_for):
    text = "The old app was great but the new app is terrible."
    opinions = analyzer_for("joint", "habsa").classify(text, [(8, 11), (34, 37)])
    assert verdicts(opinions) == ["positive", "negative"]


def test_an_aspect_deep_in_a_review_is_judged_where_it_stands(analyzer_for):
    late = "The parcel arrived two weeks late."
    text = "The colour is wonderful. " * 40 + late + " I love the pattern." * 5
    opinions = analyzer_for("joint", "habsa").classify(text, ["parcel", "delivery"])
    assert [(one.polarity, one.sentence.text) for one in opinions] == [("negative", late)] * 2


def test_polarity_is_decided_before_its_grade():
    assert strength_of(np.array([0.25, 0.3, 0.35, 0.1, 0])) == -1
    assert strength_of(np.array([0, 0.1, 0.2, 0.3, 0.4])) == 2


def test_analyze_scores_reviews_against_a_list(cli, write, read_csv, tmp_path):
    path = write(
        "a.txt", "Far too expensive.\nIt arrived the next day, so fast!\nThe blue is lovely."
    )
    cli("analyze", path, "-o", tmp_path / "out", "--aspect", "price", "--aspect", "delivery")
    found = [(r["row"], r["term"], r["polarity"]) for r in read_csv(tmp_path / "out/opinions.csv")]
    assert found == [("0", "price", "negative"), ("1", "delivery", "positive")]
    assert len(read_csv(tmp_path / "out/reviews.csv")) == 3


def test_an_explanation_points_at_the_reason_and_follows_the_formulas(analyzer):
    text = "The coffee was delicious but sadly the waiter wasn't friendly."
    coffee, waiter = analyzer.explain(text)
    assert max(coffee.words, key=lambda word: word.attention).span.text == "delicious"
    assert [word.span.text for word in waiter.words] == [*text[:-1].split(), "."]
    assert coffee.score_strength > 0 > waiter.score_strength
    for one in (coffee, waiter):
        shares = [word.attention for word in one.words]
        assert sum(shares) == pytest.approx(1, abs=0.01)
        assert one.score == pytest.approx(
            sum(w.attention * w.sentiment for w in one.words), abs=0.01
        )
        assert one.entropy == pytest.approx(-sum(s * math.log(s) for s in shares if s), abs=0.01)
    assert coffee.faithfulness > 0.1


def test_a_heatmap_keeps_markup_as_text(analyzer, cli, tmp_path):
    text = "The <script>x</script> tea was lovely"
    html = analyzer.explain(text, ["tea", "<i>price</i><svg onload=x>"])._repr_html_()
    assert "lovely" in html
    assert not any(tag in html for tag in ("<script", "<i>", "<svg"))
    shown = cli("text", text, "--aspect", "tea", "--explain", "--plot", tmp_path / "a.html").stdout
    assert "Attention: lovely" in shown
    assert "background:#" in (tmp_path / "a.html").read_text()
    (printed,) = json.loads(cli("text", text, "--aspect", "tea", "--explain", "--json").stdout)
    assert printed["opinion"]["polarity"] == "positive"


def test_a_whole_review_does_not_speak_of_everything(analyzer):
    review = (
        "We flew out on Monday night. The seat was as hard as a plank and my back hurt for days. "
        "The meal was cold and had no flavour. The crew were rude to my wife. Never again. "
        "On top of that the tickets cost a fortune."
    )
    found = analyzer.classify(
        review, ["cleanliness", "wifi", "baggage", "parking", "food", "price"]
    )
    assert [one.term for one in found if one.mentioned] == ["food", "price"]
