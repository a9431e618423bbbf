"""A report's views, search and quotes, in both browsers."""

import csv
import html
import io
import re
import shutil
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
LIKES, DISLIKES = "What do you like?", "What should we improve?"


def view_of(page):
    return page.evaluate("location.hash.slice(1)")


def reload(page):
    page.reload()
    page.wait_for_selector("body[data-ready]", state="attached")


def test_a_view_survives_reload_and_back_and_opens_in_a_copy(visit, survey, tmp_path):
    page = visit()
    page.select_option("[name='group:version']", "10.0")
    page.select_option("[name=old]", "2026-02")
    page.select_option("[name=new]", "2026-03")
    top = page.evaluate("scrollTo(0, 900), scrollY")
    page.locator("#advice .number").first.dispatch_event("click")
    page.select_option("[name='in:version']", "2.10")
    page.locator("[name=search]").press_sequentially("battery")

    def check():
        expect(page.locator("#quote-count")).to_have_text("152 reviews")
        names = ("search", "in:version", "group:version", "old")
        values = [page.input_value(f"[name='{name}']") for name in names]
        assert values == ["battery", "2.10", "10.0", "2026-02"]

    check()
    link = view_of(page)
    reload(page)
    check()
    page.evaluate("history.back()")
    expect(page.locator("#quote-count")).to_have_text("304 reviews")
    page.evaluate("history.go(-2)")
    expect(page.locator("dialog")).to_be_hidden()
    assert page.evaluate("scrollY") == pytest.approx(top, abs=2)

    visit(link, shutil.copy(survey / "report.html", tmp_path / "sent.html"))
    check()
    page.keyboard.press("Escape")
    expect(page.locator("#compare h2")).to_be_in_viewport()
    page.once("dialog", lambda box: box.accept("file:///elsewhere/a.html#group:version=0.1"))
    page.click("#open-link")
    expect(page.locator(".groups .warning")).to_contain_text("“0.1”, which this report does not")


def test_search_finds_whole_words_and_marks_their_sentence(visit):
    page = visit("quotes=1")
    for typed, hits in {
        "late": ["late"],
        " didn't ": ["didn't", "didn’t"],
        "DIDN’T  like": ["didn't like"],
        "cafe": ["CAFÉ"],
        "caf": [],
        "décaféiné": ["décaféiné"],
        "can": ["can"],
        "late*": ["late", "lately"],
        '=hyperlink("': ['=HYPERLINK("'],
        "café": ["CAFÉ"],
    }.items():
        page.fill("[name=search]", typed)
        expect(page.locator("#quote-list > li")).to_have_count(len(hits))
        found = page.locator("#quote-list > li").evaluate_all(
            "items => items.map(x => [...x.querySelectorAll('.hit')].map(y => y.textContent))"
        )
        assert sorted(" ".join("".join(pieces).split()) for pieces in found) == hits
    expect(page.locator("#quote-list p")).to_have_text(
        [re.compile(rf"^{re.escape(DISLIKES)}The CAFÉ was closed, so I can't go\.")]
    )


def test_quotes_are_copied_and_saved_as_text(visit, downloads):
    page = visit("quotes=1&search=hyperlink")
    page.click("#copy-quotes")
    expect(page.locator("#copy-quotes")).to_have_text("Copied")
    page.evaluate("document.querySelector('dialog').append(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+v")
    heading, line = page.input_value("textarea").splitlines()
    assert heading == "1 review; Search: hyperlink"
    assert line.startswith("“=HYPERLINK")
    assert f"[{DISLIKES}] (id 3, rated 9, 2026-01-07, 2.9)" in line

    page.click("#clear-filters")
    page.fill("[name=search]", "hyperlink")
    # Playwright does not hear of a download that a script starts in Firefox.
    earlier = set(downloads.iterdir())
    page.click("#save-quotes")
    for _ in range(100):
        page.wait_for_timeout(200)
        saved = [x for x in set(downloads.iterdir()) - earlier if x.suffix in ("", ".csv")]
        if saved and (text := saved[0].read_text("utf-8-sig")):
            break
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["id"], row["version"], row["question"]) == ("3", "2.9", DISLIKES)
    assert row["quote"].startswith('\'=HYPERLINK("x")')
    assert row["text"].endswith('décaféiné is "bad", I can say.')


