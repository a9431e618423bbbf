"""Issues as users see them: in the tables, the terminal and the page."""

import csv
import json
from collections import Counter

import pytest
import yaml
from playwright.sync_api import expect

from aspectly.report import quotes

NAME = "=<img src=x onerror=window.hacked=1>[red]Flat"
TOPICS = {
    "Battery": {"terms": ["battery"], "problems": {NAME: ["the battery is terrible"]}},
    "Screen": {
        "terms": ["screen"],
        "praise": {"Fine screen": ["the screen is great"]},
        "requests": {"Dark mode": ["please add a dark mode"]},
    },
    "Parking": {"terms": ["parking"], "problems": {"No parking": ["there is nowhere to park"]}},
}


@pytest.fixture(scope="module")
def analysed(cli, tmp_path_factory):
    """120 reviews. Bolt's batteries fail, and delivery, which no file names, turns slow."""
    folder = tmp_path_factory.mktemp("issues")
    with (folder / "a.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["brand", "stars", "date", "review"])
        for n in range(120):
            flat, slow = n % 4 == 1 or n % 8 == 3, n >= 60 and n % 5 < 2
            text = "The battery is terrible.\n" * flat + "Delivery was slow.\n" * slow
            text += "Please add a dark mode." if n % 10 == 0 else "The screen is great."
            stars = 5 - flat - 2 * slow - (n % 3 == 0)
            writer.writerow([["Acme", "Bolt"][n % 2], stars, f"2026-0{1 + n // 30}-15", text])
    (folder / "t.yaml").write_text(yaml.safe_dump(TOPICS))
    options = ("--by", "brand", "--topics", folder / "t.yaml")
    return folder / "run", cli("analyze", folder / "a.csv", "-o", folder / "run", *options).stdout


@pytest.fixture
def report(page, analysed):
    page.goto((analysed[0] / "report.html").as_uri())
    page.wait_for_selector("body[data-ready]")
    return page


def test_the_tables_hold_each_issue_that_has_reviews(analysed, read_csv):
    run, _ = analysed
    flat, slow, _, dark = issues = read_csv(run / "issues.csv")
    assert list(flat)[:4] == ["issue", "topic", "kind", "reviews"]
    assert [(one["kind"], one["reviews"], one["new"], one["trend"]) for one in issues] == [
        ("problem", "45", "False", ""),
        ("problem", "24", "True", "rising"),
        ("praise", "108", "False", ""),
        ("request", "12", "False", ""),
    ]
    assert (flat["issue"], flat["quote"]) == (f"'{NAME}", "The battery is terrible.")
    assert (float(slow["rating_cost"]), dark["rating_cost"]) == (pytest.approx(2, abs=0.1), "")
    counts = Counter(row["issue"] for row in read_csv(run / "review_issues.csv"))
    assert counts == {one["issue"]: int(one["reviews"]) for one in issues}
    assert json.loads((run / "run.json").read_text())["new_issues"] == [slow["issue"]]


def test_the_terminal_leads_with_issues(analysed):
    lines = analysed[1].splitlines()
    titles = ["What to fix", "What people ask for", "What they value", "Topics"]
    assert [line for line in lines if line in titles] == titles
    first, second = lines[lines.index("What to fix") + 3 :][:2]
    assert first.startswith(NAME)
    assert lines[lines.index("Gaps by brand") + 3].startswith("Bolt")
    assert "new, up since 2026-03" in second
    assert "is smaller (24 reviews), but its adjusted cost is higher" in analysed[1]
    assert "No parking" not in analysed[1]


def test_an_issue_opens_into_its_groups_history_and_quotes(report):
    flat, slow = report.locator("#problem-issues .issue").all()
    assert flat.locator(".name").inner_text() == NAME
    assert "battery is terrible" in flat.locator("q mark").inner_text()
    assert slow.locator(".tag").all_inner_texts()[:2] == ["New", "▲ Appeared in 2026-03"]
    for one in (flat, slow):
        one.get_by_text("Details").click()
    expect(slow).to_contain_text("It appeared in 40% of reviews (24 of 60)")
    expect(slow.locator(".chart .point")).to_have_count(4)
    flat.locator(".by-group tr", has_text="Bolt").get_by_text("75% ▲").click()
    expect(report.locator("#quote-count")).to_have_text("45 reviews")
    marked = report.locator("#quote-list li").first.locator("mark").all_inner_texts()
    assert "battery is terrible" in "".join(marked)
    report.select_option("[name='in:brand']", "")
    report.select_option("dialog [name=topic]", "Screen")
    expect(report.locator("[name=issue] option")).to_have_count(3)
    report.select_option("[name=issue]", label="Dark mode (request)")
    expect(report.locator("#quote-count")).to_have_text("12 reviews")
    expect(report.locator("#quote-list li").first).to_contain_text("Screen: request")
    assert report.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_a_topic_opens_into_its_issues_and_the_summary_is_copied(report, analysed):
    screen = report.locator("#topic-issues details", has_text="Dark mode")
    screen.locator("summary").click()
    assert screen.locator("tbody th").all_inner_texts() == ["Fine screen", "Dark mode"]
    report.context.grant_permissions(["clipboard-read", "clipboard-write"])
    report.click("#copy")
    expect(report.locator("#copy")).to_have_text("Copied")
    assert report.evaluate("navigator.clipboard.readText()") in analysed[1].splitlines()[3:]
    assert "No parking" not in report.content()


def test_a_sampled_report_keeps_the_most_typical_quote(page, cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(quotes, "BUDGET", 0)
    # The reserve for topics takes only short reviews, so these are there for their issue alone.
    monkeypatch.setattr(quotes, "_LONGEST_RESERVED", 0)
    cli("analyze", write("a.csv", "text\n" + "Delivery was slow.\n" * 9), "-o", tmp_path / "out")
    page.goto((tmp_path / "out/report.html").as_uri())
    page.locator("body[data-ready] .issue > .number").click()
    expect(page.locator("#quote-count")).to_have_text("9 reviews; a sample of 1 is quoted")


@pytest.mark.parametrize(
    ("count", "options", "words"),
    [
        (2, (), "Too few reviews report the same problem"),
        (4, ("--aspect", "battery"), "since --aspect judges only"),
        (4, ("--extractor", "phrases"), "since a rule method"),
    ],
)
def test_a_run_with_no_issues_leads_with_topics(cli, write, tmp_path, count, options, words):
    path, out = write("a.csv", "text\n" + "The battery is terrible.\n" * count), tmp_path / "out"
    printed = cli("analyze", path, "-o", out, *options).stdout
    assert "Most criticised" in printed
    assert words in printed
    assert words in (out / "report.html").read_text("utf-8")
    assert (out / "issues.csv").read_text().splitlines()[1:] == []
