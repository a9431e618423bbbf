"""What goes wrong in a browser, and what the page makes of it."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

TEA = "review\n" + "The tea was cold.\nThe tea was far too cold.\nCold tea again.\n"


def dated(*days):
    return "date,review\n" + "".join(f"{x},The tea was cold {at}.\n" for at, x in enumerate(days))


def days_in(person):
    return [row["date"] for row in person.table("review_topics")]


@pytest.fixture(autouse=True)
def at_the_page(person, client):
    person.page.goto(str(client.base_url))


def test_a_reload_or_a_closed_tab_comes_back_to_the_progress_and_the_result(person, client):
    def hold(route):
        answer = route.fetch().json()
        route.fulfill(json=answer | {"state": "working", "progress": 0.4, "result": None})

    page, polls = person.page, re.compile(r"/v1/uploads/[^/]+$")
    person.confirm("tea.csv", TEA)
    # However quick the machine, the analysis is seen at work.
    page.context.route(polls, hold)
    person.click("Analyse")
    expect(page.locator("#progress")).to_contain_text("40%")
    page.reload()
    expect(page.locator("#progress")).to_contain_text("Analysing tea.csv: 40%")
    page.goto("about:blank")
    later = page.context.new_page()
    later.goto(str(client.base_url))
    expect(later.locator("#progress")).to_contain_text("Analysing tea.csv: 40%")
    page.context.unroute_all(behavior="wait")
    expect(later.locator("#report")).to_be_visible()


def test_a_refused_file_leaves_the_result_and_its_edits(person):
    person.analyse("tea.csv", TEA)
    person.page.locator("#topics .issue").first.click()
    person.edit("Rename", New_name="Mine")
    for name, content, why in (
        ("notes.xlsx", "not a workbook", "Cannot read notes.xlsx"),
        ("none.csv", "id,review\n", "no rows below the header in none.csv"),
    ):
        person.drop(name, content)
        expect(person.page.locator("#problem")).to_contain_text(why)
    person.sees("Mine", 3)
    assert [row["issue"] for row in person.table("issues")] == ["Mine"]


def test_a_link_in_a_fresh_browser_needs_the_token(person, colleague, serving):
    with serving("--token", "a-secret-of-some-length") as (client, _):
        person.page.goto(str(client.base_url))
        person.page.fill("#token", "a-secret-of-some-length")
        person.click("Continue")
        person.analyse("tea.csv", TEA)
        links = "#report, a[download='reviews.csv']"
        report, rows = person.page.locator(links).evaluate_all("all => all.map((x) => x.href)")
        for address in (report, rows):
            assert colleague.page.goto(address).status == 401
            expect(colleague.page.locator("body")).to_contain_text("needs the server's token")
        colleague.page.get_by_role("link").click()
        expect(colleague.page.locator("#token")).to_be_visible()
        assert person.page.goto(report).status == 200


def test_ambiguous_dates_are_a_question_whose_answer_is_for_that_file_alone(person):
    page = person.page
    person.confirm("a.csv", dated("03/04/2025", "05/06/2025"))
    person.click("Analyse")
    expect(page.locator("#problem")).to_contain_text("Say how the dates are written")
    page.get_by_label("Day first: 03/04/2025 is 3 April 2025").check()
    person.click("Analyse")
    assert days_in(person) == ["2025-04-03", "2025-06-05"]

    person.confirm("b.csv", dated("03/04/2025", "05/06/2025"))
    expect(page.get_by_label("Day first")).not_to_be_checked()
    page.get_by_label("Day first").check()
    person.analyse("c.csv", dated("03/28/2025", "03/04/2025"))
    assert days_in(person) == ["2025-03-28", "2025-03-04"]


def test_sheets_that_differ_are_a_choice(person):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Exported for the monthly meeting."])
    headers = {"Jan": ["id", "review"], "Feb": ["id", "review"], "Mar": ["number", "comment"]}
    for title, header in headers.items():
        sheet = book.create_sheet(title)
        for row in (header, *([f"{title}{at}", "The tea was cold."] for at in range(100))):
            sheet.append(row)
    book.save(content)
    person.confirm("book.xlsx", content.getvalue())
    heading, february = person.page.locator("#columns h2"), person.page.get_by_label("Feb”: 100")
    february.uncheck()
    expect(heading).to_have_text("book.xlsx: 200 rows")
    february.check()
    person.click("Analyse")
    assert len(person.table("reviews")) == 300
    expect(person.page.locator("#notes")).not_to_contain_text("not read")


def test_a_lost_connection_is_taken_up_again(person):
    page, polls = person.page, re.compile(r"/v1/uploads/[^/]+$")
    person.confirm("tea.csv", TEA)
    page.route(polls, lambda route: route.abort())
    person.click("Analyse")
    expect(page.locator("#offline")).to_contain_text("does not answer")
    page.unroute(polls)
    expect(page.locator("#report")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()


def test_of_two_files_chosen_quickly_the_second_wins(person):
    page, held = person.page, []
    page.route("**/uploads?name=first.csv", lambda route: held.append(route))
    person.drop("first.csv", TEA)
    person.confirm("second.csv", TEA)
    with page.expect_response(lambda answer: answer.request.method == "DELETE"):
        held[0].continue_()
    expect(page.locator("#columns h2")).to_contain_text("second.csv")


def test_a_failed_deletion_is_not_called_one(person, client):
    page, own = person.page, re.compile(r"/v1/uploads/[^/]+$")
    person.analyse("tea.csv", TEA)
    report = page.get_attribute("#report", "href")
    page.route(own, lambda x: x.abort() if x.request.method == "DELETE" else x.continue_())
    person.click("Delete them now")
    expect(page.locator("#problem")).to_contain_text("It was not deleted")
    expect(page.locator("#report")).to_be_visible()
    page.unroute(own)
    person.click("Delete them now")
    expect(page.locator("#notice")).to_have_text("tea.csv is deleted.")
    assert client.get(report).status_code == 404


def test_an_expired_result_says_so(person, serving):
    with serving("--keep-minutes", 0.1) as (client, _):
        person.page.goto(str(client.base_url))
        person.analyse("tea.csv", TEA)
        report = person.page.evaluate("document.querySelector('#report').href")
        expect(person.page.locator("#notice")).to_contain_text("no longer on the server")
        expect(person.page.locator("#results")).to_be_hidden()
        assert person.page.goto(report).status == 404
        expect(person.page.locator("p").first).to_contain_text("no longer on the server")


def test_a_refusal_names_the_pages_controls(person, client, kept):
    kept(client, "stars,review\n5,Good tea\n1,Bad tea\n", "Stars")
    person.page.get_by_role("link", name="Stars").click()
    person.confirm("ten.csv", "stars,review\n10,Great cake\n2,Bad cake\n")
    person.click("Add to the project")
    expect(person.page.locator("#columns .problem")).to_contain_text("column to “Not used”")
    person.page.get_by_label("Use stars as").select_option("")
    person.click("Add to the project")
    expect(person.page.locator("#changes")).to_contain_text("ten.csv brought 2 new reviews")


def test_a_file_that_was_added_by_mistake_is_taken_out(person, client, kept):
    kept(client, TEA, "Mistaken")
    person.page.get_by_role("link", name="Mistaken").click()
    person.confirm("wrong.csv", "review\nThe tyres are bald.\n")
    person.click("Add to the project")
    person.click("Take out the last file")
    person.click("Take it out")
    expect(person.page.locator("#notice")).to_have_text("wrong.csv is taken out.")
    expect(person.page.locator("#results")).not_to_contain_text("wrong.csv")
    assert len(person.table("reviews")) == 3
