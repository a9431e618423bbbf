from dataclasses import replace

import duckdb
import pytest

from aspectly.errors import InputError
from aspectly.issues.issue import Issue
from aspectly.topics.file import TopicsFile, edited_yaml, is_edited, read_topics

LATE = Issue("Late", "problem", "Delivery", ("delivered late", "came days late"))
ROWS = [
    ("Acme", "The parcel came four days late."),
    ("Acme", "It was delivered very late."),
    ("Globex", "Our trombones were delivered late."),
]


def test_an_excluded_statement_leaves_its_issue_and_a_filtered_folder(
    cli, write, read_csv, tmp_path
):
    table = write("a.csv", "client,review\n" + "".join(f"{x},{y}\n" for x, y in ROWS))
    out, given = tmp_path / "out", TopicsFile({"Delivery": ["delivery"]}, [LATE])
    cli("analyze", table, "-o", out, "--topics", write("t.yaml", edited_yaml(given)))
    (issue,) = read_csv(out / "issues.csv")
    assert issue["reviews"] == "3"

    query = f"SELECT statement FROM '{out}/store.opinions.parquet' WHERE row = 2"
    ((said,),) = duckdb.sql(query).fetchall()
    given = replace(given, issues=[replace(LATE, excluded=(f"{said.upper()}  ",))])
    cli("report", out, "--topics", write("t.yaml", edited_yaml(given)))
    assert [one["row"] for one in read_csv(out / "review_issues.csv")] == ["0", "1"]
    assert read_topics(out / "topics.yaml").issues[0].excluded == (said.upper(),)

    cli("report", out, "--where", "client=Acme", "-o", tmp_path / "acme")
    assert not read_topics(tmp_path / "acme/topics.yaml").issues[0].excluded


def test_only_a_file_that_needs_format_3_has_it(write):
    old = TopicsFile({"Delivery": ["parcel", "courier"]}, [LATE], set(), set())
    excluding = replace(old, issues=[replace(LATE, excluded=("no",))])
    for given, version in ((old, 2), (excluding, 3), (replace(old, pinned={"courier"}), 3)):
        path = write("t.yaml", text := edited_yaml(given))
        assert f"format {version}," in text.splitlines()[0]
        assert (read_topics(path), is_edited(path)) == (given, True)


def test_an_unknown_heading_in_an_issue_is_named(write):
    with pytest.raises(InputError, match=r"line 3.*an issue has no 'never'.*phrases, not"):
        read_topics(write("t.yaml", "A:\n  problems:\n    B: {never: [x]}"))
