import csv
import re

import pytest
from playwright.sync_api import expect

from aspectly.report import quotes

MARKUP = "<img src=x onerror=window.hacked=1></script><b>&amp;"


def opened(page, folder):
    page.goto((folder / "report.html").as_uri())
    page.wait_for_selector("body[data-ready]")
    return page


def heading_after(page, click):
    click()
    expect(page.locator("#quote-count")).not_to_have_text("Loading…")
    return page.inner_text("#quote-count")


def test_every_number_opens_as_many_quotes_as_it_counts(page, shop_run):
    pairs = opened(page, shop_run).evaluate(
        """async () => {
          const pairs = [], heading = document.querySelector("#quote-count");
          for (const button of document.querySelectorAll("[data-query]")) {
            button.click();
            while (heading.textContent === "Loading…") await new Promise((x) => setTimeout(x));
            pairs.push([Number(button.dataset.count), parseInt(heading.textContent)]);
            document.querySelector("#close-quotes").click();
          }
          return pairs;
        }"""
    )
    assert len(pairs) > 70
    assert [shown for shown, _ in pairs] == [found for _, found in pairs]


def test_the_top_complaint_opens_by_keyboard_with_its_words_marked(page, shop_run, read_csv):
    top = read_csv(shop_run / "topics.csv")[0]
    opened(page, shop_run).locator("#top-complaints .number").first.focus()
    assert (
        heading_after(page, lambda: page.keyboard.press("Enter")) == f"{top['complaints']} reviews"
    )
    first = page.locator("#quote-list li").first
    assert first.locator("b.aspect").inner_text().lower() == top["topic"].lower()
    assert first.locator("mark.negative").inner_text() in ("terrible", "slow")
    first.locator("summary").click()
    expect(first.locator(".whole")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_a_bar_opens_its_quotes(page, shop_run, read_csv):
    costliest = next(x for x in read_csv(shop_run / "topics.csv") if x["topic"] == "Battery")
    bar = opened(page, shop_run).locator("#cost-chart .point path").first
    assert (
        heading_after(page, lambda: bar.click(force=True)) == f"{costliest['complaints']} reviews"
    )


def test_search_and_filters_narrow_the_quotes(page, shop_run, shop, read_csv):
    opened(page, shop_run).click("text=Search the quotes")
    page.fill("[name=search]", "SCREEN")
    page.select_option("[name='in:brand']", "Bolt")
    page.fill("[name=from]", "2026-03-01")
    rows = [x for x in read_csv(shop) if x["brand"] == "Bolt" and x["date"] >= "2026-03-01"]
    expected = sum("screen" in row["review"] for row in rows)
    expect(page.locator("#quote-count")).to_have_text(f"{expected} reviews")


def test_groups_trends_and_changes_are_put_in_words(page, shop_run):
    opened(page, shop_run).select_option("[name='group:brand']", "Bolt")
    assert "Battery" in page.inner_text(".groups .conclusion")
    assert "Complaints about Delivery rose" in page.inner_text("#trends")
    for old, new, words in (
        ("2026-02", "2026-03", "within noise"),
        ("2026-01", "2026-06", "left over"),
    ):
        page.select_option("[name=old]", label=old)
        page.select_option("[name=new]", label=new)
        assert words in page.inner_text("#change")


def test_it_fits_a_phone(page, shop_run):
    page.set_viewport_size({"width": 360, "height": 700})
    assert opened(page, shop_run).evaluate("document.documentElement.scrollWidth") <= 360


def test_sampled_quotes_say_so_and_keep_the_counts(
    page, cli, shop_run, read_csv, tmp_path, monkeypatch
):
    monkeypatch.setattr(quotes, "BUDGET", 10_000)
    cli("report", shop_run, "-o", tmp_path)
    count = read_csv(shop_run / "topics.csv")[0]["complaints"]
    heading = heading_after(
        page, opened(page, tmp_path).locator("#top-complaints .number").first.click
    )
    assert (
        0
        < int(re.fullmatch(rf"{count} reviews; a sample of (\d+) is quoted", heading)[1])
        < int(count)
    )


def test_markup_stays_text(page, cli, write, tmp_path):
    with (path := tmp_path / "a.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ([f"{MARKUP}{n % 2}", f"😍 The lid is awful {n} {MARKUP}"] for n in range(4))
        csv.writer(file).writerows([[MARKUP, "text"], *rows])
    topics = write("t.yaml", f"'{MARKUP}': [lid]")
    cli("analyze", path, "-o", tmp_path / "out", "--by", MARKUP, "--topics", topics)
    opened(page, tmp_path / "out").locator("#top-complaints .number").first.click()
    page.locator("#quote-list summary").first.click()
    expect(page.locator(".whole")).to_contain_text(MARKUP)
    assert page.locator("#quote-list b.aspect").first.inner_text() == "lid"
    assert page.inner_text("#top-complaints .name") == MARKUP
    assert page.text_content("#topic-chart .ytick").startswith("<img src=x")
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("5,2026-01-05,A,It arrived on Monday.", "No opinions were found"),
        ("5,2026-01-05,A,", "1 of 1 rows (100%) are left out"),
        ("5,2026-01-05,A,The lid is awful.", "one group"),
        ("5,2026-01-05,A,The lid is awful.\n5,2026-03-05,B,Great tea.", "Every rating is the same"),
    ],
)
def test_next_to_nothing_gives_a_sensible_page(page, cli, write, tmp_path, rows, words):
    path = write("a.csv", f"stars,date,shop,text\n{rows}\n")
    cli("analyze", path, "-o", tmp_path / "out", "--by", "shop")
    shown = opened(page, tmp_path / "out").inner_text("body")
    assert words in shown
    assert not re.search(r"\b(nan|null|undefined)\b", shown, re.IGNORECASE)


def test_the_theme_follows_the_system_except_on_paper(visit):
    page = visit()

    def is_light(selector, name):
        style = page.locator(selector).first.evaluate(f"x => getComputedStyle(x).{name}")
        return sum(map(int, re.findall(r"\d+", style)[:3])) > 384

    for scheme, media, is_dark in [
        ("dark", "screen", True),
        ("dark", "print", False),
        ("light", "screen", False),
    ]:
        page.emulate_media(color_scheme=scheme, media=media)
        assert is_light("body", "backgroundColor") != is_dark
        assert is_light("body", "color") == is_light("#time-chart .ytick text", "fill") == is_dark


def test_what_was_left_out_is_said_and_too_little_data_is_no_finding(page, cli, write, tmp_path):
    days = ["2026-01-05", "2026-02-05", "2026-03-05", "soon"]
    rows = (f"{n or ''},{day},{'AB'[n % 2]},The lid is awful {n}." for n, day in enumerate(days))
    path = write("a.csv", "\n".join(['stars,date,"Which\r\nshop?",text', *rows]))
    cli("analyze", path, "-o", tmp_path / "out", "--by", "Which\r\nshop?", "--date", "date")
    header = opened(page, tmp_path / "out").inner_text("header")
    assert "1 review with no readable rating is left out" in header
    assert "1 review with no readable date is left out" in header
    for place in ("#advice", "#ratings", "#trends", "#compare", ".groups"):
        assert re.search("too little data|too few", page.inner_text(place))
