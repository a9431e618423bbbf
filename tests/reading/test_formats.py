import gzip
import json
import zipfile
from datetime import date, datetime

import openpyxl
import pyarrow.parquet
import pytest

from aspectly.disk import files, limits
from aspectly.errors import InputError
from aspectly.reading import json_files, rows
from aspectly.reading.corpus import Corpus, Source
from aspectly.reading.roles import Choices

TEXTS = ["It didn’t work – £5 wasted", "The crème brûlée was divine"]
RECORDS = [
    {"id": "007", "stars": 1, "date": "2025-03-14", "review": TEXTS[0]},
    {"id": "12345678901234567890", "stars": 4.5, "date": "2025-04-02", "review": TEXTS[1]},
]
ROWS = [list(RECORDS[0]), *([str(x) for x in one.values()] for one in RECORDS)]
CSV = "".join(",".join(row) + "\n" for row in ROWS)
EXPECTED = [
    ("007", 1, date(2025, 3, 14), [TEXTS[0]]),
    ("12345678901234567890", 4.5, date(2025, 4, 2), [TEXTS[1]]),
]


def read(path, **choices):
    return list(Corpus([Source.open(path, Choices(**choices))]))


def facts(path, **choices):
    return [(x.id, x.rating, x.date, [one.text for one in x.texts]) for x in read(path, **choices)]


def with_second_header(*rows):
    return CSV.replace("\n", "\n" + "".join(f"{row}\n" for row in rows), 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.csv", CSV.encode(x)) for x in "cp1252 utf-8-sig utf-16 utf-16-le utf-32".split()),
        ("late.csv", CSV.replace("\n", "\n" * 200_000, 1).encode("cp1252")),
        ("commas.csv", CSV.replace(",", ";").replace("4.5", "4,5")),
        ("words.csv", CSV.replace(",1,", ",1.0 out of 5 stars,").replace("4.5", "4.5/5")),
        ("dmy.csv", CSV.replace("2025-03-14", "14/03/2025").replace("2025-04-02", "2/4/2025")),
        ("mdy.csv", CSV.replace("2025-03-14", "3/14/25 9:05").replace("2025-04-02", "4/2/25")),
        ("names.csv", CSV.replace("2025-03-14", "14-Mar-25").replace("2025-04-02", "April 2 2025")),
        ("monkey.csv", with_second_header(",Response,,Open-Ended Response")),
        ("questions.csv", with_second_header("ID,How many stars?,Date,What did you think?")),
        ("qualtrics.csv", with_second_header("a,b,c,Tell us", '"{""ImportId"":""x""}",,,')),
        ("list.json", json.dumps(RECORDS)),
        ("pretty.json", "\ufeff" + json.dumps(RECORDS, indent=2)),
        ("wrapped.json", json.dumps({"tags": [{"a": 1}], "data": {"reviews": RECORDS}})),
        ("lines.json", "\n".join(map(json.dumps, RECORDS))),
        ("list.json.gz", gzip.compress(json.dumps(RECORDS).encode(), mtime=0)),
        ("no-ending", CSV),
        ("table.txt", CSV),
        ("two-lists.json", json.dumps({"ios": RECORDS[:1], "android": RECORDS[1:]})),
        ("titled.csv", f"Customer feedback,Exported today\n{CSV}"),
        ("labelled.csv", f"Report:,Customer reviews,,\n{CSV}"),
        ("twitter.csv", CSV.replace("2025-03-14", "Fri Mar 14 10:00:00 +0000 2025")),
        ("no-ending", json.dumps(RECORDS)),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_each_saved_form_gives_the_same_reviews(write, name, content):
    assert facts(write(name, content)) == EXPECTED


def test_parquet(tmp_path):
    typed = [one | {"date": datetime.fromisoformat(one["date"])} for one in RECORDS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(typed), tmp_path / "a.parquet")
    assert facts(tmp_path / "a.parquet") == EXPECTED


def test_excel_with_a_title_a_cover_sheet_and_a_sheet_for_each_month(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Prepared for the board"])
    for month, record in zip(("March", "April"), RECORDS, strict=True):
        sheet = book.create_sheet(month)
        typed = record | {"date": datetime.fromisoformat(record["date"])}
        for row in (["Feedback"], [], list(typed), list(typed.values())):
            sheet.append(row)
    book["March"]["A4"].value, book["March"]["A4"].number_format = 7, "000"
    book.save(path := tmp_path / "a.xlsx")
    assert facts(path) == EXPECTED
    assert "not read: 'Sheet'" in Source.open(path).description()
    assert facts(path, sheet="April") == EXPECTED[1:]


@pytest.mark.parametrize("first", ["N/A,Why is it so slow?", "?,Bad", "I did not stay to rate,Bad"])
def test_an_odd_first_review_is_no_header(write, first):
    assert len(read(write("a.csv", f"stars,review\n{first}\n5,Great\n4,Good\n"))) == 3


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.csv", "Survey results,\nName,What could we improve?\n"),
        ("a.csv", "ResponseId,Q2\nResponse ID,What could we improve?\n"),
        ("pipe", "Name,What could we improve?\n"),
    ],
)
def test_a_surveys_rows_are_only_its_answers(write, name, start):
    path = write(name, f"{start}Ann,The screen is dim\nBob,The price is too high\n")
    assert [one.cells[0] for one in read(path)] == ["Ann", "Bob"]


