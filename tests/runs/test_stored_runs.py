import base64
import json
import re
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import duckdb
import openpyxl
import pytest

from aspectly import Analyzer, Opinions, Span
from aspectly.prediction import workers

EXAMPLE = Path(__file__).parents[2] / "examples/reviews.csv"
JANUARY = (
    "Respondent ID,comment\nR1,The battery is terrible.\nR2,Delivery was slow.\nR3,Rude staff.\n"
)
FEBRUARY = "Respondent ID,comment\nR1,Great sound.\nR2,Lovely screen.\nR3,Fair price.\n"
CLIENTS = """id,client,review
1,Acme,The battery is terrible.
2,Acme,Great sound.
3,Globex,The Falcon prototype is awful.
4,Globex,The Falcon prototype is slow. Dr Patel was rude.
5,Globex,Dr Patel was rude.
"""


@pytest.fixture
def analysed(cli, write, tmp_path):
    def run(name, table, *options):
        cli("analyze", write(f"{name}.csv", table), "-o", tmp_path / name, *options)
        return tmp_path / name

    return run


def readable(path):
    """A file's words, with those that are packed inside it."""
    if path.suffix == ".parquet":
        return str(duckdb.read_parquet(str(path)).fetchall())
    text = path.read_text("utf-8")
    packed = re.findall(r'id="(?:chart|quote)-data">([^<]*)', text)
    unpacked = [zlib.decompress(base64.b64decode(one)).decode() for one in packed]
    return re.sub(r"<script.*?</script>", "", text, flags=re.DOTALL) + "".join(unpacked)


def test_rebuilding_changes_no_text(cli, analysed, tmp_path):
    texts = ["'=bad battery", "'=", "=1+1", "'@home", "Great sound."]
    run = analysed("a", "\n".join(["review", *texts]))
    cli("report", run, "--format", "jsonl", "-o", tmp_path / "b")
    lines = (tmp_path / "b/reviews.jsonl").read_text().splitlines()
    assert [json.loads(line)["review"] for line in lines] == texts


@pytest.mark.parametrize("options", [(), ("--extractor", "mlrb")])
def test_a_filtered_folder_tells_nothing_of_the_other_rows(cli, analysed, tmp_path, options):
    run = analysed("a", CLIENTS, "--by", "client", *options)
    assert "patel" in readable(run / "topics.yaml").lower()
    cli("report", run, "--where", "client=Acme", "-o", tmp_path / "acme")
    for path in (tmp_path / "acme").iterdir():
        assert not re.findall("falcon|patel|globex|prototype", readable(path).lower()), path.name
    assert "Battery" in readable(tmp_path / "acme/topics.csv")


def test_a_report_filtered_in_place_tells_nothing_of_the_other_rows(cli, analysed):
    cli("report", run := analysed("a", CLIENTS), "--where", "client=Acme")
    assert not re.findall("falcon|patel|globex", readable(run / "report.html").lower())


def test_a_topic_is_not_named_after_a_term_that_was_filtered_out(cli, analysed, write, tmp_path):
    topics = write("own.yaml", "Falcon prototype: [falcon prototype, battery]\nAudio: [sound]")
    run = analysed("a", CLIENTS, "--topics", topics)
    cli("report", run, "--where", "client=Acme", "-o", tmp_path / "acme")
    expected = "Battery:\n  terms: [battery]\n\nAudio:\n  terms: [sound]"
    assert expected in readable(tmp_path / "acme/topics.yaml")


def test_a_survey_that_numbers_its_respondents_afresh_loses_none(cli, analysed, tmp_path):
    runs = analysed("jan", JANUARY + "R4,Good.\n"), analysed("feb", FEBRUARY + "R4,Good.\n")
    assert "in 8 reviews" in cli("report", *runs, "-o", tmp_path / "both").stdout


def test_unlike_runs_are_refused_until_they_are_analysed_again(cli, analysed, read_csv, tmp_path):
    runs = analysed("jan", JANUARY), analysed("feb", FEBRUARY, "--aspect", "price")
    both = tmp_path / "both"
    assert "differ in their aspects" in cli("report", *runs, "-o", both, status=2).stderr
    assert "--reanalyze" in cli("report", *runs, "-o", both, "--aspect", "x", status=2).stderr
    cli("report", *runs, "-o", both, "--reanalyze")
    assert {"battery", "sound"} <= {row["term"] for row in read_csv(both / "opinions.csv")}
    assert json.loads((both / "run.json").read_text())["settings"]["aspects"] is None


