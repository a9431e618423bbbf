import json

import pytest

from aspectly.errors import InputError
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Coverage
from aspectly.evaluation.formats import read_examples


def words(example):
    def cut(span):
        return span and (example.text[span[0] : span[1]] if span[0] >= 0 else "unaligned")

    return [(cut(one.aspect), cut(one.expression), one.polarity) for one in example.labels]


def test_aste_lists_every_index(write):
    line = "The hard disk drive is n't fast .####[([1, 2, 3], [4, 5, 6], 'NEG')]\n"
    (example,) = read_examples(write("a.txt", line))
    assert words(example) == [("hard disk drive", "is n't fast", "negative")]
    assert example.coverage == Coverage.EXPRESSIONS
    assert detokenise(example).text == "The hard disk drive isn't fast."
    assert words(detokenise(example)) == [("hard disk drive", "isn't fast", "negative")]


def test_dmaste_gives_inclusive_ends_and_unnamed_aspects(write):
    line = "Far too big , I fear####[([-1], [0, 2], 'NEG'), ([9], [2], 'POS')]####Toys\n"
    (example,) = read_examples(write("a.txt", line))
    assert words(example) == [(None, "Far too big", "negative"), ("unaligned", "big", "positive")]
    assert Coverage.UNNAMED in example.coverage


def test_xml_keeps_conflicts_and_wrong_offsets(write):
    xml = """<sentences><sentence><text>Tea &amp; cake</text><aspectTerms>
        <aspectTerm term="cake" polarity="conflict" from="6" to="10"/>
        <aspectTerm term="Tea" polarity="neutral" from="1" to="4"/>
        </aspectTerms></sentence><sentence><text>Hello</text></sentence></sentences>"""
    first, second = read_examples(write("a.xml", xml))
    assert words(first) == [("cake", None, None), ("unaligned", None, "neutral")]
    assert second.labels == ()


def test_hu_liu_tolerates_slips_and_leaves_out_implicit_aspects(write):
    lines = (
        "* a header\n[t]a title\n"
        "picture[+2], battery[-1}, size[-1][u], zoom[2]##nice pictures -LRB- weak batteries -RRB-\n"
        "## no labels here\n"
    )
    first, second = read_examples(write("a.txt", lines))
    assert first.text == "nice pictures ( weak batteries )"
    assert words(first) == [
        ("pictures", None, "positive"),
        ("batteries", None, "negative"),
        ("unaligned", None, "positive"),
    ]
    assert second.labels == ()


def test_json_lines_takes_words_or_offsets(write):
    opinions = [
        {"aspect": "tea", "expression": [0, 4], "strength": 2},
        {"aspect": None, "expression": {"start": 10, "end": 14}, "polarity": "negative"},
    ]
    line = json.dumps({"text": "Fine tea, dear", "opinions": opinions})
    (example,) = read_examples(write("a.jsonl", line))
    assert words(example) == [("tea", "Fine", "positive"), (None, "dear", "negative")]
    assert [label.strong for label in example.labels] == [True, None]
    assert example.coverage == Coverage.MENTIONS | Coverage.EXPRESSIONS | Coverage.UNNAMED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("just words", "not in a known format"),
        ("a####[([0], [0], 'POS')]\nb####[([0], [0], 'ODD')]", "line 2: 'ODD'"),
        ("<sentences><sentence>", "XML"),
        ("<sentences/>", "no <aspectTerm>"),
        ('{"text": "a"}', "line 1: 'opinions'"),
        ('{"text": "a", "opinions": [{"aspect": "a"}]}', "'polarity' is missing"),
        ('{"text": "a", "opinions": [{"aspect": "a", "strength": 5}]}', "from -2 to 2"),
        ('{"text": "a", "opinions": [{"aspect": 3, "strength": 1}]}', "a span is"),
        (
            '{"text": "a", "opinions": [{"aspect": "a", "strength": 1, "polarity": "negative"}]}',
            "contradicts",
        ),
    ],
)
def test_a_mistake_is_named_with_its_place(write, content, message):
    with pytest.raises(InputError, match=message):
        read_examples(write("a.txt", content))
