"""Each rule on a parse built by hand."""

import pytest

from aspectly.rules import hierarchical, mlrb, phrases
from aspectly.rules.propagation import Knowledge, learn, steps

LEXICON = {"sturdy": 0.5, "easy": 0.5, "love": 0.8, "ugly": -0.5}
STURDY_LID = "sturdy/JJ/amod/1 lid/NN/ROOT/1"
LID_IS_STURDY = "lid/NN/nsubj/1 is/VBZ/ROOT/1/be sturdy/JJ/acomp/1"
ACME_IS_A_STURDY_KETTLE = "Acme/NNP/nsubj/1 is/VBZ/ROOT/1/be sturdy/JJ/amod/3 kettle/NN/attr/1"
KETTLE_HAS_LID = "kettle/NN/nsubj/1 has/VBZ/ROOT/1/have lid/NN/dobj/1"
LID_AND_SPOUT = "lid/NN/ROOT/0 and/CC/cc/0 spout/NN/conj/0"
STURDY_BUT_SQUAT = "sturdy/JJ/ROOT/0 but/CC/cc/0 squat/JJ/conj/0"


def text_of(finding, sentence):
    return " ".join(w.text for w in sentence.words[finding.first.index : finding.last.index + 1])


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        ("tea/NN/compound/1 strainer/NN/ROOT/1", {("noun_noun", "tea strainer")}),
        (KETTLE_HAS_LID, {("verb_object", "lid")}),
        ("lid/NN/nsubj/1 feels/VBZ/ROOT/1 loose/JJ/acomp/1", {("adjective_subject", "lid")}),
        (
            "snag/NN/nsubj/1 is/VBZ/ROOT/1/be lid/NN/attr/1",
            {("copula_noun", "snag"), ("copula_noun", "lid")},
        ),
        (STURDY_LID, {("adjective_noun", "lid")}),
        ("kettle/NN/nsubj/1 boils/VBZ/ROOT/1 in/IN/prep/1 kitchen/NN/pobj/2", set()),
    ],
)
def test_hierarchical_level_2(parsed, parse, expected):
    sentence = parsed(parse)
    assert {
        (one.rule, text_of(one, sentence)) for one in hierarchical.level_2(sentence)
    } == expected


def test_hierarchical_level_3_joins_spans_not_substrings(parsed):
    sentence = parsed(
        "hotel/NN/compound/1 room/NN/compound/2 service/NN/nsubj/3 brought/VBD/ROOT/3 ice/NN/dobj/3"
    )
    found = [text_of(one, sentence) for one in hierarchical.find(sentence)]
    assert found == ["hotel room service", "ice"]


@pytest.mark.parametrize(
    ("rule", "parse", "source", "target"),
    [
        ("r11", STURDY_LID, "sturdy", "lid"),
        ("r11", LID_IS_STURDY, "sturdy", "lid"),
        ("r11", "happy/JJ/ROOT/0 with/IN/prep/0 lid/NN/pobj/1", "happy", "lid"),
        ("r11", "lid/NN/nsubj/1 tends/VBZ/ROOT/1 to/TO/aux/3 rust/VB/xcomp/1", "rust", "lid"),
        ("r11", "award/VB/ROOT/0 Acme/NNP/dative/0", "award", "Acme"),
        ("r11", "love/VBP/ROOT/0 lid/NN/dobj/0", "love", "lid"),
        ("r11", "pouring/NN/csubj/1 delights/VBZ/ROOT/1", "delights", "pouring"),
        ("r12", ACME_IS_A_STURDY_KETTLE, "sturdy", "Acme"),
        ("r21", STURDY_LID, "lid", "sturdy"),
        ("r22", ACME_IS_A_STURDY_KETTLE, "Acme", "sturdy"),
        ("r31", LID_AND_SPOUT, "spout", "lid"),
        ("r32", KETTLE_HAS_LID, "lid", "kettle"),
        ("r41", STURDY_BUT_SQUAT, "sturdy", "squat"),
        ("r42", "sturdy/JJ/amod/2 squat/JJ/amod/2 lid/NN/ROOT/2", "sturdy", "squat"),
    ],
)
def test_double_propagation(parsed, rule, parse, source, target):
    found = {(one.rule.name, one.source.text, one.target.text) for one in steps(parsed(parse))}
    assert (rule, source, target) in found


