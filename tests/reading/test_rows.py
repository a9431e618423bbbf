import csv
import io

import pytest

from aspectly.errors import InputError


def test_an_open_quote_does_not_run_on_to_an_inch_mark(load):
    found = load("inch.csv")
    assert found.ratings == [5, 1, 2, 4, 5]
    assert "quote was left open" in found.notes


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("review,stars", "{},4"),
        ("shop,review", "Acme,{}"),
        ("date;review;shop", "2026-03-05;{};Acme"),
    ],
)
def test_an_open_quote_in_any_column(load, header, row):
    texts = ['"Great screen', "Bad battery", 'Lovely at 15"', "Fine"]
    assert load("a.csv", "\n".join([header, *map(row.format, texts)])).texts == texts


def test_a_line_with_broken_quotes_keeps_its_cells(load):
    rows = ['"1","5","The 15" screen, at last","Acme"', '2,1,"Slow, and loud,Acme', "3,2,Bad,Acme"]
    found = load("a.csv", "\n".join(["id,stars,review,shop", *rows]))
    assert found.texts == ['The 15" screen, at last', '"Slow, and loud', "Bad"]
    assert found.ratings == [5, 1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Two faults:\n1, the lid\n2, the cord",
        "It cost\n1,000 pounds",
        "Late.\nSlow,,rude,and dear",
        "Good, really\n\nBad, very, very bad",
    ],
)
@pytest.mark.parametrize("columns", [["id", "review"], ["review", "id"], ["id", "shop", "review"]])
def test_a_quoted_text_of_several_lines_stays_whole(load, text, columns):
    writer = csv.DictWriter(file := io.StringIO(), columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({"id": n, "shop": "Acme", "review": x} for n, x in enumerate([text, "Fine"]))
    assert load("a.csv", file.getvalue()).texts == [text, "Fine"]


def test_reviews_with_no_header(load):
    texts = load("nohead2.csv").texts
    assert (len(texts), texts[0]) == (7, "Good, fast delivery")


@pytest.mark.parametrize(
    "first", ["Great sound.", '"Good, fast delivery"', "It broke in under a day"]
)
def test_a_first_review_is_no_header(load, first):
    assert load("a.csv", f"{first}\nSlow, and loud\nFine\n").texts[0] == first.strip('"')


@pytest.mark.parametrize(
    "first",
    [
        "Please tell us about your stay.",
        "What went wrong, and why?",
        "Reason for the score you gave",
    ],
)
def test_a_prompt_is_not_taken_for_a_review(load, first):
    with pytest.raises(InputError, match="has one column"):
        load("a.csv", f'"{first}"\nIt was slow.\nFine\nBad\n')


@pytest.mark.parametrize(
    "content",
    [
        "Buds,Great sound.\nPack,The strap broke at once.\n",
        "Buds,Great sound\nPack,The strap broke at once\nBuds,They fall out a lot\n",
        "a1,Great sound\na2,The strap broke at once\n",
    ],
)
def test_several_columns_with_no_header_are_asked_about(load, content):
    with pytest.raises(InputError, match="looks like data"):
        load("a.csv", content)


def test_totals_and_a_footer_do_not_count(load):
    found = load("totals.csv")
    assert found.statuses == ["ok"] * 6 + ["summary"] * 2
    assert found.ratings == [1, 5, 2, 5, 1, 4]
    assert "2 rows (from data row 7) of totals" in found.notes


@pytest.mark.parametrize(
    "last", ["Grand Total,9", "Total: 2 reviews,", "Average:,4.5", "Gesamt,9", "(2 rows affected)"]
)
def test_totals_in_the_texts_own_column(load, last):
    assert load("a.csv", f"review,stars\nGood,5\nAverage,4\n{last}\n").texts == ["Good", "Average"]


def test_a_firm_named_total_is_reviewed(load):
    content = "firm,stars,review\nShell,4,Clean pumps\nTotal,1,Rude staff\n"
    assert load("a.csv", content).texts == ["Clean pumps", "Rude staff"]


def test_a_stray_line_is_a_broken_row(load):
    found = load("shortrow.tsv")
    assert found.statuses == ["ok", "unreadable", "ok"]
    assert "data row 2) left out as broken" in found.notes


def test_a_stray_line_with_commas_adds_no_review(load):
    found = load("a.csv", "id,stars,review\n1,2,Poor.\nI had aches, pains, and more.\n2,5,Good.\n")
    assert found.texts == ["Poor.", "Good."]
    assert found.reviews[1].cells[0] == "I had aches, pains, and more."


def test_a_row_broken_inside_its_text_is_joined(load):
    found = load("a.tsv", "id\treview\tstars\n1\tPoor.\nIt hurt.\nA lot.\t2\n2\tFine\n3\tGood\t5\n")
    assert found.texts == ["Poor.\nIt hurt.\nA lot.", "Fine", "Good"]
    assert found.ratings == [2, None, 5]


def test_a_spreadsheets_error_in_a_csv_is_no_review(load):
    found = load("a.csv", "title,review\nLoud,#NAME?\n,#NAME?\nFine,It works\n")
    assert found.texts == ["Loud", "Fine", "It works"]
    assert "2 rows (from data row 1) with a spreadsheet's error" in found.notes


@pytest.mark.parametrize(("name", "row"), [("straybyte.csv", "7"), ("straylate.csv.gz", "1,507")])
def test_one_bad_byte_costs_one_character(load, name, row):
    found = load(name)
    assert found.texts[2] == "The café wasn’t clean."
    assert found.texts[-1] == "Costs \ufffd5 which is fine."
    assert f"data row {row}) with a character that could not be decoded" in found.notes


@pytest.mark.parametrize("rows_between", [0, 20_000])
@pytest.mark.parametrize("bad", [b"\xa3", b"\xe2\x80"])
def test_a_bad_byte_before_any_other_accent_garbles_nothing_else(load, bad, rows_between):
    rest = "4,Good\n" * rows_between + "2,The café wasn’t clean.\n"
    found = load("a.csv", b"stars,review\n3,Costs " + bad + b"5\n" + rest.encode())
    assert (found.texts[0], found.texts[-1]) == ("Costs \ufffd5", "The café wasn’t clean.")


def test_mac_roman(load):
    assert load("macroman.csv").texts[2] == "The café wasn’t clean."


@pytest.mark.parametrize("last", ["Buds Total,9,2", ",4.5,2", ",4.5,Average rating", "TOTAL,,n=2"])
def test_other_totals(load, last):
    content = f"product,stars,review\nBuds,5,Worth the total\n,4,Average\n{last}\n"
    assert load("a.csv", content).texts == ["Worth the total", "Average"]


@pytest.mark.parametrize("above", ["sep=,\n", "# Exported: 2026-04-01\n# Form: Visits\n"])
def test_lines_above_a_header_of_questions(load, cases, above):
    content = above + (cases / "gforms.csv").read_text()
    assert load("a.csv", content).texts == load("gforms.csv").texts
