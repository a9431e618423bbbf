import json

import pytest

from aspectly import errors
from aspectly.cli.display import print_table

TEXT = "The coffee was great but the service was slow."


def test_json_is_what_the_library_gives(cli, analyzer):
    printed = json.loads(cli("text", TEXT, "--json").stdout)
    assert printed == [opinion.to_dict() for opinion in analyzer.analyze(TEXT)]
    assert printed[0]["aspect"] == {"text": "coffee", "start": 4, "end": 10}
    assert printed[0]["polarity"] == "positive"


def test_a_text_may_start_with_a_dash(cli):
    assert "coffee" in cli("text", "- the coffee was great").stdout


def test_an_asked_aspect_stands_alone(cli):
    shown = cli("text", TEXT, "--aspect", "service").stdout
    assert "negative" in shown
    assert "coffee" not in shown


def test_explain_names_the_rules_and_plots_the_parse(cli, tmp_path):
    text, plot = "The <script>alert(1)</script> menu. The tea is not good.", tmp_path / "plot.html"
    shown = cli("text", text, "--extractor", "phrases", "--explain", "--plot", plot).stdout
    assert "predicate+negation" in shown
    assert "Rule 7" in shown
    assert "nsubj" in plot.read_text()
    assert "<script" not in plot.read_text()


def test_words_reach_the_terminal_as_text(capsys):
    print_table("", ["a"], [["[bold]x[/] \x1b[2Jy :smile:"]])
    assert "[bold]x[/] [2Jy :smile:" in capsys.readouterr().out


def test_a_missing_extra_is_named():
    with pytest.raises(errors.MissingExtraError, match=r'pip install "aspectly\[train\]"'):
        errors.require_extra("train", "json", "no_such_module")


def test_help_and_a_files_name_are_not_taken_for_reviews(cli, write, monkeypatch, tmp_path):
    assert "Usage:" in cli("text", "-h").stdout
    monkeypatch.chdir(tmp_path)
    assert "aspectly analyze" in cli("text", write("a.csv", "").name).stderr
