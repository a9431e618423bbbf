import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
import yaml

from aspectly import Analyzer


@pytest.fixture
def run(shop_run, tmp_path, monkeypatch):
    monkeypatch.setattr(Analyzer, "__init__", None)
    return shutil.copytree(shop_run, tmp_path / "run")


@pytest.fixture
def topics(read_csv):
    return lambda folder: {row["topic"]: row for row in read_csv(folder / "topics.csv")}


def test_the_known_effects_are_found(shop_run, topics, read_csv):
    found = topics(shop_run)
    assert set(found) == {"Battery", "Delivery", "Screen", "Overall"}
    for name, cost in (("Battery", 2), ("Delivery", 1)):
        assert float(found[name]["rating_cost"]) == pytest.approx(cost, abs=0.15)
    assert [name for name, row in found.items() if row["complaint_trend"]] == ["Delivery"]
    assert not found["Overall"]["rating_cost"]
    cells = {(row["group"], row["topic"]): row for row in read_csv(shop_run / "groups.csv")}
    assert float(cells["Bolt", "Battery"]["complaint_gap_low"]) > 0.25


def test_topics_can_be_recomputed_from_review_topics(shop_run, topics, read_csv):
    rows = read_csv(shop_run / "review_topics.csv")
    assert len({(row["row"], row["topic"]) for row in rows}) == len(rows)
    counts = Counter((row["topic"], row["polarity"]) for row in rows)
    for name, row in topics(shop_run).items():
        split = [counts[name, x] for x in ("positive", "neutral", "negative", "mixed")]
        assert [int(row[x]) for x in ("positive", "neutral", "negative", "mixed")] == split
        assert int(row["reviews"]) == sum(split)
        assert float(row["share"]) == pytest.approx(sum(split) / 600, abs=1e-4)


def test_rebuilding_changes_no_table(cli, run, shop_run, contents):
    cli("report", run)
    before, after = contents(shop_run), contents(run)
    assert {name for name in before if before[name] != after[name]} <= {"run.json"}


def test_an_edited_file_is_applied_and_never_overwritten(cli, run, topics, read_csv):
    lists = yaml.safe_load((run / "topics.yaml").read_text())
    battery, screen = lists.pop("Battery"), lists.pop("Screen")
    lists["Hardware"] = battery | screen | {"terms": battery["terms"] + screen["terms"]}
    (run / "topics.yaml").write_text(edited := yaml.safe_dump(lists))
    assert "topics.2.yaml" in cli("report", run).stderr
    assert set(topics(run)) == {"Hardware", "Delivery", "Overall"}
    assert int(topics(run)["Hardware"]["mixed"]) > 0
    assert {row["topic"] for row in read_csv(run / "opinions.csv")} == set(topics(run))
    assert (run / "topics.yaml").read_text() == edited


def test_a_filter_in_place_loses_no_row(cli, run, shop_run, contents, read_csv):
    cli("report", run, "--where", "brand=bolt", "--by", "stars")
    assert {row["by"] for row in read_csv(run / "groups.csv")} == {"stars"}
    assert len(read_csv(run / "review_topics.csv")) < len(read_csv(shop_run / "review_topics.csv"))
    cli("report", run, "--by", "brand")
    assert contents(run)["report.html"] == contents(shop_run)["report.html"]


def test_a_filter_into_another_folder_takes_only_its_rows(cli, run, read_csv, tmp_path):
    cli("report", run, "--where", "brand=Bolt", "-o", tmp_path / "bolt")
    assert {row["brand"] for row in read_csv(tmp_path / "bolt/reviews.csv")} == {"Bolt"}


def test_combined_runs_count_a_shared_id_once(cli, run, topics, tmp_path):
    cli("report", run, "--where", "brand=Bolt", "-o", tmp_path / "bolt")
    cli("report", tmp_path / "bolt", run, "-o", tmp_path / "both")
    assert topics(tmp_path / "both") == topics(run)
    cli("report", tmp_path / "both")
    assert topics(tmp_path / "both") == topics(run)


@pytest.mark.parametrize(("ids", "count"), [(["1"], 2), (["B07", "B07"], 4), (["r1", "r2"], 2)])
def test_ids_of_rows_or_products_lose_no_review(cli, write, tmp_path, ids, count):
    for name in "ab":
        rows = "".join(f"{one},Great tea {name} {at}\n" for at, one in enumerate(ids))
        cli("analyze", write(f"{name}.csv", f"id,text\n{rows}"), "-o", tmp_path / name)
    assert (
        f"in {count} reviews"
        in cli("report", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "c").stdout
    )


@pytest.mark.parametrize("kind", ["parquet", "jsonl", "xlsx"])
def test_each_format_holds_the_whole_run(cli, run, contents, tmp_path, kind):
    cli("report", run, "-o", tmp_path / "other", "--format", kind)
    cli("report", tmp_path / "other", "-o", tmp_path / "back", "--format", "csv")
    before, after = contents(run), contents(tmp_path / "back")
    assert {name for name in before if before[name] != after[name]} <= {"run.json"}


