import gzip

import pytest

from aspectly.errors import InputError
from aspectly.reading.corpus import Corpus, Source
from aspectly.reading.roles import Choices

TEXTS = ['Good coffee, "mostly".', "Très slow service; never again"]
CLEAN = 'id,review\n007,"Good coffee, ""mostly""."\n008,Très slow service; never again\n'
TABBED = f"id\treview\n007\t{TEXTS[0]}\n008\t{TEXTS[1]}\n"


def read(path, **choices):
    return list(Corpus([Source.open(path, Choices(**choices))]))


def texts(reviews):
    return [one.text for review in reviews for one in review.texts]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN),
        ("UPPER.CSV", CLEAN.replace("id,review", "ID,REVIEW")),
        ("bom.csv", "\ufeff" + CLEAN),
        ("crlf.csv", CLEAN.replace("\n", "\r\n")),
        ("mac.csv", CLEAN.replace("\n", "\r")),
        ("zipped.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("empty-rows.csv", "\n" + CLEAN.replace("\n008", "\n,\n\n008") + ",\n"),
        ("title.csv", "Customer feedback\nExported by Sam,\n\n" + CLEAN),
        ("repeated-header.csv", CLEAN.replace("\n008", "\nid,review\n008")),
        ("semicolons.csv", f'sep=;\nid;review\n007;{TEXTS[0]}\n008;"{TEXTS[1]}"\n'),
        ("padded.csv", CLEAN.replace("id,", "id, ").replace("7,", "7, ").replace("8,", "8, ")),
        ("tabs.tsv", TABBED),
        ("trailing.csv", CLEAN.replace('"\n', '",\n').replace("again", "again,")),
        ("title-and-question.csv", "Customer feedback\n" + CLEAN.replace("review", "And you?")),
        ("padded-title.csv", "Customer feedback,\n" + CLEAN.replace("review", "And you?")),
        ("tabs.csv", TABBED),
        ("excel.txt", TABBED),
        (
            "lines.jsonl",
            '{"id": "007", "text": "Good coffee, \\"mostly\\"."}\n\n'
            f'{{"text": "{TEXTS[1]}", "id": "008", "late": 1}}',
        ),
    ],
)
def test_saved_forms_read_alike(write, name, content):
    reviews = read(write(name, content))
    assert texts(reviews) == TEXTS
    assert [(review.row, review.id) for review in reviews] == [(0, "007"), (1, "008")]


def test_plain_text_has_a_review_per_line(write):
    assert texts(read(write("a.txt", f"{TEXTS[0]}\r\n\r\n{TEXTS[1]}"))) == TEXTS


def test_a_tab_in_plain_text_loses_no_line(write):
    lines = ["Good coffee\t1", "Slow\tservice there"]
    assert texts(read(write("a.txt", "\n".join(lines)))) == lines


def test_one_column_keeps_unquoted_commas(write):
    lines = ["Fun course, content", "Bad, slow", "Fine, really"]
    assert texts(read(write("a.csv", "\n".join(["review", *lines])))) == lines


@pytest.mark.parametrize("answer", ["No comment", "Good feedback"])
def test_an_answer_is_not_taken_for_the_header(write, answer):
    lines = ["Too many meetings", answer, "Pay is too low"]
    path = write("a.csv", ",text\n" + "".join(f"{i},{line}\n" for i, line in enumerate(lines)))
    assert texts(read(path)) == lines


@pytest.mark.parametrize("broken", ['"Good', '"Best" phone ever'])
def test_a_stray_quote_in_csv_costs_no_row(write, broken):
    path = write("a.csv", f'id,text\n1,"Fine,\nreally"\n2,{broken}\n3,Bad\n4,"Slow, loud"\n')
    assert texts(read(path)) == ["Fine,\nreally", broken, "Bad", "Slow, loud"]


@pytest.mark.parametrize("last", ['"Smart" speaker', 'The screen is 13"'])
def test_a_stray_quote_in_tsv_swallows_nothing(write, last):
    lines = ['"Great value', "Slow", last]
    path = write("a.tsv", "stars\ttext\n" + "".join(f"5\t{line}\n" for line in lines))
    assert texts(read(path)) == lines


def test_a_row_that_does_not_fit_is_kept_and_marked(write):
    reviews = read(write("a.csv", "text,stars\nGood, fast,5\nSlow\n,3\nFine,4\nBad,1\n"))
    assert [review.status for review in reviews] == ["too_many_cells", "ok", "empty", "ok", "ok"]
    assert reviews[0].cells == ["Good", " fast,5"]


def test_a_padding_nul_is_not_binary(write):
    assert texts(read(write("a.txt", "Good\0\0\nBad\n"))) == ["Good\0\0", "Bad"]


def test_a_huge_cell_is_read_whole(write):
    assert len(texts(read(write("a.csv", "id,text\n1," + "word " * 100_000)))[0]) == 500_000


def test_json_values_keep_their_spelling(write):
    line = '{"n": 4.50, "big": 12345678901234567890, "a": {"text": "Hi"}, "b": [true], "c": null}'
    corpus = Corpus([Source.open(write("a.jsonl", line))])
    assert corpus.columns.names == ["n", "big", "a.text", "b", "c"]
    assert next(iter(corpus)).cells == ["4.50", "12345678901234567890", "Hi", "[true]", ""]


def test_inputs_share_columns_and_count_on(write):
    paths = write("a.csv", "text,x,x\nGood,1,2\n"), write("b.csv", "y,text\n3,Bad\n")
    corpus = Corpus([Source.open(path) for path in paths])
    assert corpus.columns.names == ["text", "x", "x", "y"]
    assert [(r.row, r.cells) for r in corpus] == [
        (0, ["Good", "1", "2", ""]),
        (1, ["Bad", "", "", "3"]),
    ]


@pytest.mark.parametrize(
    ("header", "row", "chosen"),
    [
        ("feedback,verified_reviews", "1,Love it", "verified_reviews"),
        ("title,reviewText", "A very nice thing,It works well enough", "reviewText"),
        ("Owner response,Comment", "Thank you for coming,It was too loud", "Comment"),
        (
            "team,What would you change?",
            "Sales,Fewer meetings on Mondays",
            "What would you change?",
        ),
    ],
)
def test_the_text_column_is_recognised(write, header, row, chosen):
    assert Source.open(write("a.csv", f"{header}\n{row}\n")).record()["text"][-1] == chosen


def test_another_encoding_is_read_when_named(write):
    assert texts(read(write("a.csv", CLEAN.encode("mac-roman")), encoding="mac-roman")) == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", ",,\n \n", "is empty"),
        ("a.csv", b"PK\x03\x04\x14\x00\x06\x00", "binary file"),
        ("a.txt", bytes(500), "binary file"),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "Cannot read"),
        ("a.pdf", "text", "Cannot tell the format"),
        ("a.csv", "5,Great coffee here\n1,Awful service there\n", "looks like data"),
        ("a.csv", "Great content,5\nAwful,1\n", "looks like data"),
        ("a.csv", "The battery is really great,good\nAwful,bad\n", "looks like data"),
        ("a.csv", "Great content\nAwful\n", "has one column"),
        ("a.csv", "said,response\nIt broke at once,We are so sorry\n", "'said', 'response'"),
        ("a.csv", "Great coffee here\nAwful service there\n", "has one column"),
        ("a.jsonl", '["a"]', "no JSON object"),
    ],
)
def test_a_refusal_names_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))
