import json
from dataclasses import replace

import numpy as np
import pytest

from aspectly import Analyzer, Opinion, Span
from aspectly.evaluation.measure import score_extraction
from aspectly.models.statements import Statement, tagged_clauses, with_statements
from recipe.splits import is_own_dev, written
from recipe.statement_scores import StatementScores
from recipe.statements import written_statements

TEXT = "The lid is lovely"


@pytest.mark.parametrize(
    "text",
    [
        "They took the payment twice.",
        "I ordered in January and I am still waiting for it.",
        "Three emails so far and not one answer.",
    ],
)
def test_an_event_is_a_concrete_complaint(analyzer, text):
    found = analyzer.analyze(text)
    assert {one.polarity for one in found} == {"negative"}
    assert all(text[slice(*one.statement.offsets)] == one.statement.text for one in found)


def test_an_event_without_a_judging_word_is_a_problem(analyzer):
    (found,) = analyzer.analyze("They took the payment twice.")
    assert (found.kind, found.strength, found.expression) == ("problem", -1, found.statement)


@pytest.mark.parametrize(
    "text", ["Could you open earlier on Saturdays?", "A bigger font would be wonderful."]
)
def test_a_request_is_never_praise(analyzer, text):
    assert [(one.kind, one.strength) for one in analyzer.analyze(text)] == [("request", 0)]


def test_a_wish_that_faults_something_is_also_a_complaint(analyzer):
    found = analyzer.analyze("I wish the strap were wider.")
    assert {(one.kind, one.polarity) for one in found} == {
        ("request", "neutral"),
        ("opinion", "negative"),
    }


@pytest.mark.parametrize("text", ["Terrible company.", "I love it!"])
def test_a_bare_verdict_has_no_statement(analyzer, text):
    assert [(one.statement, one.vector) for one in analyzer.analyze(text)] == [(None, None)]


@pytest.mark.parametrize("text", ["No comment.", "We stayed for two nights in June."])
def test_a_non_answer_or_a_plain_fact_gives_nothing(analyzer, text):
    assert analyzer.analyze(text) == []


def test_the_accuracy_on_examples_that_are_not_trained_on(analyzer):
    scores = StatementScores()
    for name in ("surveys", "services", "apps-and-goods"):
        for one in filter(is_own_dev, written_statements(name)):
            scores.add(one, next(analyzer.pipe([one.text], column_polarity=one.column_polarity)))
    assert scores.problem_f1 >= 88
    assert scores.requests.f1 >= 88
    assert scores.silent.to_dict()["accuracy"] >= 88
    assert score_extraction(analyzer, list(filter(is_own_dev, written()))).end_to_end.f1 >= 70


def test_tags_become_clauses_of_whole_words():
    none, problem, request = ([1, 0, 0, 0], [0.1, 0.9, 0, 0], [0.2, 0, 0, 0.8])
    rows = [
        *([*none, 0, 0], [*problem, 1, 0], [*none, 0, 0], [*problem, 0, 0], [*none, 0, 1]),
        *([*problem, 1, 0], [*request, 0, 0], [*none, 0, 0], [*problem, 1, 0]),
    ]
    found = [(one.tokens, one.kind) for one in tagged_clauses(np.array(rows, np.float32))]
    assert found == [((1, 4), "problem"), ((5, 5), "problem"), ((6, 6), "request")]


@pytest.mark.parametrize(
    ("kind", "confidence", "expected"),
    [
        ("praise", 0.6, [("opinion", 1, b"v")]),
        ("request", 0.6, [("request", 0, b"v")]),
        ("problem", 0.9, [("problem", -1, b"v")]),
        ("problem", 0.6, [("opinion", 1, None)]),
    ],
)
def test_a_statement_joins_replaces_or_yields_to_an_opinion(kind, confidence, expected):
    whole = Span.of(TEXT, 0, len(TEXT))
    statement = Statement(whole, kind, confidence, b"v", whole, None)
    praise = replace(statement._replace(kind="praise").as_opinion(0), confidence=0.7)
    praise = replace(praise, expression=Span.of(TEXT, 11, 17), statement=None, vector=None)
    found: list[Opinion] = with_statements([praise], [statement], 0)
    assert [(one.kind, one.strength, one.vector) for one in found] == expected


def test_a_model_folder_of_format_1_analyses_and_fine_tunes(cli, write, tmp_path, monkeypatch):
    from aspectly.training import joint_folder

    class WithNoBatchAxis(joint_folder.Predictor):
        def forward(self, ids, asked):
            return tuple(output[0] for output in super().forward(ids, asked))

    joint, old = joint_folder.TrainableJoint.from_folder(None), tmp_path / "old"
    joint.network.statement_reader = None
    with monkeypatch.context() as patch:
        patch.setattr(joint_folder, "Predictor", WithNoBatchAxis)
        joint.save(old, {})
    config = json.loads((old / "config.json").read_text()) | {"format_version": 1}
    del config["static_ranges"], config["statements"], config["thresholds"]["statement"]
    (old / "config.json").write_text(json.dumps(config))
    label = {"aspect": "tea", "expression": "Good", "strength": 1}
    data = write("a.jsonl", json.dumps({"text": "Good tea", "opinions": [label]}))
    cli("train", "joint", data, "--model", old, "-o", tmp_path / "tuned", "--epochs", 1)
    for folder in (old, tmp_path / "tuned"):
        (found,) = Analyzer(model=folder).analyze("The waiter was rude.")
        assert (found.term, found.polarity, found.statement) == ("waiter", "negative", None)