def test_analysing_again_keeps_each_columns_polarity(cli, analysed, contents):
    run = analysed("a", "good,bad\nThe price,The price\n", "--likes", "good", "--dislikes", "bad")
    before = contents(run)["opinions.csv"]
    assert re.findall(b"positive|negative", before) == [b"positive", b"negative"]
    cli("report", run, "--reanalyze")
    assert contents(run)["opinions.csv"] == before


def test_rating_scales_are_never_pooled(cli, analysed, tmp_path):
    nps = analysed("nps", "id,NPS,comment\n0,0,Bad lid.\n1,10,Great sound.\n2,9,Good tea.\n")
    stars, both = analysed("stars", EXAMPLE.read_text("utf-8")), tmp_path / "both"
    for command in (
        ("analyze", tmp_path / "nps.csv", EXAMPLE, "-o", both),
        ("analyze", tmp_path / "nps.csv", "-o", stars, "--add"),
        ("report", nps, stars, "-o", both),
    ):
        assert "rated up to 5" in cli(*command, status=2).stderr
    cli("report", nps, stars, "-o", both, "--rating", "")


def test_adding_a_file_analyses_only_its_new_texts(cli, analysed, write, contents, monkeypatch):
    run = analysed("jan", JANUARY, "--format", "jsonl")
    february = write("feb.csv", FEBRUARY + "R4,Rude staff.\n")
    analyze, seen = workers.analyze_batch, []
    with monkeypatch.context() as patch:
        patch.setattr(workers, "analyze_batch", lambda a, x, b: seen.extend(x) or analyze(a, x, b))
        assert "in 7 reviews" in cli("analyze", february, "-o", run, "--add").stdout
    assert [field.text for field in seen] == ["Great sound.", "Lovely screen.", "Fair price."]
    options = ("-o", run.parent / "once", "--format", "jsonl", "--topics", run / "topics.yaml")
    cli("analyze", run.parent / "jan.csv", february, *options)
    for name in ("opinions.jsonl", "reviews.jsonl", "topics.jsonl"):
        assert contents(run)[name] == contents(run.parent / "once")[name]


@pytest.mark.parametrize("ids", [("id,", "1,", "2,"), ("", "", "")])
def test_a_cumulative_export_counts_each_review_once(cli, analysed, write, ids):
    first = f"{ids[0]}review\n{ids[1]}Good tea.\n"
    run, later = analysed("a", first), write("later.csv", f"{first}{ids[2]}Bad lid.\n")
    for _ in range(2):
        assert "in 2 reviews" in cli("analyze", later, "-o", run, "--add").stdout


def test_exports_of_one_name_are_told_apart(cli, analysed, write, read_csv):
    def export(*things):
        return "review\n" + "".join(f"The {thing} was cold.\n" for thing in things)

    run = analysed("a", export("tea", "soup"))
    for table, total in ((export("pie"), 3), (export("pie", "toast"), 4)):
        printed = cli("analyze", write("a.csv", table), "-o", run, "--add").stdout
        assert f"in {total} reviews" in printed
    rows = read_csv(run / "reviews.csv")
    assert [(Path(x["aspectly_source"]).name, x["aspectly_status"]) for x in rows] == [
        *[("a.csv", "ok")] * 2,
        ("a.csv (2)", "superseded"),
        *[("a.csv (3)", "ok")] * 2,
    ]


def test_an_added_file_takes_the_runs_columns(cli, analysed, write, read_csv):
    options = ("--likes", "q1", "--dislikes", "q2", "--by", "shop", "--rating", "q3", "--id", "who")
    run = analysed("a", "who,shop,q1,q2,q3\nx,A,The staff,The price,4\n", *options)
    later = write("b.csv", "Who,Shop,Q1,Q2,Q3\ny,B,The view,The beds,2\n")
    cli("analyze", later, "-o", run, "--add")
    found = [(x["id"], x["term"], x["polarity"]) for x in read_csv(run / "opinions.csv")]
    assert found[2:] == [("y", "view", "positive"), ("y", "beds", "negative")]
    assert {(x["by"], x["group"]) for x in read_csv(run / "groups.csv")} == {
        *(("shop", "A"), ("shop", "B"))
    }
    assert read_csv(run / "review_topics.csv")[-1]["rating"] == "2.0"


def test_an_added_file_may_rename_a_column_or_choose_others(cli, analysed, write, read_csv):
    run = analysed("a", "title,body,stars\nGreat sound,The lid is flimsy.,4\n")
    later = write("b.csv", "title,review,stars\nLovely screen,The battery is terrible.,2\n")
    cli("analyze", later, "-o", run, "--add", "--rating", "")
    terms = [x["term"] for x in read_csv(run / "opinions.csv")]
    assert terms == ["sound", "lid", "screen", "battery"]
    assert read_csv(run / "review_topics.csv")[-1]["rating"] == ""


