import json
import shutil

import numpy as np
import pytest

from aspectly import Analyzer
from aspectly.errors import ModelError
from aspectly.models.decoding import Outputs, Thresholds, decode
from aspectly.models.folder import SHIPPED
from aspectly.models.tokens import WINDOW
from aspectly.models.windows import cut_windows


def test_an_unnamed_aspect_is_found_alone(analyzer):
    (opinion,) = analyzer.analyze("Way too expensive.")
    assert (opinion.aspect, opinion.term, opinion.polarity) == (None, None, "negative")
    assert "expensive" in opinion.expression.text


def test_two_expressions_give_two_opinions(analyzer):
    opinions = analyzer.analyze("The staff were friendly and attentive.")
    assert [(one.term, one.expression.text) for one in opinions] == [
        ("staff", "friendly"),
        ("staff", "attentive"),
    ]


@pytest.mark.parametrize(
    ("words", "strength"),
    [("absolutely horrible", -2), ("a bit weak", -1), ("good", 1), ("absolutely amazing", 2)],
)
def test_strength_follows_the_words(analyzer, words, strength):
    (opinion,) = analyzer.analyze(f"The signal is {words}.")
    assert opinion.strength == strength


@pytest.mark.parametrize(("word", "polarity"), [("tasty", "positive"), ("bland", "negative")])
def test_flipping_one_opinion_leaves_its_neighbour(analyzer, word, polarity):
    opinions = analyzer.analyze(f"The soup was {word}, the waiter was rude.")
    assert [one.polarity for one in opinions] == [polarity, "negative"]


@pytest.mark.parametrize("word", ["cafe\u0301", "caf&eacute;"])
def test_a_last_accent_stays_with_its_word(analyzer, word):
    assert analyzer.analyze(f"The {word} was lovely.")[0].term == word


def test_an_asked_span_may_take_in_markup(analyzer):
    assert analyzer.classify("<b>Battery</b> is awful.", [(0, 14)])[0].polarity == "negative"


def test_an_asked_term_is_judged_at_its_first_place_in_any_case(analyzer):
    text = "Price is great. But the price of refills is awful."
    assert analyzer.classify(text, ["price"])[0].aspect.offsets == (0, 5)


@pytest.mark.parametrize("before", range(24, 72, 8))
def test_an_opinion_is_found_once_anywhere_in_a_run_on(analyzer, before):
    filler = "and then we walked there ".split() * 30
    text = " ".join([*filler[: before * 2], "but the pizza was delicious", *filler[:100]])
    assert [one.polarity for one in analyzer.analyze(text) if one.term == "pizza"] == ["positive"]


@pytest.mark.parametrize("repeats", [1, 13, 14, 15, 200])
def test_windows_own_each_token_once(analyzer, repeats):
    text, tokenizer = "an unbelievably flimsy lid " * repeats, analyzer.engines.joint.tokenizer
    windows = cut_windows(text, tokenizer)
    owned = [window.offsets[i] for window in windows for i in window.own]
    assert owned == tokenizer.encode(text).offsets[1:-1]
    assert max(len(window.ids) for window in windows) <= WINDOW + 2


def test_decoding_keeps_the_best_of_overlapping_spans():
    positive = np.array([0.05, 0.05, 0.9, 0.8], np.float32)
    outputs = Outputs(
        aspects=np.array([[0, 0], [1, 2], [2, 2], [7, 7]]),
        expressions=np.array([[4, 4], [3, 4]]),
        aspect_kinds=np.array([[0, 0], [1, 1], [1, 1], [0, 1]], np.float32),
        expression_kinds=np.array([[0, 1, 0], [0, 1, 0]], np.float32),
        links=np.array([[0, 0], [1.0, 0.7], [0.8, 0.6], [0, 0]], np.float32),
        aspect_sentiment=np.tile(np.array([0.1, 0.8, 0.1, 0.9], np.float32), (4, 1)),
        pair_sentiment=np.tile(positive, (4, 2, 1)),
    )
    found = decode(outputs, Thresholds(0.5, 0.5, 0.5))
    assert found == [((1, 2), (4, 4), 2, 0.9), ((7, 7), (0, 0), 0, 0.8)]


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


def flip_a_byte(folder):
    weights = bytearray((folder / "model.onnx").read_bytes())
    weights[len(weights) // 2] ^= 1
    (folder / "model.onnx").write_bytes(weights)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "not a folder"),
        (flip_a_byte, "model.onnx does not match"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json"),
        (lambda folder: (folder / "config.json").write_text("[]"), "config.json"),
        (lambda folder: edit_config(folder, thresholds={"pair": "x"}), "thresholds"),
        (lambda folder: edit_config(folder, format_version=99), "Upgrade"),
        (lambda folder: edit_config(folder, kind="classifier"), "holds a classifier model"),
    ],
)
def test_a_damaged_folder_is_named(tmp_path, damage, message):
    folder = shutil.copytree(SHIPPED / "joint", tmp_path / "model")
    damage(folder)
    with pytest.raises(ModelError, match=message):
        Analyzer(model=folder)


def test_a_pronoun_credits_the_aspect_in_the_sentence_before(analyzer):
    text = "I had to use the lift. It was filthy."
    (opinion,) = analyzer.analyze(text)
    assert (opinion.term, opinion.polarity, opinion.sentence.text) == ("lift", "negative", text)


def test_sentences_that_share_a_pass_keep_their_own_opinions(analyzer):
    sentences = ["The bed was lovely.", "The shower was cold."]
    assert len(analyzer.engines.joint.windows(" ".join(sentences))) == 1
    assert [one.sentence.text for one in analyzer.analyze(" ".join(sentences))] == sentences


@pytest.mark.parametrize("text", ["Nothing to dislike", "N/A", "No complaints at all.", "None"])
def test_a_non_answer_is_no_complaint(analyzer, text):
    assert "negative" not in [one.polarity for one in analyzer.analyze(text)]


@pytest.mark.parametrize("text", ["They cancelled my flight.", "It arrived with no lid."])
def test_an_event_is_a_complaint(analyzer, text):
    assert {one.polarity for one in analyzer.analyze(text)} == {"negative"}


def test_a_folder_from_before_passages_and_calibration_opens(tmp_path):
    folder = shutil.copytree(SHIPPED / "joint", tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    del config["passage_characters"], config["calibration"]
    (folder / "config.json").write_text(json.dumps(config))
    analyzer = Analyzer(model=folder)
    assert len(analyzer.engines.joint.windows("Good tea. Bad cake.")) == 2
    assert [one.term for one in analyzer.analyze("Good tea. Bad cake.")] == ["tea", "cake"]


@pytest.mark.parametrize(
    "text",
    ["Way too expensive. The jug is badly designed.", "The lid is flimsy. Way too expensive."],
)
def test_doubt_about_an_expressions_ends_does_not_lose_it(analyzer, text):
    assert any("expensive" in one.expression.text for one in analyzer.analyze(text))
