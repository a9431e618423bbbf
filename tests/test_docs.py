import re
import shlex
import shutil
from pathlib import Path

import duckdb
import pytest

from aspectly.evaluation.formats import read_examples
from aspectly.topics.file import read_topics

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("src/**/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run_and_their_assertions_hold(page):
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_labelled_example_is_valid(write):
    (lines,) = blocks(ROOT / "docs/training.md", "json")
    examples = read_examples(write("a.jsonl", lines), aligned=True)
    assert [(len(one.labels), len(one.asked)) for one in examples] == [(2, 0), (1, 2), (0, 0)]


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_ci_runs_the_readmes_test_command():
    (command,) = (
        x for block in blocks(PAGES[0], "sh") for x in block.splitlines() if "pytest" in x
    )
    assert command in (ROOT / ".ci/run").read_text()


def test_the_manuals_commands_run_in_order(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for name in ("files", "changes", "report", "topics", "aspects"):
        for line in "".join(blocks(ROOT / f"docs/{name}.md", "sh")).splitlines():
            cli(*shlex.split(line)[1:])
    assert (tmp_path / "both/topics.xlsx").exists()
    (query,) = blocks(ROOT / "docs/report.md", "sql")
    assert duckdb.sql(query).fetchall()[0][1] > 1


def test_the_topics_example_is_valid(write):
    (lines,) = blocks(ROOT / "docs/topics.md", "yaml")
    assert list((given := read_topics(write("t.yaml", lines))).terms) == [
        "Battery",
        "Delivery",
        "Overall",
    ]
    assert [one.kind for one in given.issues] == ["problem", "request", "praise"]
