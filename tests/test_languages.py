"""What each interface does with a text's language."""

import json
import pickle
import shutil
from dataclasses import asdict, make_dataclass
from itertools import count, islice

import pytest

from aspectly import Analyzer, AspectlyError
from aspectly.models.folder import SHIPPED

ENGLISH, FRENCH = "The service is terrible", "Le service est nul"
POLISH = "Aplikacja jest super, ale obsługa klienta nie odpowiada"


@pytest.fixture
def listing(tmp_path):
    """A copy of the English model's folder, with `languages` in its config."""

    def copy(languages):
        folder = shutil.copytree(SHIPPED / "joint", tmp_path / "model")
        config = json.loads((folder / "config.json").read_bytes()) | {"languages": languages}
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    return copy


def test_a_text_that_is_not_read_has_no_opinions_and_says_why(analyzer):
    for found in (
        analyzer.analyze(POLISH),
        analyzer.classify(POLISH, ["Aplikacja"]),
        *analyzer.pipe([POLISH], ["price"]),
        *analyzer.pipe([POLISH], column_polarity=-1),
        pickle.loads(pickle.dumps(analyzer.analyze(POLISH))),
    ):
        assert (found, found.language, found.status) == ([], "pl", "not_english")
        assert found.reason.startswith("The text is in Polish, and the ")
    with pytest.raises(AspectlyError, match=r"in Polish.*reads only English"):
        analyzer.explain(POLISH)
    read = analyzer.analyze("It came on Monday")
    assert (read.language, read.status, read.reason) == ("en", "ok", None)


def test_opinions_inside_a_dataclass_become_plain_data(analyzer):
    result = make_dataclass("Result", ["opinions"])(analyzer.analyze(ENGLISH))
    assert json.loads(json.dumps(asdict(result), default=list))["opinions"][0]["term"] == "service"


def test_an_endless_stream_of_unread_texts_stays_lazy(analyzer):
    found = analyzer.pipe(POLISH if at else ENGLISH for at in count())
    assert [(len(x), x.language) for x in islice(found, 3)] == [(1, "en"), (0, "pl"), (0, "pl")]


@pytest.mark.parametrize("settings", [("hierarchical",), ("joint", "lexicon"), ("joint", "habsa")])
def test_methods_for_english_say_so(analyzer_for, settings):
    english, french = analyzer_for(*settings).pipe([ENGLISH, FRENCH])
    assert english[0].polarity == "negative"
    assert french == []
    assert french.reason.endswith("reads only English.")


def test_a_model_folder_reads_the_languages_that_it_lists(listing):
    analyzer = Analyzer(model=listing(["en", "pl"]))
    found = analyzer.pipe([ENGLISH, POLISH, FRENCH])
    assert [one.status for one in found] == ["ok", "ok", "not_english"]
    assert Analyzer(model=SHIPPED / "joint").languages == {"en"}


@pytest.mark.parametrize("languages", ["en", [], [1]])
def test_a_wrong_list_of_languages_is_named(listing, languages):
    with pytest.raises(AspectlyError, match='"languages" in config'):
        Analyzer(model=listing(languages))


def test_the_text_command_says_why(cli):
    assert "The text is in Polish" in cli("text", POLISH, "--explain").stdout
    result = cli("text", POLISH, "--json")
    assert json.loads(result.stdout) == []
    assert "The text is in Polish" in result.stderr


def test_evaluate_counts_the_texts_that_it_cannot_read(cli, write):
    labels = [{"aspect": [0, 9], "polarity": "positive"}]
    path = write("a.jsonl", json.dumps({"text": POLISH, "opinions": labels}))
    (result,) = json.loads(cli("evaluate", path, "--json").stdout)
    assert result["not_english"] == 1
    assert result["scores"]["as_given"]["polarity"]["accuracy"] == 0


def test_a_run_is_grouped_and_filtered_by_language(cli, listing, write, read_csv, tmp_path):
    rows = [
        "id,title,review",
        f"a,Great app,{FRENCH}",
        f"b,,{ENGLISH}",
        "c,,",
        f'd,Good,"{POLISH}"',
    ]
    path, run = write("a.csv", "\n".join(rows)), tmp_path / "run"
    options = ("--text", "title", "--text", "review", "--model", listing(["en", "fr"]))
    result = cli("analyze", path, "-o", run, *options, "--by", "aspectly_language")
    assert "Languages: English 1, French 1." in result.stdout
    assert "not read: 1 (Polish 1)" in result.stdout
    assert "1 of 4 rows left out, since the model reads only English and French" in result.stderr
    reviews = read_csv(run / "reviews.csv")
    assert [row["aspectly_language"] for row in reviews] == ["fr", "en", "", "pl"]
    groups = {(x["row"], x["aspectly_language"]) for x in read_csv(run / "review_topics.csv")}
    assert groups == {("0", "fr"), ("1", "en")}
    for condition, kept in (("=FR", ["0"]), ("!=en", ["0", "2", "3"])):
        cli("report", run, "--where", f"aspectly_language{condition}", "-o", tmp_path / "part")
        assert [row["aspectly_row"] for row in read_csv(tmp_path / "part/reviews.csv")] == kept


def test_the_report_shows_the_mix_of_languages(page, cli, listing, write, tmp_path):
    path = write("a.csv", f'text\n{ENGLISH}\n{FRENCH}\n{ENGLISH} today\n"{POLISH}"')
    cli("analyze", path, "-o", tmp_path / "run", "--model", listing(["en", "fr"]))
    page.goto((tmp_path / "run/report.html").as_uri())
    assert page.inner_text("#languages") == "Reviews by language: English 2, French 1."
    assert "not read (Polish 1)" in page.inner_text("#skipped")
    page.locator("body[data-ready] #languages .number").last.click()
    assert FRENCH in page.inner_text("#quote-list > li")
    assert page.inner_text("#quote-count") == "1 review"
