import random
from collections import Counter

import numpy as np
import pytest

from aspectly import Opinion, Span
from aspectly.errors import InputError
from aspectly.runs.assigning import assign
from aspectly.runs.topic_choice import TopicSettings
from aspectly.topics.assigning import Vocabulary, load_opinions
from aspectly.topics.corpus_vectors import glove
from aspectly.topics.file import TopicsFile, is_edited, read_topics, topics_yaml
from aspectly.topics.grouping import group_terms, used_topics
from aspectly.topics.paper import PaperCorpus, cluster_effectiveness, paper_topics
from aspectly.topics.tally import Tally
from aspectly.vectors.clustering import clusters
from aspectly.vectors.words import unit, word_vectors

HOTEL = {
    **{"staff": 30, "receptionist": 8, "waiter": 5, "breakfast": 20, "buffet": 6, "omelette": 1},
    **{"price": 12, "bed": 15, "pillows": 4, "hotel": 40, "zxqv": 1},
}


def opinion(term, expression="good", text="The thing", start=4):
    return Opinion(
        aspect=term and Span(term, start, start + len(term)),
        term=term,
        expression=Span(expression, 0, 1),
        strength=1,
        confidence=0.9,
        sentence=Span.of(text, 0, len(text)),
    )


def reviews(counts, **where):
    return [[opinion(term, **where)] for term, count in counts.items() for _ in range(count)]


@pytest.fixture
def tally(database):
    every = "SELECT range AS row, 'en' AS language FROM range(10000)"
    return lambda found: Vocabulary(database, load_opinions(database, found)).tally(every)


@pytest.fixture
def topics_of(tally):
    return lambda counts, given=None: group_terms(tally(reviews(counts)), given)


@pytest.mark.parametrize(
    "spellings",
    [
        ("battery", "Batteries", "the BATTERY", "batery"),
        ("wifi", "Wi-Fi", "wi fi"),
        ("color", "colours"),
        ("gasket", "gaskets"),
        ("delivery", "delivry", "deliverey"),
        ("café", "cafe", "caf&eacute;"),
    ],
)
def test_spellings_fold_together(spellings):
    assert len(set(map(word_vectors().key, spellings))) == 1


@pytest.mark.parametrize("term", ["tarjeta", "cartes", "tarif", "termin", "servizio", "compte"])
def test_a_foreign_word_is_no_typo_of_an_english_one(term):
    assert word_vectors().key(term) == term


@pytest.mark.parametrize("word", ["gasket", "wrench", "gutter", "grommet", "spigot"])
def test_a_real_word_is_no_typo(word):
    assert word_vectors().key(word) == word


def test_words_that_only_look_alike_do_not():
    assert len(set(map(word_vectors().key, ["news", "new", "price", "prize", "dress"]))) == 5


@pytest.mark.parametrize(
    ("term", "expression", "topic"),
    [
        ("Receptionists", "rude", "Staff"),
        ("omelette", "cold", "Breakfast"),
        (None, "too expensive", "Price"),
        ("hotel", "overpriced", "Price"),
        (None, "love it", "Overall"),
        ("hotel", "great", "Overall"),
        ("zxqv", "great", "Other"),
    ],
)
def test_an_opinion_finds_its_topic(database, topics_of, term, expression, topic):
    opinions = load_opinions(database, [[opinion(term, expression)]])
    settings = TopicSettings(TopicsFile(topics_of(HOTEL).terms))
    _, assigned = assign(database, opinions, "SELECT 0 AS row, 'en' AS language", [], settings, {})
    assert database.rows(f"SELECT topic FROM ({assigned})") == [(topic,)]


def test_an_unknown_product_is_known_by_being_called_this(tally):
    for text, is_product in (("the big kayak", False), ("this new kayak", True)):
        kayaks = reviews({"kayak": 10}, text=text, start=text.index("kayak"))
        overall = group_terms(tally(reviews(HOTEL) + kayaks)).terms["Overall"]
        assert ("kayak" in overall) == is_product


def test_the_order_of_rows_changes_nothing(tally, topics_of):
    shuffled = reviews(HOTEL)
    random.Random(0).shuffle(shuffled)
    assert group_terms(tally(shuffled)).terms == topics_of(HOTEL).terms


def test_next_month_keeps_the_topics_attaches_terms_and_flags_a_new_subject(topics_of):
    given = topics_of(HOTEL).terms
    given["People"] = given.pop("Staff")
    later = topics_of(HOTEL | {"manager": 6, "parking": 12, "car park": 4}, given)
    assert later.new_topics == ["Parking"]
    assert later.new_terms == {"People": ["manager"], "Parking": ["parking", "car park"]}
    assert all(later.terms[name][: len(terms)] == terms for name, terms in given.items())


