"""`format-1` was written by commit aaf5b88, `format-2` by 0922f76, and `format-3` by 0.4.0.

The derived files are left out.
"""

import json
import shutil
from pathlib import Path

import duckdb
import pytest

HERE = Path(__file__).parent
OLD = HERE / "format-2/csv"


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet", "xlsx"])
def test_format_2_gives_its_own_tables_back(cli, read_csv, tmp_path, kind):
    cli("report", HERE / "format-2" / kind, "-o", tmp_path, "--format", "csv")
    reviews = read_csv(tmp_path / "reviews.csv")
    assert ",".join(row.pop("aspectly_language") for row in reviews) == "en,en,,en,en,en,de"
    assert reviews == read_csv(OLD / "reviews.csv")
    for name in ("review_topics", "topics", "groups", "periods"):
        old, new = (read_csv(folder / f"{name}.csv") for folder in (OLD, tmp_path))
        assert [{column: row[column] for column in old[0]} for row in new] == old
    old = read_csv(OLD / "opinions.csv")
    assert read_csv(tmp_path / "opinions.csv") == [
        row | {"kind": "opinion", "issue": ""} for row in old
    ]


def test_an_old_folder_is_upgraded_in_place_with_true_offsets(cli, tmp_path):
    run = shutil.copytree(OLD, tmp_path / "run")
    cli("report", run)
    manifest = json.loads((run / "run.json").read_text())
    assert manifest["format_version"] == 3
    assert manifest.keys() >= json.loads((OLD / "run.json").read_text()).keys()
    cli("report", run, "-o", tmp_path / "new", "--format", "jsonl")
    reviews, opinions = (
        list(map(json.loads, (tmp_path / f"new/{name}.jsonl").read_bytes().splitlines()))
        for name in ("reviews", "opinions")
    )
    assert [reviews[row]["review"] for row in (1, 4)] == ["=The lid is flimsy.", "'=bad battery"]
    for one in opinions:
        text = reviews[one["row"]]["review"]
        assert text[one["expression_start"] : one["expression_end"]] == one["expression"]


def test_a_folder_without_languages_gains_them_and_keeps_its_opinions(cli, read_csv, tmp_path):
    cli("report", HERE / "format-3", "-o", tmp_path, "--by", "aspectly_language")
    reviews = read_csv(tmp_path / "reviews.csv")
    assert [(x["aspectly_language"], x["aspectly_status"]) for x in reviews] == [
        *(("en", "ok"), ("fr", "not_english"), ("en", "ok"), ("pl", "not_english"))
    ]
    assert [x["term"] for x in read_csv(tmp_path / "opinions.csv")] == ["battery", "", "screen"]
    assert {x["aspectly_language"] for x in read_csv(tmp_path / "review_topics.csv")} == {"en"}


def test_old_tables_that_were_sorted_by_hand_are_refused(cli, contents, tmp_path):
    run = shutil.copytree(OLD, tmp_path / "run")
    header, *rows = (run / "opinions.csv").read_bytes().splitlines(keepends=True)
    (run / "opinions.csv").write_bytes(b"".join([header, *rows[2:], *rows[:2]]))
    before = contents(run)
    assert "no longer fit" in cli("report", run, status=2).stderr
    assert contents(run) == before


def test_runs_of_different_models_combine_only_when_analysed_again(cli, read_csv, tmp_path):
    runs = HERE / "format-1", OLD
    refusal = cli("report", *runs, "-o", tmp_path / "both", status=2).stderr
    assert "differ in their model" in refusal
    assert "--reanalyze" in refusal
    cli("report", *runs, "-o", tmp_path / "both", "--reanalyze")
    statuses = [row["aspectly_status"] for row in read_csv(tmp_path / "both/reviews.csv")]
    assert statuses[:5] == ["superseded", "superseded", "empty", "superseded", "ok"]
    assert statuses[-1] == "ok"


def test_a_folder_of_0_4_takes_a_file_once_it_is_analysed_again(
    cli, write, read_csv, contents, tmp_path
):
    run = shutil.copytree(HERE / "format-3", tmp_path / "run")
    rows = "id,title,review\nd,,Aplikacja nie działa od wczoraj\ne,,La comida es horrible.\n"
    add = ("analyze", write("new.csv", rows), "--text", "title", "--text", "review", "--add")
    before = contents(run)
    assert f"aspectly report {run} --reanalyze" in cli(*add, "-o", run, status=2).stderr
    assert contents(run) == before
    cli("report", run, "--reanalyze")
    cli(*add, "-o", run)
    reviews = read_csv(run / "reviews.csv")
    assert [x["aspectly_language"] for x in reviews] == "en fr en pl pl es".split()
    assert [x["aspectly_status"] for x in reviews] == "ok ok ok not_english not_english ok".split()
    terms = [(x["id"], x["term"]) for x in read_csv(run / "opinions.csv") if x["field"] == "review"]
    assert terms == [("a", "battery"), ("b", "personnel"), ("c", "screen"), ("e", "comida")]
    assert "multilingual_sha256" in json.loads((run / "run.json").read_bytes())["model"]


def test_a_run_of_0_4_combines_with_a_new_one_only_when_analysed_again(cli, write, tmp_path):
    cli("analyze", write("new.csv", "review\nGreat sound.\n"), "-o", tmp_path / "new")
    both = ("report", HERE / "format-3", tmp_path / "new", "-o", tmp_path / "both")
    assert "--reanalyze" in cli(*both, status=2).stderr
    assert "in 4 reviews" in cli(*both, "--reanalyze").stdout


def test_rows_that_were_not_read_then_are_told_from_those_that_are_not_read_now(cli, tmp_path):
    printed = cli("report", HERE / "format-3", "-o", tmp_path).stdout
    assert "not read: 1 (Polish 1)," in printed
    assert "--reanalyze` reads them): 1," in printed
    assert "1 that an earlier release took for" in (tmp_path / "report.html").read_text("utf-8")
    printed = cli("report", tmp_path, "--reanalyze").stdout
    assert "French 1." in printed
    assert "earlier release" not in printed
    printed = cli("report", tmp_path, "--reanalyze", "--aspect", "price").stdout
    assert "not read: 2 (French 1, Polish 1)," in printed


def test_english_that_an_earlier_release_left_out_is_no_unread_language(cli, tmp_path):
    run = shutil.copytree(HERE / "format-3", tmp_path / "run")
    path = str(run / "store.reviews.parquet")
    status = "if(row = 0, 'not_english', status) AS status"
    duckdb.read_parquet(path).select(f"* REPLACE ({status})").write_parquet(f"{path}.new")
    Path(f"{path}.new").replace(path)
    printed = cli("report", run).stdout
    assert "not read: 1 (Polish 1)," in printed
    assert "reads them): 2," in printed


def test_a_folder_without_languages_is_compared_by_them(cli):
    # Its French row does not count, so the refusal names the language that does.
    refusal = cli("compare", HERE / "format-3", "--by", "aspectly_language", "fr", status=2).stderr
    assert "'en'" in refusal
