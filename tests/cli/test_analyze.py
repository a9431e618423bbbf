import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from aspectly import Analyzer
from aspectly.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples/reviews.csv"
COLUMNS = (
    "row id field term aspect aspect_start aspect_end expression expression_start expression_end "
    "polarity strength confidence topic sentence rule phrase kind issue"
).split()


def test_the_example_needs_no_options(cli, read_csv, tmp_path):
    result = cli("analyze", EXAMPLE, "-o", tmp_path)
    criticised, praised = result.stdout.split("\nTopics")[0].split("What they value")
    issues = read_csv(tmp_path / "issues.csv")
    for kind, printed in (("problem", criticised), ("praise", praised)):
        assert next(one["issue"] for one in issues if one["kind"] == kind) in printed
    assert "text in 'review'" in result.stderr

    original, reviews = read_csv(EXAMPLE), read_csv(tmp_path / "reviews.csv")
    assert [{name: row[name] for name in original[0]} for row in reviews] == original
    assert [row["aspectly_status"] for row in reviews].count("empty") == 1
    opinions = read_csv(tmp_path / "opinions.csv")
    assert list(opinions[0]) == COLUMNS
    assert len(opinions) == sum(int(row["aspectly_opinions"]) for row in reviews) > 40
    for row in opinions:
        review = original[int(row["row"])]
        assert row["id"] == review["review_id"]
        for name in filter(row.get, ("aspect", "expression")):
            assert (
                review["review"][int(row[f"{name}_start"]) : int(row[f"{name}_end"])] == row[name]
            )
    run = json.loads((tmp_path / "run.json").read_text())
    assert (run["format_version"], run["ray_workers"]) == (3, 0)
    assert run["counts"] == {
        "rows": 24,
        "statuses": {"ok": 23, "empty": 1},
        "opinions": len(opinions),
    }


def test_a_second_run_gives_the_same_bytes(cli, contents, tmp_path):
    cli("analyze", EXAMPLE, "-o", tmp_path)
    first = contents(tmp_path)
    cli("analyze", EXAMPLE, "-o", tmp_path, "--threads", 1)
    assert contents(tmp_path) == first


def test_each_text_column_is_analysed(cli, write, read_csv, tmp_path):
    path = write("a.csv", "pros,cons\nGreat coffee,Rude staff\n,Awful music\n")
    cli("analyze", path, "--text", "pros", "--text", "CONS", "-o", tmp_path / "out")
    found = [(r["row"], r["field"], r["term"]) for r in read_csv(tmp_path / "out/opinions.csv")]
    assert found == [("0", "pros", "coffee"), ("0", "cons", "staff"), ("1", "cons", "music")]


def test_a_rant_counts_once(cli, write, tmp_path):
    path = write("a.txt", "The Pizza was awful. " * 3 + "\nThe pizza was awful.\n")
    lines = cli("analyze", path, "-o", tmp_path / "out").stdout.splitlines()
    assert ["Pizza", "2", "100%", "pizza", "awful"] in [line.split() for line in lines]


def test_no_opinions_still_gives_every_column(cli, write, tmp_path):
    cli("analyze", write("a.csv", "id,text\n1,\n"), "-o", tmp_path / "out")
    assert (tmp_path / "out/opinions.csv").read_text().strip().split(",") == COLUMNS


def test_half_an_emoji_does_not_end_the_run(cli, write, read_csv, tmp_path):
    cli("analyze", write("a.jsonl", r'{"text": "\ud83d Great tea"}'), "-o", tmp_path / "out")
    assert read_csv(tmp_path / "out/reviews.csv")[0]["text"] == "? Great tea"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "No such file"),
        ("", [], "is empty"),
        ("id,text\n", [], "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0", [], "binary"),
        ("id,text\n1,Good\n", ["--text", "txet"], "Did you mean 'text'"),
        ("id,text\n1,Good\n", ["--id", "key"], "no column 'key'"),
        ("id,text\n1,Good\n", ["--encoding", "martian"], "Unknown encoding"),
        ("id,text\n1,Good\n", ["--model", "nowhere"], "not a folder"),
    ],
)
def test_bad_input_gives_one_message(cli, write, tmp_path, content, options, message):
    path = tmp_path / "a.csv" if content is None else write("a.csv", content)
    result = cli("analyze", path, "-o", tmp_path / "out", *options, status=2)
    assert result.stderr.count("Error:") == 1
    assert message in result.stderr
    assert not result.stdout
    assert not (tmp_path / "out").exists()


def test_a_failed_run_leaves_earlier_results(cli, contents, write, tmp_path, monkeypatch):
    folder = tmp_path / "out"
    cli("analyze", write("a.txt", "Great tea"), "-o", folder)
    before = contents(folder)

    def fail_midway(self, texts, aspects, **_):
        yield []
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Analyzer, "pipe", fail_midway)
    assert "No space left" in cli("analyze", EXAMPLE, "-o", folder, status=2).stderr
    assert contents(folder) == before


def test_files_that_are_not_results_are_never_overwritten(cli, contents, write, tmp_path):
    own = write("reviews.csv", "text\nGreat tea\n")
    assert "overwrite the input" in cli("analyze", own, "-o", tmp_path, status=2).stderr
    assert "did not write it" in cli("analyze", EXAMPLE, "-o", tmp_path, status=2).stderr
    assert "is a file" in cli("analyze", EXAMPLE, "-o", own, status=2).stderr
    assert contents(tmp_path) == {"reviews.csv": b"text\nGreat tea\n"}


