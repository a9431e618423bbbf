import csv
import io

import pandas as pd
import pytest

from aspectly import analyze_frame
from aspectly.errors import InputError

QUESTION = "How likely are you to recommend us?"


def table(cli, *arguments):
    return list(csv.DictReader(io.StringIO(cli("compare", *arguments, "--format", "csv").stdout)))


def changed(rows):
    return [(one["topic"], one["change"]) for one in rows if one["change"]]


@pytest.fixture(scope="module")
def survey(shop):
    frame = pd.read_csv(shop)
    frame["version"] = sorted(["4.1", "4.1", "4.10", "4.10", "5.0", "5.1"] * 100)
    return frame.assign(**{QUESTION: 2 * frame.pop("stars")})


@pytest.fixture(scope="module")
def survey_run(cli, survey, tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    survey.to_csv(folder / "in.csv", index=False)
    return folder / "run", cli("analyze", folder / "in.csv", "-o", folder / "run").stdout


def test_a_change_is_in_the_table_and_the_terminal_and_recounts(survey_run, read_csv):
    folder, printed = survey_run
    (change,) = read_csv(folder / "changes.csv")
    assert list(change.values())[1:5] == ["Delivery", "rise", "2026-05-01", "2026-06-28"]
    own = [x for x in read_csv(folder / "review_issues.csv") if x["issue"] == change["issue"]]
    late = sum(one["date"] >= change["start"] for one in own)
    counts = [int(change[name]) for name in ("reviews", "total", "baseline_reviews")]
    assert counts == [late, 200, len(own) - late]
    assert "Latest changes" in printed
    assert f"({late} of 200) since May 2026" in printed


def test_a_recommend_question_gives_the_net_promoter_score(cli, survey, survey_run, shop_run):
    folder, printed = survey_run
    score = round(100 * ((survey[QUESTION] >= 9).mean() - (survey[QUESTION] <= 6).mean()))
    assert f"The Net Promoter Score is {score:+} (interval" in printed
    assert "NPS cost" in printed
    assert cli("compare", folder).stdout.count("Net Promoter Score") == 2
    assert "Net Promoter" not in cli("compare", shop_run).stdout


@pytest.mark.parametrize(
    ("arguments", "expected", "sizes"),
    [
        (["2026-04", "2026-05"], [("Delivery", "grew")], [100, 100]),
        (["2026-05..", "2026-Q1"], [("Delivery", "shrank")], [200, 300]),
        (["--split", "2026-05-01"], [("Delivery", "grew")], [400, 200]),
        ([], [], [100, 100]),
        (["--by", "Version", "4.1", "4.10"], [], [200, 200]),
        (["--by", "version", "4.*", "5.*"], [("Delivery", "grew")], [400, 200]),
        (["--by", "brand", "bolt"], [("Battery", "grew")], None),
    ],
)
def test_any_two_periods_or_values_are_compared(cli, survey_run, arguments, expected, sizes):
    rows = table(cli, survey_run[0], *arguments)
    assert changed(rows) == expected
    totals = [int(rows[0][f"{side}_total"]) for side in ("first", "second")]
    assert totals == sizes if sizes else sum(totals) == 600


def test_a_comparison_has_the_reports_issues_and_changes_no_file(cli, shop_run, read_csv, contents):
    before = contents(shop_run)
    rows = table(cli, shop_run, "--split", "2026-03")
    assert {
        (x["issue"], x["topic"], x["kind"], int(x["first_reviews"]) + int(x["second_reviews"]))
        for x in rows
    } == {
        (x["issue"], x["topic"], x["kind"], int(x["reviews"]))
        for x in read_csv(shop_run / "issues.csv")
    }
    assert contents(shop_run) == before


def test_too_little_data_is_not_called_no_difference(cli, shop_run):
    assert "too few reviews" in cli("compare", shop_run, "2026-01-28", "2026-02-28").stdout
    assert "No issue differs" in cli("compare", shop_run, "2026-01", "2026-02").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2026-01"], "Give two periods"),
        (["2026-13", "2026-01"], "'2026-13' is not a period"),
        (["Acme", "Bolt"], "give --by COL"),
        (["2026", "2026-02"], "overlap"),
        (["2025", "2026"], "The dates run from 2026-01-01"),
        (["--split", "2026-03", "2026-01"], "makes both sides"),
        (["--by", "brnd", "a"], "Did you mean 'brand'"),
        (["--by", "brand", "Acmee"], "The nearest are 'Acme'"),
        (["--by", "aspectly_language", "en", "de"], "The commonest are 'en'"),
        (["--by", "brand", "Acme", "ACME"], "holds every review"),
    ],
)
def test_sides_that_cannot_be_compared_are_refused(cli, shop_run, arguments, message):
    assert message in cli("compare", shop_run, *arguments, status=2).output


def test_a_run_with_neither_issues_nor_ratings_is_compared_by_topic(cli, shop, tmp_path, read_csv):
    cli("analyze", shop, "-o", tmp_path, "--aspect", "delivery", "--rating", "")
    assert ("delivery", "grew") in changed(table(cli, tmp_path, "--split", "2026-05"))
    changes = [(x["issue"], x["kind"], x["change"]) for x in read_csv(tmp_path / "changes.csv")]
    assert ("", "problem", "rise") in changes


def test_a_frame_gives_the_same_changes_and_comparisons(cli, survey, survey_run, analyzer):
    results = analyze_frame(survey, by="version", analyzer=analyzer)
    assert results.changes[["change", "start"]].to_numpy().tolist() == [["rise", "2026-05-01"]]
    for compared, arguments in (
        (results.compare(split=pd.Timestamp("2026-05-01")), ["--split", "2026-05"]),
        (results.compare("4.1", "5.0", by="version"), ["--by", "version", "4.1", "5.0"]),
    ):
        expected = [int(one["second_reviews"]) for one in table(cli, survey_run[0], *arguments)]
        assert compared["second_reviews"].tolist() == expected
    with pytest.raises(InputError, match="not grouped by 'brand'"):
        results.compare("Acme", "Bolt", by="brand")
