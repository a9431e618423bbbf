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
    expect(page.locator("#heatmap")).to_contain_text(re.compile("a request .*dark mode"))
    schema = client.get("/openapi.json").json()["components"]["schemas"]["Opinion"]["properties"]
    assert schema["kind"]["enum"] == ["opinion", "problem", "request"]
    assert "clause" in schema["statement"]["description"]


def test_the_clicked_opinion_is_the_one_explained(page, client):
    page.goto(str(client.base_url))
    page.fill("#review", "Love it! Broke after two days though. Terrible.")
    page.locator("mark.negative").last.click()
    expect(page.locator("#heatmap figcaption")).to_contain_text(re.compile("Terrible: .*negative"))
    expect(page.locator("#heatmap p")).to_have_text("Terrible.")
    page.locator("mark.negative").first.click()
    expect(page.locator("#heatmap p")).to_have_text("Broke after two days though.")
    expect(page.locator("#heatmap")).not_to_contain_text("positive")
