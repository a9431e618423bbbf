import re

from playwright.sync_api import expect


def test_a_typed_review_is_highlighted_and_explained(page, client):
    page.goto(str(client.base_url))
    page.fill("#review", "😍 <img src=x> The coffee was great but the service was slow.")
    expect(page.locator("mark.negative")).to_have_text(["service", "slow"])
    page.locator("mark.negative").first.click()
    expect(page.locator("#heatmap")).to_contain_text("service: negative")
    assert page.locator("img").count() == 0


def test_a_request_is_shown_as_one(page, client):
    page.goto(str(client.base_url))
    page.fill("#review", "Please add a dark mode.")
    expect(page.locator("#opinions button")).to_have_text([re.compile(": request$")])
    page.click("#opinions button")
    expect(page.locator("#heatmap")).to_have_text(re.compile("A request: .*dark mode"))
    schema = client.get("/openapi.json").json()["components"]["schemas"]["Opinion"]["properties"]
    assert schema["kind"]["enum"] == ["opinion", "problem", "request"]
    assert "clause" in schema["statement"]["description"]


def test_a_file_goes_from_drop_to_report(page, serving, shop, shop_run):
    with serving("--token", "a-secret-of-some-length") as (client, _):
        page.goto(str(client.base_url))
        page.set_input_files("#file", shop)
        page.fill("#token", "a-secret-of-some-length")
        dropped = page.evaluate_handle(
            """(text) => {
              const transfer = new DataTransfer();
              transfer.items.add(new File([text], "shop.csv"));
              return transfer;
            }""",
            shop.read_text(),
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
        expect(page.get_by_label("Use review as")).to_have_value("text")
        page.get_by_label("Use brand as").select_option("by")
        page.click("#analyse")
        expect(page.locator("#progress")).to_be_visible()
        with page.expect_download() as download:
            page.click("#downloads >> text=opinions.csv")
        assert download.value.path().read_bytes() == (shop_run / "opinions.csv").read_bytes()
        assert {"issues.csv", "review_issues.csv"} < {
            *page.locator("#downloads a").all_inner_texts()
        }

        for name in ("Battery", "Screen"):
            page.get_by_label(f"New name for {name}").fill("Hardware")
        page.click("#apply")
        expect(page.get_by_label("New name for Hardware")).to_be_visible(timeout=30_000)
        with page.expect_popup() as popup:
            page.click("#report")
        popup.value.wait_for_selector("body[data-ready]")
        assert popup.value.locator("#top-praise .name").all_inner_texts() == ["Hardware"]

        address = page.get_attribute("#report", "href")
        with page.expect_response(lambda response: response.status == 204):
            page.click("#delete")
        assert client.get(address).status_code == 404


def test_a_file_that_cannot_be_read_is_explained(page, client, write):
    page.goto(str(client.base_url))
    page.set_input_files("#file", write("notes.xlsx", "not a workbook"))
    expect(page.locator("#problem")).to_contain_text("Cannot read notes.xlsx")
