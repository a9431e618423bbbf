"""What an analyst does in a browser, from one month to the next."""

import io
import re
import stat

import openpyxl
from playwright.sync_api import expect

TOKEN = "a-secret-of-some-length"
BATTERY, LATE = "The battery drains fast.", "It was delivered very late."
LOST, FAN, ESIM = "My parcel never arrived.", "The fan is too noisy.", "The eSIM will not activate."
# Known issues to edit, however the model would group these sentences.
TOPICS = f"""
Delivery:
  problems: {{Late: [{LATE}, The parcel came four days late.], Lost: [{LOST}]}}
Noise:
  problems: {{Noisy: [{FAN}, The fridge is too noisy.]}}
"""


def names_in(person):
    return {row["sentence"]: row for row in person.table("opinions")}


def reviews_of(person, issue):
    """Which sentences share an issue is the model's to choose."""
    return sum(row["issue"] == issue for row in person.table("review_issues"))


def load_topics(person, content):
    person.page.set_input_files("#load", {"name": "t.yaml", "mimeType": "", "buffer": content})


def first_month(person, table):
    page = person.page
    dropped = page.evaluate_handle(
        """(text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], "january.csv"));
          return transfer;
        }""",
        table,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#columns h2")).to_have_text("january.csv: 120 rows")
    expect(page.locator("#columns")).to_contain_text(table.splitlines()[2].split(",")[-1])
    page.get_by_label("Use brand as").select_option("by")
    person.click("Analyse")
    found = names_in(person)
    person.row(found[BATTERY]["issue"]).click()
    person.edit("Rename", New_name="Ticket <b>7</b>")
    person.sees("Ticket <b>7</b>", 12)
    late = found[LATE]["issue"]
    reviews = reviews_of(person, late)
    person.row(late).click()
    page.locator("#quotes li", has_text=LATE).first.get_by_text("Does not belong").click()
    person.sees(late, reviews - 4)
    page.get_by_label("Name", exact=True).fill("Phones / 2026")
    person.click("Keep as a project")
    expect(page.locator("#results h2").first).to_have_text("Phones / 2026")
    return late, reviews


def test_two_months_with_a_restart_between(person, serving, month, cli, read_csv, tmp_path):
    page, data = person.page, tmp_path / "projects"
    with serving("--data", data, "--token", TOKEN) as (client, _):
        page.goto(str(client.base_url))
        page.fill("#token", "not-the-secret")
        expect(page.locator("#drop, #review")).to_have_count(0)
        person.click("Continue")
        expect(page.locator("#problem")).to_contain_text("That token is wrong")
        page.fill("#token", TOKEN)
        person.click("Continue")
        late, reviews = first_month(person, month(1))
    (folder,) = data.iterdir()
    assert {stat.S_IMODE(one.stat().st_mode) for one in (data, folder)} == {0o700}

    with serving("--data", data, "--token", TOKEN) as (client, _):
        page.goto(str(client.base_url))
        page.get_by_role("link", name="Phones / 2026").click()
        person.sees("Ticket <b>7</b>", 12)
        both = month(1) + month(2, {BATTERY: 45, ESIM: 6}).partition("\n")[2]
        person.confirm("february.csv", both)
        expect(page.get_by_label("Use brand as")).to_have_value("by")
        person.click("Add to the project")
        changes = page.locator("#changes")
        expect(changes).to_contain_text("february.csv brought 120 new reviews")
        expect(changes.locator("li").first).to_contain_text(re.compile("Ticket <b>7</b> rose to"))
        expect(changes).to_contain_text(f"did not have before: {names_in(person)[ESIM]['issue']}")
        assert page.locator("#results h3").first.inner_text() == "What changed"
        person.sees("Ticket <b>7</b>", 57)
        person.sees(late, 2 * (reviews - 4))
        person.click("Undo")
        person.sees(late, 2 * reviews)

        assert page.locator("#downloads a").first.inner_text() == "issues.xlsx"
        expect(page.locator("#downloads tr").first).to_contain_text("A row for each issue")
        sheet = openpyxl.load_workbook(io.BytesIO(person.download("issues.xlsx"))).active
        counts = {row[0]: row[3] for row in list(sheet.values)[1:]}
        assert (counts["Ticket <b>7</b>"], counts[late]) == (57, 2 * reviews)
        assert {row["group"] for row in person.table("groups")} == {"Acme", "Bolt"}
        with page.expect_popup() as popup:
            page.click("#report")
        expect(popup.value.locator("body[data-ready]")).to_contain_text("Ticket <b>7</b>")

    cli("report", folder)
    assert {x["issue"]: int(x["reviews"]) for x in read_csv(folder / "issues.csv")} == counts


def test_each_edit_shows_its_counts_and_can_be_undone(person, client, month):
    page = person.page
    page.goto(str(client.base_url))
    person.analyse("a.csv", month(1))
    load_topics(person, TOPICS.encode())
    late, lost, noisy = "Late", "Lost", "Noisy"
    person.sees(lost, 7)
    found = names_in(person)
    person.sees("Overall", 61)
    person.sees("Other", sum(row["topic"] == "Other" for row in person.table("review_topics")))
    before = page.locator("#topics").inner_text()

    person.row(lost).click()
    person.click("Merge")
    page.get_by_label("Merge it into").select_option(late)
    person.apply()
    person.sees(late, 17)
    person.edit("Move", To_the_topic="Logistics")
    person.sees("Logistics", 17)

    person.row(noisy).click()
    person.click("Split")
    page.get_by_label("Phrases of part 1").fill("loud fridge\nthe refrigerator is noisy\n")
    page.get_by_label("Name of part 2").fill("Fan")
    page.locator("#quotes li", has_text=FAN).first.get_by_text("Use for part 2").click()
    person.apply()
    person.sees(noisy, 5)
    person.sees("Fan", 3)

    person.click("New issue")
    page.get_by_label("Kind").select_option("request")
    fields = {"Name of the": "Night theme", "Topic": "Looks", "phrases": "add a dark theme"}
    for label, value in fields.items():
        page.locator("#edit").get_by_label(label).fill(value)
    person.apply()
    person.sees("Night theme", 2)
    expect(page.locator("#quotes li").first).to_contain_text("Please add a dark mode.")

    person.row(found["The screen is great."]["topic"]).first.click()
    person.click("Move terms")
    page.get_by_role("checkbox", name="screen").check()
    page.get_by_label("To the topic").fill("looks")
    person.apply()
    person.sees("Looks", 22)
    person.edit("Rename or merge", New_name="Logistics")
    person.sees("Logistics", 39)

    saved = person.download("Save topics.yaml")
    for _ in range(6):
        person.click("Undo")
    expect(page.locator("#last-edit")).to_have_text("Saved: Loaded a topics file.")
    expect(page.locator("#topics")).to_have_text(before, use_inner_text=True)
    person.click("Undo")
    expect(page.locator("#last-edit")).to_be_empty()
    load_topics(person, b"A: [x\nB: y")
    expect(page.locator("#problem")).to_contain_text("t.yaml was not loaded. The topics file, line")
    load_topics(person, saved)
    person.sees("Logistics", 39)
    counts = {row["issue"]: row["reviews"] for row in person.table("issues")}
    assert [counts[name] for name in (late, "Fan", "Night theme")] == ["17", "3", "2"]


def test_two_people_work_at_once(person, colleague, client, kept, month, issue_of):
    project = kept(client, month(1), "Shared")
    battery, late = (issue_of(client, project, sentence) for sentence in (BATTERY, LATE))
    for one in (person, colleague):
        one.page.goto(str(client.base_url))
        one.page.get_by_role("link", name="Shared").click()
    reviews = reviews_of(person, late)
    for one, issue, name in ((person, battery, "Mine"), (colleague, late, "Yours")):
        one.row(issue).click()
        one.click("Rename")
        one.page.get_by_label("New name").fill(name)
    person.apply()
    colleague.sees("Mine", 12)
    expect(colleague.page.get_by_label("New name")).to_have_value("Yours")
    colleague.apply()
    person.sees("Yours", reviews)

    # An undo that has not seen the latest edit takes back nothing.
    stale = client.get(project).json()
    person.page.route(f"**{project}", lambda route: route.fulfill(json=stale))
    colleague.edit("Rename", New_name="Ours")
    person.click("Undo")
    expect(person.page.locator("#problem")).to_contain_text("Someone has made another change")
    person.page.unroute(f"**{project}")

    for one, number in ((person, 2), (colleague, 3)):
        one.confirm(f"{number}.csv", month(number))
    for one in (person, colleague):
        one.click("Add to the project")
    for one in (person, colleague):
        one.sees("Mine", 36)
        one.sees("Ours", 3 * reviews)

    colleague.click("Delete the project")
    colleague.click("Delete for good")
    expect(person.page.locator("#notice")).to_contain_text("Someone may have deleted it")
