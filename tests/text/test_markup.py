import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from aspectly.text.markup import mask_markup


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ('"Cashier"', " Cashier "),
        ('""Low pay"" ', "  Low pay   "),
        ("\u201cIt\u2019s fine\u201d", " It's fine "),
        ("'It's fine'", " It's fine "),
        ("\u00abNul\u00bb", " Nul "),
        ("\u201eGut\u201c", " Gut "),
        ('"The "best" job"', ' The "best" job '),
        ('"Great" food, and "fast"', '"Great" food, and "fast"'),
        ("'Great' food, and 'fast'", "'Great' food, and 'fast'"),
        ('The "fresh" fish', 'The "fresh" fish'),
        ('""', '""'),
    ],
)
def test_only_quotation_marks_around_the_whole_are_blanked(text, masked):
    assert mask_markup(text) == masked


@pytest.mark.parametrize("title", ["Software Engineer", "Assistant Manager", "Flexible Hours"])
def test_a_title_in_quotation_marks_is_read_as_without(analyzer, title):
    quoted, plain = (
        [(x.kind, x.strength) for x in y] for y in analyzer.pipe([f'"{title}"', title])
    )
    assert quoted == plain
    assert "problem" not in dict(quoted)


@given(st.text(st.characters(max_codepoint=127), max_size=8))
@example("WWW.tea.example")
@example("https://tea.example")
def test_a_text_is_masked_alike_with_an_emoji_after_it(ending):
    text = f"See {ending}"
    assert mask_markup(f"{text} \U0001f44d") == f"{mask_markup(text)}  "