def test_a_json_list_of_texts_inside_an_object(write):
    assert [x.texts[0].text for x in read(write("a.json", json.dumps({"reviews": TEXTS})))] == TEXTS


def test_stars_and_scores_are_not_pooled(write, cli, tmp_path):
    paths = (
        write("a.csv", "rating,text\n" + "4,Good\n" * 30),
        write("b.csv", "rating,text\n9,Good\n"),
    )
    assert "rated up to 5" in cli("analyze", *paths, "-o", tmp_path / "out", status=2).output


def test_a_few_scores_are_not_pooled_with_the_example(cases, cli, tmp_path):
    paths = cases / "nps.csv", cases.parents[2] / "examples/reviews.csv"
    assert "rated up to 5" in cli("analyze", *paths, "-o", tmp_path / "out", status=2).output


def test_a_broken_json_line_is_kept_and_marked(write):
    reviews = read(write("a.jsonl", '{"text": "Good"}\n{"text": "Ba\n{"text": "Fine"}\n'))
    assert [one.status for one in reviews] == ["ok", "unreadable", "ok"]
    assert reviews[1].cells == ["", '{"text": "Ba']


def test_a_scale_to_ten_keeps_its_zero_and_drops_a_code(write):
    lines = "".join(f"{score},Good tea\n" for score in (0, 10, 7, 3, 99))
    assert [x.rating for x in read(write("a.csv", f"score,text\n{lines}"))] == [0, 10, 7, 3, None]


def test_dates_that_could_be_either_order_name_the_option(write):
    path = write("a.csv", "date,text\n03/04/2025,Good\n05/06/2025,Bad\n")
    assert "--date-order" in Source.open(path).description()
    assert [one.date for one in read(path)] == [None, None]
    with pytest.raises(InputError, match="--date-order"):
        read(path, date="date")
    assert read(path, date_order="mdy")[0].date == date(2025, 3, 4)


@pytest.mark.parametrize(
    ("titles", "fields"),
    [(["Poor lid", "Five Stars", "Loud"], ["title", "body"]), (["Kettle K2"] * 3, ["body"])],
)
def test_a_title_is_analysed_if_it_is_the_reviewers_own(write, titles, fields):
    rows = "".join(f"{title},It boils water in {n} minutes\n" for n, title in enumerate(titles))
    assert [one.name for one in read(write("a.csv", f"title,body\n{rows}"))[0].texts] == fields


