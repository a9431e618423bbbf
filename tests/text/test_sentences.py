import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectly.text.markup import mask_markup
from aspectly.text.sentences import split_sentences
from aspectly.text.terms import find_term


@pytest.mark.parametrize(
    "marked",
    [
        "Good food.| Slow service.",
        "good food.| slow service",
        "Good food.|Slow service",
        "Wow!!!| So good?!| Yes",
        "Dr. Lee vs. Mr. Day, e.g. on price, is close.",
        "It has a 2.5 inch screen from example.com today.",
        "It was fine... until it broke...| Then I left.",
        "It weighs 3 lbs. and is loud.",
        'She said "never again."| We left.',
        "The battery was\nterrible.",
        "Pros: light\n|Cons: loud",
        "light\n\n|loud",
        "I wear size M.| It fits.| I live in Reno, CA.| I am 25.| Fine",
        "Es fehlt z. B. Apple Pay bzw. Google Pay, d.h. Karten usw. gehen nicht.| Schade",
        "Am 3. März kam zum 2. Mal die Nr. 12, ca. 5 Tage zu spät.|Ärgerlich",
        "Merci à M. Roux, p. ex. pour env. 20 euros.| Il dit « jamais. »| Nul",
        "Nul\u00a0!\u00a0!| Bref.|C'est cher",
        "El Sr. Ruiz tardó aprox. 2 horas.|¿Por qué?| ¡Fatal!| Bueno...| ¿Y ahora?",
        "A Sra. Lima foi ótima.|Ótimo atendimento",
        "Il Sig. Rossi, ad es. ieri, camere ecc. e altro.| Bene",
        "Er is bijv. geen lift i.v.m. werk, o.a. bij dhr. Smit.| Jammer",
        "Tokenised text .| Has spaces !| Before stops .",
    ],
)
def test_cuts_where_marked(marked):
    text = marked.replace("|", "")
    assert [text[a:b] for a, b in split_sentences(text)] == [s.strip() for s in marked.split("|")]


@pytest.mark.parametrize("text", ["", "  \n", "...", "!?"])
def test_no_word_gives_no_sentence(text):
    assert split_sentences(text) == []


@given(st.text(alphabet="ab A.!?\n,'\")", max_size=40))
def test_sentences_keep_every_letter_in_order(text):
    kept = "".join(text[a:b] for a, b in split_sentences(text))
    assert [c for c in kept if c.isalpha()] == [c for c in text if c.isalpha()]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<a href="x.html">good</a> <b>food</b><br />ok', ["good", "food", "ok"]),
        ("fish &amp; chips", ["fish", "&", "chips"]),
        ("see https://example.com/a?b=1, fine", ["see", ",", "fine"]),
        ("slowww...terrible www.a.com", ["slowww...terrible"]),
        ("nice🤷\u200d♀\ufe0f \u200e\uf04a", ["nice"]),
        ("great👍screen", ["great", "screen"]),
        ("isn’t", ["isn't"]),
        ("\x1b[32mgreen\x1b[0m", ["green"]),
        ("cost <five but >two <3", ["cost", "<five", "but", ">two", "<3"]),
        ("<a bit slow but good>", ["<a", "bit", "slow", "but", "good>"]),
    ],
)
def test_masking_keeps_only_prose(text, words):
    assert mask_markup(text).split() == words


@given(st.lists(st.text() | st.sampled_from(["<br>", "&amp;", "&#0;", "&#x1F600;", "&nLt;"])))
def test_masking_moves_nothing(parts):
    text = "".join(parts)
    assert len(mask_markup(text)) == len(text)


def test_every_line_break_is_a_newline():
    assert mask_markup("a\vb\fc\x85d") == "a\nb\nc\nd"


def test_a_term_is_found_as_whole_words():
    text = "Ice in the service, and ice\ncream"
    assert find_term(text, "ice") == (24, 27)
    assert find_term(text, "SERVICE") == (11, 18)
    assert find_term(text, "ice cream") == (24, 33)
    assert find_term(text, "vice") is None
    assert find_term(text, " ") is None