def test_numbers_tags_and_terms_lead_to_what_they_name(visit):
    page = visit()
    expect(page.locator("#problem-issues .question").first).to_have_text(DISLIKES)
    expect(page.locator("#praise-issues .question").first).to_have_text(LIKES)
    page.locator("#advice .number", has_text="183 reviews").click()
    expect(page.locator("#quote-count")).to_have_text("183 reviews")
    expect(page.locator("#quote-list > li").first).to_contain_text("Delivery was slow")
    page.click("#close-quotes")

    page.locator("#details .words .number", has_text="battery").first.click()
    expect(page.locator("#chips button")).to_have_text(["Term: battery ×"])
    page.click("#chips button")
    expect(page.locator("#chips button")).to_have_count(0)
    assert "term=" not in view_of(page)
    page.click("#close-quotes")

    page.click("#changes .tag")
    for _ in ("clicked", "reloaded"):
        history = page.locator(".issue .history:visible")
        expect(history).to_contain_text("It spiked to 100% of reviews (20 of 20) from 10 to 12 Feb")
        close_up = page.locator(".issue .close-up:visible")
        expect(close_up.locator(".point").first).to_be_in_viewport()
        expect(close_up).to_contain_text("3 days at a time")
        reload(page)


def test_each_brief_spike_opens_its_own_chart(cli, visit, write, tmp_path):
    rows = ["id,date,review"]
    for n in range(1800):
        day = date(2026, 1, 1) + timedelta(n // 10)
        crashes = day in (date(2026, 2, 10), date(2026, 5, 20))
        rows.append(f"{n},{day},{'The app crashes.' if crashes else 'It arrived on Monday.'}")
    cli("analyze", write("a.csv", "\n".join(rows)), "-o", tmp_path / "run")
    page = visit(path=tmp_path / "run/report.html")
    tags = page.locator("#trends .tag")
    expect(tags).to_have_count(4)
    for tag, day in zip(tags.all(), ["20 May", "10 February"] * 2, strict=True):
        tag.click()
        expect(page.locator(".close-up:focus")).to_contain_text(day)
        expect(page.locator(".close-up:focus .point").first).to_be_in_viewport()
    expect(page.locator(".close-up:visible")).to_have_count(4)


def test_marks_survive_a_reload_and_print(visit, shop_run):
    page = visit()
    page.click("#start-check")
    expect(page.locator("#to-check > li")).to_have_count(50)
    for at in range(10):
        button = page.locator("#to-check > li").nth(at).locator("> button").nth(int(at == 0))
        button.dispatch_event("click")
    reload(page)
    result = "9 of 10 right: precision 90% (interval 60–98%)."
    expect(page.locator("#precision")).to_have_text(result)
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Wrong", *["Right"] * 9])

    pages = [" ".join(x.extract_text().split()) for x in PdfReader(io.BytesIO(page.pdf())).pages]
    brief = " ".join(pages).replace("ﬁ", "fi").replace("ﬀ", "ff")
    assert len(pages) <= 3
    for words in (result, "What changed", "What to fix", "the table of every group"):
        assert words in brief
    assert "Each topic in detail" not in brief
    (chart,) = (text for text in pages if ", over time" in text)
    assert "Praise (dotted)" in chart
    assert "100%" in chart.partition("Praise (dotted)")[2]

    expect(visit(path=shop_run / "report.html").locator("#precision")).to_have_text("")


def test_the_keyboard_skips_a_table(visit):
    page = visit()
    assert page.locator("table").count() == page.locator(".skip").count()
    page.locator("#details .skip").focus()
    expect(page.locator("#details .skip")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("#start-check")).to_be_focused()


def test_it_works_in_a_sandboxed_frame(page, survey, tmp_path):
    report = html.escape((survey / "report.html").read_text("utf-8"))
    notebook = tmp_path / "notebook.html"
    frame = f'<iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{report}"></iframe>'
    notebook.write_text(f'<meta charset="utf-8">{frame}', "utf-8")
    page.goto(notebook.as_uri())
    frame = page.frame_locator("iframe")
    expect(frame.locator("body[data-ready]")).to_be_attached(timeout=30_000)
    frame.locator("#changes .tag").click()
    frame.locator(".issue .history:visible p .number").click()
    expect(frame.locator("#quote-count")).to_have_text("20 reviews")
    assert page.url == notebook.as_uri()