TURNS = [
    ("Ann Lee", "The price is too high."),
    ("Bob", "Look at this: it is fast."),
    ("Ann Lee", "Yes."),
]
VTT = """WEBVTT

00:01.000 --> 00:02.000
<v Ann Lee>The price is

00:02.000 --> 00:03.000
<v Ann Lee>too <i>high</i>.</v>

00:03.000 --> 00:05.000
<v Bob>Look at this: it is fast.
<v Ann Lee>Yes.
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
Ann Lee: The price is

2
00:00:02,000 --> 00:00:03,000
too high.

3
00:00:03,000 --> 00:00:05,000
Bob: Look at this: it is fast.
Ann Lee: Yes.
"""
DIALOGUE = """[00:01] Ann Lee: The price is
too high.

Bob (00:03):
Look at this: it is fast.
Ann Lee: Yes.
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vtt", VTT),
        ("a.srt", SRT),
        ("a.srt", SRT.replace("\n", "\r\n")),
        ("a.txt", DIALOGUE),
        ("pipe", SRT),
        ("silence.srt", SRT + "\n4\n00:00:06,000 --> 00:00:07,000\n\n"),
        ("teams.vtt", VTT.replace("00:0", "0:0:").replace(".000", ".0")),
        ("teams.txt", "".join(f"{name}   0:03\n{text}\n\n" for name, text in TURNS)),
        ("zoom.txt", "".join(f"[{name}] 10:00:03\n{text}\n" for name, text in TURNS)),
    ],
)
def test_a_speakers_cues_are_joined_into_turns(write, name, content):
    assert [(x.groups["speaker"], x.texts[0].text) for x in read(write(name, content))] == TURNS


@pytest.mark.parametrize(
    "name", ["Bob Ray (he/him)", "Cy | Acme", "bob@x.com", "+1 555 0100", "js"]
)
def test_any_display_name_is_a_speaker(write, name):
    cues = (f"00:0{n}.000 --> 00:09.000\n{x}: Yes.\n\n" for n, x in enumerate(["Ann", name, "Ann"]))
    turns = read(write("a.vtt", "WEBVTT\n\n" + "".join(cues)))
    assert [one.groups["speaker"] for one in turns] == ["Ann", name, "Ann"]


def test_reviews_that_start_with_a_label_are_no_transcript(write):
    lines = ["Pros: light", "Cons: loud", "Pros: cheap", "Battery: poor", "Good tea"]
    assert [one.texts[0].text for one in read(write("a.txt", "\n".join(lines)))] == lines


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[" * 100_000, "nested"),
        ("a.jsonl", '{"a":' * 200 + "1" + "}" * 200, "nested"),
        ("a.json", '[{"text": "a"}, {"te', "not valid JSON"),
        ("a.json", '[{"text": "Good tea", "stars": NaN}]', "Write null for NaN"),
        ("a.json", '{"text": {"0": "Good", "1": "Bad"}}', "by column"),
        ("a.json", '[{"name": "Kettle", "reviews": [{"text": "Very good"}]}]', "holds lists"),
        ("a.xlsx", "id,text", "Excel workbook"),
        ("a.parquet", "id,text", "as Parquet"),
        ("a.vtt", "Hello", "not a valid"),
        ("b.vtt", VTT + "\n00:09.000 -> 00:10.000\nLost words\n", "not a valid"),
        ("b.srt", SRT + "\n4\n00:00:09,000 --> soon\nLost words\n", "not a valid"),
        ("a.csv", "text" + ",x" * 30_000 + "\nGood\n", "columns"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_or_oversized_file_is_refused_by_name(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


def test_packed_files_and_lines_past_their_limits_are_refused(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 100_000)
    monkeypatch.setattr(files, "LONGEST_LINE", 1000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(10**6))
    for path in (tmp_path / "a.xlsx", write("a.txt.gz", gzip.compress(b"\n" * 10**6))):
        with pytest.raises(InputError, match="unpacks to over"):
            read(path)
    with pytest.raises(InputError, match="line past the limit"):
        read(write("a.txt", "word " * 300))
    monkeypatch.setattr(json_files, "LONGEST_LINE", 1000)
    with pytest.raises(InputError, match="value past the limit"):
        read(write("a.json", json.dumps(["word " * 500_000])))


def test_a_text_past_the_limit_costs_only_its_row(write, monkeypatch):
    monkeypatch.setattr(rows, "LONGEST_TEXT", 10)
    assert [x.status for x in read(write("a.txt", "Good\nFar too long a text\n"))] == [
        "ok",
        "too_long",
    ]


@pytest.mark.parametrize("stars", ["1", ""])
def test_a_first_review_that_asks_and_repeats_a_flag_is_kept(write, stars):
    rows = [f"Why so bad?,It broke in a day,Verified,{stars}", "Fine,It does the job,Verified,4"]
    assert len(read(write("a.csv", "\n".join(["Title,Review,Verified,Stars", *rows])))) == 2


@pytest.mark.parametrize(("name", "day"), [("response time", None), ("date", date(1995, 10, 28))])
def test_a_number_is_a_day_only_under_a_name_for_days(write, name, day):
    assert read(write("a.csv", f"review,{name}\nGood tea,35000\n"))[0].date == day


def test_a_date_stored_as_zero_is_missing(write):
    rows = "".join(f"Good tea,2025-03-0{day}\n" for day in range(1, 3))
    found = read(write("a.csv", f"review,date\nBad tea,1970-01-01\n{rows}"))
    assert [one.date for one in found] == [None, date(2025, 3, 1), date(2025, 3, 2)]


def test_a_title_that_is_there_twice_is_not_text(write):
    (review,) = read(write("a.csv", "title,title,review\nAwful lid,Acme pot,It broke in a day\n"))
    assert [one.name for one in review.texts] == ["review"]


def test_the_only_accent_may_lie_across_the_end_of_the_judged_stretch(write):
    for size in range(2 * files._BLOCK - 3, 2 * files._BLOCK + 1):
        assert files.choose_encoding(write("a.json", "a" * size + "’s fine")) == "utf-8"


def test_half_an_emoji_in_json_is_named(write):
    with pytest.raises(InputError, match="half an emoji"):
        read(write("a.json", '[{"review": "Good \\ude00 tea"}]'))


def test_a_wide_sheet_of_figures_or_a_chart_is_not_taken_for_the_reviews(tmp_path):
    book = openpyxl.Workbook()
    for row in [list("abcdefghijklmnopqrst"), *[list(range(20))] * 3]:
        book.active.append(row)
    sheet = book.create_sheet("Reviews")
    for row in ROWS:
        sheet.append(row)
    book.create_chartsheet("Chart").add_chart(openpyxl.chart.BarChart())
    book.save(path := tmp_path / "a.xlsx")
    assert [one.texts[0].text for one in read(path)] == TEXTS
    with pytest.raises(InputError, match="no sheet of cells"):
        read(path, sheet="Chart")


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_list_under_the_ending_of_json_lines(write, gap):
    path = write("a.jsonl", f'[{gap}{{"text": "Good tea"}},{gap}{{"text": "Bad lid"}}{gap}]')
    assert [one.texts[0].text for one in read(path)] == ["Good tea", "Bad lid"]