def test_adding_needs_a_run_of_the_same_kind(cli, analysed, contents, tmp_path):
    run = analysed("jan", JANUARY)
    before, add = contents(run), ("analyze", EXAMPLE, "--add", "-o")
    assert "--reanalyze" in cli(*add, run, "--aspect", "price", status=2).stderr
    assert contents(run) == before
    assert "no valid run.json" in cli(*add, tmp_path / "nowhere", status=2).stderr


KILLED_REPORT = """
import os, pathlib, sys
from aspectly.cli import main
replace, moves = pathlib.Path.replace, iter(range(int(sys.argv[2])))
pathlib.Path.replace = lambda a, b: os._exit(9) if next(moves, None) is None else replace(a, b)
main(["report", sys.argv[1], "--by", "client"])
"""


@pytest.mark.parametrize("moves", [0, 1, 11, 16])
def test_a_kill_while_report_swaps_its_files_is_mended(cli, analysed, contents, moves):
    run = analysed("a", CLIENTS)
    names = contents(run).keys()
    assert subprocess.run([sys.executable, "-c", KILLED_REPORT, run, str(moves)]).returncode == 9
    assert "in 5 reviews" in cli("report", run).stdout
    assert contents(run).keys() == names
    assert b"Globex" in contents(run)["groups.csv"]


def test_rewriting_keeps_each_files_permissions(cli, analysed):
    run = analysed("a", CLIENTS)
    (run / "reviews.csv").chmod(0o600)
    (run / "report.html").chmod(0o664)
    modes = {path: path.stat().st_mode for path in run.iterdir()}
    cli("report", run)
    assert {path: path.stat().st_mode for path in run.iterdir()} == modes
    cli("analyze", run.parent / "a.csv", "-o", run, "--format", "jsonl")
    assert (run / "reviews.jsonl").stat().st_mode & 0o777 == 0o600


def test_the_store_holds_every_field_of_an_opinion(cli, analysed, read_csv, monkeypatch):
    vector, pipe = bytes(range(0, 256, 2)), Analyzer.pipe
    added = {"kind": "problem", "statement": Span("Great", 0, 5), "vector": vector}

    def with_added(*arguments, **_):
        return (Opinions([replace(one, **added) for one in xs], "en") for xs in pipe(*arguments))

    monkeypatch.setattr(Analyzer, "pipe", with_added)
    cli("report", run := analysed("a", "review\nGreat sound.\n"))
    stored = duckdb.read_parquet(str(run / "store.opinions.parquet"))
    assert stored.select("kind, statement, statement_end, vector").fetchall() == [
        ("problem", "Great", 5, vector)
    ]
    assert read_csv(run / "opinions.csv")[0]["kind"] == "problem"


@pytest.mark.parametrize("name", ["it's [1]*?", "row=3", "~"])
def test_a_folders_name_is_only_a_name(cli, write, read_csv, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    column, value = "a'); --\"", "x' OR '1'='1"
    table = write("a.jsonl", json.dumps({"review": "Good tea.", column: value}))
    cli("analyze", table, "-o", name, "--by", column)
    cli("report", name, "--where", f"{column}={value}")
    (row,) = read_csv(tmp_path / name / "review_topics.csv")
    assert (row["row"], row[column]) == ("0", value)


def test_a_damaged_store_is_named(cli, analysed):
    path = analysed("a", CLIENTS) / "store.opinions.parquet"
    path.write_bytes(path.read_bytes()[:100])
    assert (
        "store.opinions.parquet is missing or damaged"
        in cli("report", path.parent, status=2).stderr
    )


def test_a_run_of_blank_texts_has_empty_figures(analysed, read_csv):
    run = analysed(
        "a", "id,shop,date,review\n1,A,2026-01-01,\n", "--text", "review", "--by", "shop"
    )
    assert read_csv(run / "opinions.csv") == read_csv(run / "groups.csv") == []


def test_the_report_says_what_reading_left_out(cli, write, tmp_path):
    book, run = openpyxl.Workbook(), tmp_path / "run"
    for row in (("review", "date"), ("Good tea.", "03/04/2026"), ("Bad lid.", "04/05/2026")):
        book.active.append(row)
    book.create_sheet("<b>Notes").append(["x"])
    book.save(tmp_path / "a.xlsx")
    cli("analyze", tmp_path / "a.xlsx", "-o", run)
    for options, lacks_dates in ((("--by", "review"), True), (("--date-order", "dmy"), False)):
        cli("report", run, *options)
        page = readable(run / "report.html")
        assert ("No date used" in page) == lacks_dates
        assert "Sheets not read: &#39;&lt;b&gt;Notes" in page