def test_mlrb_learns_first_and_stores_it(cli, write, read_csv, tmp_path):
    lines = [
        "The lid is ugly and plasticky.",
        "The tray is bad and plasticky.",
        "The jug is plasticky.",
    ]
    cli("analyze", write("a.txt", "\n".join(lines)), "-o", tmp_path / "out", "--extractor", "mlrb")
    last = read_csv(tmp_path / "out/opinions.csv")[-1]
    assert (last["term"], last["polarity"], last["rule"]) == ("jug", "negative", "r11")
    learned = json.loads((tmp_path / "out/run.json").read_text())["learned"]
    assert learned["polarities"] == {"plasticky": -1}


def statuses(read_csv, folder):
    return [row["aspectly_status"] for row in read_csv(folder / "reviews.csv")]


def test_a_bare_answer_takes_its_columns_polarity(cli, write, read_csv, tmp_path):
    path = write(
        "a.csv", 'a,b\nThe price,"Parking, and the noise"\nN/A,Nothing to dislike\n,None\n'
    )
    cli("analyze", path, "--likes", "a", "--dislikes", "b", "-o", tmp_path / "out")
    found = [(row["aspect"], row["polarity"]) for row in read_csv(tmp_path / "out/opinions.csv")]
    assert found == [("price", "positive"), ("Parking", "negative"), ("noise", "negative")]


def test_a_title_that_restates_the_stars_gives_no_opinion(cli, write, read_csv, tmp_path):
    path = write(
        "a.csv", "title,body\nFive Stars,I got it in March\nAwful lid,I got it in August\n"
    )
    cli("analyze", path, "-o", tmp_path / "out")
    found = [(row["row"], row["field"]) for row in read_csv(tmp_path / "out/opinions.csv")]
    assert found == [("1", "title")]


def test_a_title_does_not_decide_a_reviews_language(cli, write, read_csv, tmp_path):
    rows = [
        "title,review",
        "Very disappointed with this app,Le service est nul",
        "Muy bueno y muy recomendable para todos,Great app",
        "Awful lid,",
        "Very disappointed with this app,Aplikacja nie działa",
    ]
    path = write("a.csv", "\n".join(rows))
    cli("analyze", path, "-o", tmp_path / "out", "--text", "title", "--text", "review")
    assert statuses(read_csv, tmp_path / "out") == ["ok", "ok", "ok", "not_english"]
    languages = [row["aspectly_language"] for row in read_csv(tmp_path / "out/reviews.csv")]
    assert languages == ["fr", "en", "en", "pl"]


def test_copies_and_other_languages_keep_their_rows_and_do_not_count(
    cli, write, read_csv, tmp_path
):
    long = "The battery is terrible and I would say so to anyone who asked me about it at any time."
    long += " It came on a Monday."
    rows = [
        f"1,{long}",
        f"1,{long}",
        f"2,{long}",
        "5,Good tea",
        "5,Good tea",
        "5,Ta herbata jest bardzo dobra",
    ]
    result = cli(
        "analyze", write("a.csv", "\n".join(["stars,text", *rows])), "-o", tmp_path / "out"
    )
    assert statuses(read_csv, tmp_path / "out") == "ok duplicate ok ok ok not_english".split()
    assert "repeat an earlier review: 1" in result.stdout
    assert {row["row"] for row in read_csv(tmp_path / "out/opinions.csv")} == set("01234")
    assert {row["row"] for row in read_csv(tmp_path / "out/review_topics.csv")} == set("0234")


def test_a_folder_of_transcripts_gives_sentiment_by_speaker(cli, write, read_csv, tmp_path):
    for name in ("a.txt", "b.txt"):
        write(name, "Agent: The price is great.\nCaller: The price is awful.\n")
    write("logo.png", b"")
    for _ in range(2):
        assert "logo.png" in cli("analyze", tmp_path, "-o", tmp_path / "out").stderr
    rows = [x for x in read_csv(tmp_path / "out/groups.csv") if x["topic"] == "Price"]
    found = [(row["group"], row["praise"], row["complaints"]) for row in rows]
    assert found == [("Agent", "2", "0"), ("Caller", "0", "2")]


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_standard_input_is_read(read_csv, tmp_path, packed):
    command = ["analyze", "-", "-o", str(tmp_path)]
    assert CliRunner().invoke(main, command, input=packed(EXAMPLE.read_bytes())).exit_code == 0
    assert len(statuses(read_csv, tmp_path)) == 24


def test_a_new_format_takes_the_old_tables_away(cli, write, contents, tmp_path):
    path = write("a.txt", "Great tea")
    cli("analyze", path, "-o", tmp_path / "out")
    cli("analyze", path, "-o", tmp_path / "out", "--format", "xlsx")
    assert [name for name in contents(tmp_path / "out") if name.startswith("opinions")] == [
        "opinions.xlsx"
    ]


def test_a_cell_that_excel_would_cut_is_refused_at_once(cli, write, tmp_path):
    path = write("a.txt", "word " * 7000)
    assert (
        "32,767" in cli("analyze", path, "-o", tmp_path / "o", "--format", "xlsx", status=2).stderr
    )