def test_a_folder_of_format_1_opens_whole(cli, topics, read_csv, tmp_path):
    old = Path(__file__).parent / "format-1"
    run = shutil.copytree(old, tmp_path / "run")
    cli("report", run, "--by", "product")
    assert (topics(run)["Price"]["positive"], topics(run)["Price"]["negative"]) == ("1", "1")
    assert read_csv(run / "review_topics.csv")[0]["rating"] == "5.0"
    kept = [row | {"topic": ""} for row in read_csv(run / "opinions.csv")]
    assert kept == [
        row | {"kind": "opinion", "issue": ""} for row in read_csv(old / "opinions.csv")
    ]
    assert json.loads((run / "run.json").read_text())["format_version"] == 3


def test_the_papers_method_makes_topics_too(cli, run, topics):
    cli("report", run, "--topic-method", "paper-single")
    assert {"Battery", "Delivery", "Screen"} <= set(topics(run))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--where", "brand"], "COL=VALUE"),
        (["--where", "brand=Nobody"], "No row matches"),
        (["--by", "bland"], "Did you mean 'brand'"),
        (["--format", "xlsx"], "new folder"),
        (["nowhere"], "no valid run.json"),
    ],
)
def test_a_refusal_leaves_the_run_as_it_was(cli, run, shop_run, contents, options, message):
    assert message in cli("report", run, *options, status=2).stderr
    assert contents(run) == contents(shop_run)


def test_exports_may_be_sorted_or_deleted(cli, run, shop_run, contents):
    header, *rows = (run / "opinions.csv").read_text().splitlines(keepends=True)
    (run / "opinions.csv").write_text("".join([header, *reversed(rows)]))
    (run / "reviews.csv").unlink()
    cli("report", run)
    assert contents(run)["opinions.csv"] == contents(shop_run)["opinions.csv"]


def test_combined_runs_keep_their_topics_and_their_own_columns(cli, write, topics, tmp_path):
    own = write("own.yaml", "Power: [battery]")
    for name, header in (("a", "text,stars"), ("b", "body,score")):
        path = write("export.csv", f"{header}\nThe battery is awful ({name}),1\n")
        cli("analyze", path, "-o", tmp_path / name, "--topics", own)
    cli("report", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "c")
    assert "no readable rating" not in cli("report", tmp_path / "c").stdout
    assert topics(tmp_path / "c")["Power"]["complaints"] == "2"


@pytest.mark.parametrize(
    ("conditions", "test"),
    [
        (["stars<=2"], lambda row: int(row["stars"]) <= 2),
        (["brand!=bolt", "stars>4"], lambda row: (row["brand"], row["stars"]) == ("Acme", "5")),
        (["date>=2026-03-01", "date<2026-04-01"], lambda row: row["date"][5:7] == "03"),
        (["id < 10"], lambda row: int(row["id"]) < 10),
    ],
)
def test_a_filter_can_compare(cli, run, shop, tmp_path, read_csv, conditions, test):
    cli("report", run, *(f"--where={one}" for one in conditions), "-o", tmp_path / "part")
    kept = [row["id"] for row in read_csv(tmp_path / "part/reviews.csv")]
    assert kept == [row["id"] for row in read_csv(shop) if test(row)]


@pytest.mark.parametrize(
    ("condition", "cause"),
    [("date>March", "a date such as"), ("stars<few", "a number"), ("brand<3", "not a number")],
)
def test_a_comparison_that_cannot_be_made_is_refused(cli, run, condition, cause):
    assert cause in cli("report", run, "--where", condition, status=2).stderr


def test_the_summary_follows_a_filter(cli, run, read_csv):
    for options, topic in (((), "Battery"), (("--where", "date>=2026-05-01"), "Delivery")):
        printed, top = cli("report", run, *options).stdout, read_csv(run / "issues.csv")[0]
        assert top["topic"] == topic
        assert f'most reported problem is "{top["issue"]}": {top["reviews"]} reviews' in printed
    assert "200 reviews where date>=2026-05-01 analysed." in printed


def test_columns_that_differ_only_in_case_keep_their_groups(cli, write, read_csv, tmp_path):
    inputs = write("a.csv", "Shop,review\nA,Bad tea\n"), write("b.csv", "shop,review\nB,Bad tea\n")
    out = tmp_path / "out"
    cli("analyze", *inputs, "--by", "shop", "-o", out)
    cli("report", out)
    assert [row["shop"] for row in read_csv(out / "review_topics.csv")] == ["A", "B"]
    cli("report", out, "--where", "shop=A")
    assert [row["shop"] for row in read_csv(out / "review_topics.csv")] == ["A"]


def test_a_texts_own_quote_before_a_dash_survives(cli, write, tmp_path):
    texts = ["'- The screen is great.", "- The lid is awful."]
    cli("analyze", write("a.csv", "\n".join(["review", *texts])), "-o", tmp_path / "out")
    cli("report", tmp_path / "out", "--format", "jsonl", "-o", tmp_path / "again")
    lines = (tmp_path / "again/reviews.jsonl").read_text().splitlines()
    assert [json.loads(line)["review"] for line in lines] == texts


def test_rows_that_lack_the_compared_value_do_not_match(cli, write, read_csv, tmp_path):
    dated = write("a.csv", "review,date,age\nBad tea,2026-03-20,30\nBad lid,2026-03-21,N/A\n")
    cli("analyze", dated, write("b.csv", "review\nGood tea\n"), "-o", out := tmp_path / "out")
    cli("report", out, *(f"--where={x}" for x in ("date>2026-03-15", "age>25", "age!=N/A")))
    assert [row["row"] for row in read_csv(out / "review_topics.csv")] == ["0"]