def test_propagation_runs_until_nothing_is_new_in_any_order(parsed):
    chain = [STURDY_LID, LID_AND_SPOUT, "drippy/JJ/amod/1 spout/NN/ROOT/1"]
    chain += ["drippy/JJ/amod/1 tap/NN/ROOT/1", "blue/JJ/amod/1 sky/NN/ROOT/1"]
    expected = {("aspect", noun) for noun in ("lid", "spout", "tap")}
    expected |= {("opinion", "sturdy"), ("opinion", "drippy")}
    for order in (chain, chain[::-1]):
        assert learn(map(parsed, order), LEXICON)[0] == expected


def test_a_polarity_is_learnt_from_repeated_contrast(parsed):
    assert learn([parsed(STURDY_BUT_SQUAT)], LEXICON)[1] == {}
    assert learn([parsed(STURDY_BUT_SQUAT)] * 2, LEXICON)[1]["squat"] < 0


def test_a_learnt_adjective_is_no_opinion_word_as_a_noun(parsed):
    learnt = [parsed(STURDY_LID), parsed("light/JJ/amod/1 lid/NN/ROOT/1")]
    noun = parsed("lots/NNS/ROOT/0/lot of/IN/prep/0 light/NN/pobj/1")
    words, _ = learn([*learnt, noun], LEXICON)
    assert words == {("aspect", "lid"), ("opinion", "sturdy"), ("opinion", "light")}
    assert mlrb.layer_1([noun], Knowledge(LEXICON, words)) == [[]]
    assert mlrb.layer_1([*learnt, noun], Knowledge(LEXICON))[-1] == []


def test_layer_1_needs_a_known_word(parsed):
    sentence = parsed(LID_AND_SPOUT)
    assert mlrb.layer_1([sentence], Knowledge(LEXICON)) == [[]]
    (found,) = mlrb.layer_1([sentence], Knowledge(LEXICON, {("aspect", "lid")}))
    assert ("r31", "spout") in {(one.rule, one.last.text) for one in found}


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (STURDY_LID, [("opinion_then_noun", "lid")]),
        ("love/VBP/ROOT/0 the/DT/det/2 lid/NN/dobj/0", [("opinion_then_noun", "lid")]),
        ("sturdy/JJ/amod/2 tea/NN/compound/2 pot/NN/ROOT/2", [("opinion_then_noun", "pot")]),
        (LID_IS_STURDY, [("noun_copula_opinion", "lid")]),
        ("feels/VBZ/ROOT/0/feel sturdy/JJ/acomp/0", [("verb_then_opinion", "feel")]),
        ("easy/JJ/ROOT/0 to/TO/aux/2 fill/VB/xcomp/0", [("opinion_to_verb", "fill")]),
        ("feels/VBZ/ROOT/0/feel blue/JJ/acomp/0 lid/NN/dep/0", []),
    ],
)
def test_mlrb_layers_2_and_3(parsed, parse, expected):
    sentence = parsed(parse)
    found = [*mlrb.layer_2(sentence, LEXICON), *mlrb.layer_3(sentence, LEXICON)]
    assert [(one.rule, one.term or one.last.text) for one in found] == expected


@pytest.mark.parametrize(
    ("parse", "rule", "expected"),
    [
        ("very/RB/advmod/1 sturdy/JJ/amod/2 lid/NN/ROOT/2", "modifier", ["very sturdy lid"]),
        (LID_IS_STURDY, "predicate", ["lid is sturdy"]),
        ("tap/NN/nsubj/1 pours/VBZ/ROOT/1 badly/RB/advmod/1", "predicate", ["tap pours badly"]),
        (
            f"{STURDY_LID} and/CC/cc/1 spout/NN/conj/1",
            "conjunct_aspects",
            ["sturdy lid", "sturdy spout"],
        ),
        (
            f"{LID_IS_STURDY} and/CC/cc/2 neat/JJ/conj/2",
            "conjunct_opinions",
            ["lid is sturdy", "lid is neat"],
        ),
        (
            "lid/NN/nsubjpass/2 is/VBZ/auxpass/2/be made/VBN/ROOT/2 of/IN/prep/2 "
            "cheap/JJ/amod/5 tin/NN/pobj/3",
            "prepositional_object",
            ["lid made of cheap tin"],
        ),
        (
            "ugly/JJ/amod/2 tea/NN/compound/2 strainer/NN/ROOT/2",
            "modifier+compound",
            ["ugly tea strainer"],
        ),
        (
            "lid/NN/nsubj/1 is/VBZ/ROOT/1/be n't/RB/neg/1 sturdy/JJ/acomp/1",
            "predicate+negation",
            ["lid is not sturdy"],
        ),
    ],
)
def test_phrases(parsed, parse, rule, expected):
    found = [(one.rule, one.phrase) for one in phrases.find(parsed(parse))]
    assert found == [(rule, phrase) for phrase in expected]
