import pandas
import polars
import pytest

from aspectly import analyze_frame
from aspectly.errors import InputError
from aspectly.writing.exports import EXPORTS


def test_a_frame_gives_the_commands_figures(shop, shop_run, analyzer, page):
    results = analyze_frame(pandas.read_csv(shop, dtype={"id": str}), by="brand", analyzer=analyzer)
    for name in set(EXPORTS) - {"reviews"}:
        saved = (shop_run / f"{name}.csv").read_text("utf-8")
        assert getattr(results, name).to_csv(index=False, lineterminator="\n") == saved
    page.set_content(results._repr_html_())
    report = page.frame_locator("iframe")
    report.locator("body[data-ready] #top-praise .number").first.click()
    assert report.locator("#quote-list b.aspect").first.inner_text() == "screen"


@pytest.mark.parametrize("library", [pandas, polars])
def test_missing_values_keep_their_rows_and_the_frame_its_types(library, analyzer):
    frame = library.DataFrame(
        {"id": [7, None, 9], "said": ["Way too expensive.", None, "Great tea"]}
    )
    if library is pandas:
        frame.index = [30, 20, 10]
    results = analyze_frame(frame, "said", analyzer=analyzer)
    assert isinstance(results.topics, library.DataFrame)
    assert (len(results.issues), list(results.review_issues.columns)[4]) == (0, "issue")
    assert list(results.reviews["aspectly_status"]) == ["ok", "empty", "ok"]
    assert results.reviews["id"].equals(frame["id"])
    assert list(results.opinions["id"]) == ["7", "9"]
    assert list(results.opinions["topic"]) == ["Price", "Tea"]


def test_messages_name_arguments_and_not_options(analyzer, capsys):
    said = {"first": ["The food was good"], "then --more": ["The wait was long"]}
    with pytest.raises(InputError, match=r"with `text=` .*`dislikes=`: 'first', 'then --more'"):
        analyze_frame(pandas.DataFrame(said), analyzer=analyzer)
    frame = pandas.DataFrame({"review": ["Great tea"] * 2, "date": ["03/04/2025", "05/06/2025"]})
    with pytest.raises(InputError, match='give `date_order="dmy"` or `date_order="mdy"`'):
        analyze_frame(frame, date="date", analyzer=analyzer)
    report = analyze_frame(frame, analyzer=analyzer)._repr_html_()
    for shown in (capsys.readouterr().err, report):
        assert ("date_order=" in shown, "--date-order" in shown) == (True, False)