def test_the_file_reads_back_and_shows_an_edit(write, topics_of):
    topics = topics_of(HOTEL | {"no": 9, "007": 9, "a: [b], #c": 9})
    path = write("topics.yaml", topics_yaml(topics))
    assert read_topics(path).terms == topics.terms
    assert not is_edited(path)
    assert is_edited(write("topics.yaml", topics_yaml(topics).replace("Staff:", "People:")))


def test_two_lists_of_one_name_merge(write):
    assert read_topics(write("t.yaml", "A: [x]\nB:\na:\n- y\n")).terms == {"A": ["x", "y"], "B": []}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A: [x]\nB: [y\nC: [z]", "line 2"),
        ("A: [x]\nB: y", "line 2, column 4: 'B' needs a list"),
        ("A: [x]\nB: [y, X]", "line 2, column 8: 'X' is also under 'A', on line 1"),
        ("A:\n- x\n- y: z", "line 3, column 3: this is not a term"),
        ("A:\n  Slow: [x]", "line 2, column 3: a topic has no 'Slow'"),
        ("A:\n  problems: [x]", "line 2, column 13: this is no list of issues"),
        ("A:\n  problems: {Slow: x}", "'Slow' needs a list"),
        ("A:\n  problems: {X: []}\n  praise: {x: []}", "line 3, column 12: 'x' is also a problem"),
        ("- x", "no topics"),
        ("", "no topics"),
        ("# aspectly topics, format 9, checksum 0\nA: [x]", "Upgrade"),
    ],
)
def test_a_mistake_is_named_with_its_place(write, content, message):
    with pytest.raises(InputError, match=message):
        read_topics(write("t.yaml", content))


def test_single_linkage_chains_and_group_average_does_not():
    angles = np.radians([0, 10, 21, 33, 46, 65])
    vectors = np.stack([np.cos(angles), np.sin(angles)], 1)
    assert clusters(vectors, "single", count=2) == [[0, 1, 2, 3, 4], [5]]
    assert clusters(vectors, "average", count=2) == [[0, 1, 2, 3], [4, 5]]


def test_glove_puts_words_of_one_context_together():
    rng = random.Random(0)
    vectors = unit(glove([rng.choices(range(x, x + 4), k=8) for x in (0, 4) * 400], 8))
    similarity = vectors @ vectors.T
    assert similarity[:4, :4].min() > similarity[:4, 4:].max()


def test_tf_idf_r_follows_its_equations():
    scores = PaperCorpus(["pizza pizza salad", "pizza", "soup", "wine"]).tf_idf_r()
    assert scores["salad"] == pytest.approx(-np.log(1 / 6) * np.log(3.5 / 1.5) / 2)
    assert scores["pizza"] == 0


def test_cluster_effectiveness_follows_its_equation():
    one, other = unit(np.array([[1, 0.0], [1, 0]])), unit(np.array([[1, 1.0], [1, 1]]))
    assert cluster_effectiveness([one, other]) == pytest.approx(0.5**0.5 / 2)


def test_the_papers_compound_joins_its_head_noun(tally):
    counted = tally(reviews({"actor": 5, "music": 5, "background music": 1, "music actor": 1}))
    topics = paper_topics(counted, ["actor smiles nicely", "music plays loudly"] * 20, "average")
    assert topics.terms["Music"] == ["music", "background music"]
    assert topics.terms["Actor"] == ["actor", "music actor"]


@pytest.mark.parametrize(("name", "is_product"), [("Z9", True), ("Bluetooth", False)])
def test_an_unknown_proper_name_is_the_product(tally, name, is_product):
    named = reviews({name: 10}, text=f"and {name} is good")
    overall = group_terms(tally(reviews(HOTEL) + named)).terms["Overall"]
    assert (name.lower() in overall) == is_product


def test_a_compound_of_a_general_word_is_a_real_aspect(topics_of):
    overall = topics_of(HOTEL | {"process": 9, "onboarding process": 9}).terms["Overall"]
    assert ("process" in overall, "onboarding process" in overall) == (True, False)


def test_a_foreign_term_in_the_file_draws_in_no_english_one():
    counts = Counter({"privacy": 30, "code": 5, "textbook": 1})
    tally = Tally(counts, foreign=Counter(code=5), spelling={key: key for key in counts})
    assert group_terms(tally, {"Privacy": ["privacy", "code"]}).new_terms == {}


def test_a_topic_of_equally_common_things_names_each(topics_of):
    topics = topics_of({"straps": 30, "zipper": 30, "battery": 30, "battery life": 30})
    assert set(topics.of_term("zipper").lower().split(", ")) == {"straps", "zipper"}
    assert topics.of_term("battery life") == "Battery"


def test_a_filter_leaves_no_unused_term_in_a_name_of_several(tally):
    given = {"Straps, zorblax": ["straps", "zorblax"]}
    assert used_topics(tally(reviews({"straps": 3})), given) == {"Straps": ["straps"]}
