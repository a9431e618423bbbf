"""Comparisons, groups and the Net Promoter Score in the page."""

import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from aspectly import report
from aspectly.insights.comparing import compare_counts
from aspectly.insights.intervals import share
from aspectly.insights.wording import percent

in_both = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
FILES = Path(report.__file__).with_name("page_files")


def cells(rows):
    return [row.locator("th, td").all_inner_texts() for row in rows.all()]


@in_both
def test_any_two_sides_are_compared_by_issue(visit):
    page = visit("old=2026-01&new=2026-02")
    conclusion = page.locator("#compare .conclusion")
    rows = conclusion.locator("tbody tr")
    assert [row[1:] for row in cells(rows)] == [["0% (0)", "14% (20)", "▲\xa0appeared"]]
    page.select_option("[name=compare]", "date")
    page.fill("[name=date]", "2026-02-14")
    assert [row[1:] for row in cells(rows)] == [["9.0% (20)", "0% (0)", "▼\xa0shrank"]]
    page.fill("[name=date]", "2020-01-01")
    expect(conclusion).to_contain_text("too little data")
    page.select_option("[name=compare]", "ranges")
    page.fill("[name=new-from]", "2026-01-01")
    expect(conclusion).to_contain_text("overlap")

    page.select_option("[name=compare]", "by:version")
    page.select_option("[name='old:version']", "2.9")
    page.select_option("[name='new:version']", "2.10")
    assert [row[1:] for row in cells(rows)] == [["0% (0)", "50% (152)", "▲\xa0appeared"]]
    conclusion.get_by_text("Show all").click()
    expect(rows.last).to_contain_text("not clear")
    rows.first.locator(".number").last.click()
    expect(page.locator("#quote-count")).to_have_text("152 reviews")


@in_both
def test_groups_go_by_name_with_the_chosen_one_first(visit):
    page = visit()
    names = page.locator(".matrix tbody th")
    expect(page.locator("[name='group:version'] option")).to_have_text(
        ["2.9 (304)", "2.10 (304)", "10.0 (304)"]
    )
    page.fill("[name='find:version']", " 2.1")
    expect(page.locator(".found a")).to_have_text(["2.10"])
    page.click(".found a")
    expect(names).to_have_text(["2.10", "The rest", "2.9", "10.0"])
    first = cells(page.locator(".groups .gaps tbody tr"))[0]
    assert first[1:] == ["50% (152)", "0% (0)", "▲\xa0more"]
    names.get_by_text("10.0").click()
    expect(names).to_have_text(["10.0", "The rest", "2.9", "2.10"])


def test_the_net_promoter_score_is_shown_with_each_cost(visit, survey, read_csv):
    scores = [int(list(row.values())[3]) for row in read_csv(survey.with_name("a.csv"))]
    promoters, detractors = sum(x >= 9 for x in scores), sum(x <= 6 for x in scores)
    page = visit()
    expect(page.locator("#nps b")).to_have_text(f"{100 * (promoters - detractors) / 912:+.0f}")
    expect(page.locator("#problem-issues .issue").first).to_contain_text("points off the NPS")
    page.get_by_text(f"{detractors} detractors").click()
    expect(page.locator("#quote-count")).to_have_text(f"{detractors} reviews")


def test_the_script_computes_what_python_does(page):
    rng, tables = np.random.default_rng(0), []
    for sizes in rng.choice([0, 3, 12, 76, 600, 20_000], (200, 2)).tolist():
        chances = rng.beta(0.3, 3, 40) * rng.choice([0, 0.3, 1, 1, 1], (2, 40))
        tables.append((rng.binomial(np.array(sizes)[:, None], chances).T.tolist(), sizes))
    pairs = [(count, total) for total in (8, 76, 200, 2500) for count in range(total + 1)]
    common = (FILES / "common.js").read_text("utf-8")
    script = common[common.index("const sum =") :] + (FILES / "statistics.js").read_text("utf-8")
    compared, shares, words = page.evaluate(
        f"""() => {{ {script}
          const tables = {json.dumps(tables)}, pairs = {json.dumps(pairs)};
          const percents = pairs.map(([count, total]) => percent(count / total));
          return [tables.map(x => compareCounts(...x)), pairs.map(x => share(...x)), percents];
        }}"""
    )
    for (counts, sizes), found in zip(tables, compared, strict=True):
        first, second = np.array(counts).T
        verdicts, is_tested = compare_counts(first, sizes[0], second, sizes[1])
        assert found == {"verdicts": verdicts, "tested": is_tested.sum()}
    assert {word for one in compared for word in one["verdicts"]} > {"grew", "shrank", "appeared"}
    assert np.allclose(shares, np.stack(share(*np.array(pairs).T), -1))
    assert words == [percent(count / total) for count, total in pairs]
    assert words[pairs.index((3, 76))] == "3.9%"


def test_a_gap_in_bare_verdicts_is_a_gap(cli, visit, write, tmp_path):
    said = {"North": "Terrible.", "South": "It arrived on Monday."}
    rows = [f"{shop}{n},{shop},{text}" for shop, text in said.items() for n in range(40)]
    path = write("a.csv", "\n".join(["id,shop,review", *rows]))
    printed = cli("analyze", path, "-o", tmp_path / "run", "--by", "shop").stdout
    assert "Complaints about Overall" in printed
    page = visit("group:shop=North", tmp_path / "run/report.html")
    assert cells(page.locator(".groups .gaps tbody tr")) == [
        ["Overall complaints", "100% (40)", "0% (0)", "▲\xa0more"]
    ]
