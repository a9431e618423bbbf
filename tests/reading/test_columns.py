import shlex

import pytest

from aspectly.errors import InputError
from aspectly.reading.corpus import recognise_columns
from aspectly.reading.formats import open_table
from aspectly.reading.values import parse_rating, restates_stars

SAID = ["The screen is far too dim", "It came a day early", "We would buy it again"]


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def test_qualtrics_is_understood_by_its_questions(load):
    found = load("qualtrics.csv")
    assert (found.chosen.text, found.chosen.rating) == (["Q2"], "Q1")
    assert found.ratings == [2, 10, 4, 10, 2, 8]
    assert load("qualtrics.csv", text=["Why did you give that score?"]).texts == found.texts


def test_a_sub_rating_or_computed_score_is_not_the_rating(load):
    assert load("subrating.csv").chosen.rating == "Overall experience"
    found = load("sentiscore.csv")
    assert found.chosen.rating is None
    assert all(part in found.notes for part in ("'Sentiment score'", "'Q1'", "--rating"))


@pytest.mark.parametrize(
    "name",
    [
        *("Wifi rating", "rating_culture", "Spam score", "Bot score", "Average rating"),
        *("How satisfied are you with the parking?", "Overall Value for Money", "Lead score"),
        "How would you rate the product quality?",
        "How would you rate your experience with our checkout?",
        *("Please rate the food", "How likely are you to visit again?"),
    ],
)
def test_a_lone_rating_of_something_else_is_left_and_named(column, name):
    found = column(name, [1, 4, 5])
    assert found.ratings == [None] * 3
    assert name in found.notes
    assert column(name, [1, 4, 5], rating=name).ratings == [1, 4, 5]


@pytest.mark.parametrize(
    "name",
    [
        *("Star Rating", "reviews.rating", "ratingValue", "Rating (1-5)", "Score", "overall"),
        *("Product rating", "CSAT score", "Overall satisfaction", "How would you rate us?"),
        "How would you rate your overall experience?",
        "On a scale of 0-10, how likely are you to recommend Acme to a friend?",
        "How would you rate your stay at Hotel Arena?",
        "Overall, how satisfied are you with Acme?",
    ],
)
def test_names_for_the_rating(column, name):
    assert column(name, [1, 4, 5]).ratings == [1, 4, 5]


def test_a_probability_is_no_rating_whatever_its_name(column):
    assert column("score", [0.9, 1, 0.3]).chosen.rating is None
    assert column("score", [0, 0, 0]).chosen.rating is None


def test_beside_other_parts_the_product_is_a_part(load):
    content = table("Product rating,Delivery rating,review", [1, 2, 3], [5, 4, 3], SAID)
    assert load("a.csv", content).chosen.rating is None


@pytest.mark.parametrize(
    ("cells", "ratings"),
    [
        (["Very satisfied", "Neither satisfied nor dissatisfied", "Dissatisfied"], [5, 3, 2]),
        (["Poor", "Fair", "Good", "Very good", "Excellent"], [1, 2, 3, 4, 5]),
        (["Terrible", "Poor", "Average", "Very Good", "Excellent"], [1, 2, 3, 4, 5]),
        (["Very poor", "Poor", "Good", "Excellent", "N/A"], [1, 2, 4, 5, None]),
        (["Not at all likely", "Somewhat likely", "Extremely likely"], [1, 3, 5]),
        (["Sehr zufrieden", "Unzufrieden"], [5, 2]),
        (["Très satisfait", "Plutôt insatisfait"], [5, 2]),
        (["5 - Very satisfied", "Poor (2)", "THREE"], [5, 2, 3]),
        (["80/100", "35/100"], [80, 35]),
    ],
)
def test_ratings_in_words(column, cells, ratings):
    assert column("rating", cells).ratings == ratings


def test_google_forms(load):
    assert load("gforms.csv").ratings == [1, 5, 2, 5, 1, 4]


def test_ratings_in_unknown_words_are_not_dropped_in_silence(column):
    assert "'rating' holds no ratings" in column("rating", ["Meh", "Wow"]).notes


def test_scales_in_one_column_are_not_pooled(load, column):
    found = load("mixscale.csv")
    assert found.ratings == [None] * 3
    assert "out of 5 and out of 10" in found.notes
    assert "one scale" in load("mixscale.csv", rating="rating").notes
    for cells in (["4/5"] * 20 + ["4/10"], [4] * 20 + [9]):
        found = column("rating", cells)
        assert found.ratings == [4] * 20 + [None]
        assert "ratings left out: 1 of 21" in found.notes


def test_pros_and_cons(load, cases):
    found = load("proscons.csv")
    assert (found.chosen.likes, found.chosen.dislikes) == (["pros"], ["cons"])
    assert [field.column_polarity for field in found.reviews[0].texts] == [1, -1]
    assert found.ratings == [4, 2]
    assert recognise_columns(open_table(cases / "proscons.csv")) == found.chosen


@pytest.mark.parametrize(
    "header",
    [
        *("positive,negative", "Positive_Review,Negative_Review", "likes,dislikes"),
        *("What do you like best?,What do you dislike?", "Vorteile,Nachteile", "Pro,Contro"),
        *("Points positifs,Points négatifs", "Ventajas,Desventajas", "Prós,Contras"),
        "Pluspunten,Minpunten",
    ],
)
def test_names_for_likes_and_dislikes(load, header):
    chosen = load("a.csv", f"{header}\nThe food was good,The wait was long\n").chosen
    assert [*chosen.likes, *chosen.dislikes] == header.split(",")
    assert len(chosen.likes) == 1


def test_a_review_is_read_beside_its_pros_but_counts_of_likes_are_not(load):
    assert load("a.csv", table("review,pros,cons", SAID, SAID, SAID)).chosen.text == ["review"]
    chosen = load("a.csv", table("comment,likes,dislikes", SAID, [1, 2, 3], [0, 0, 1])).chosen
    assert chosen.texts == ["comment"]


def test_a_closed_question_is_not_the_text(load):
    assert load("closed.csv").texts == ["The room was too cold."]


@pytest.mark.parametrize(
    "options",
    [
        ["Neither agree nor disagree", "Some of the time", "Prefer not to say"],
        ["A friend told me", "I saw an advert"] * 6,
        ["Low price;Quality of work", "Low price", "Quality of work;Close to home"] * 4,
    ],
)
def test_kinds_of_closed_question(load, options):
    said = [*SAID, *[""] * (len(options) - 3)]
    assert load("a.csv", table("Survey answer,Anything else?", options, said)).texts == SAID


def test_with_only_closed_questions_it_asks(load):
    with pytest.raises(InputError, match="Cannot tell which column"):
        load("a.csv", table("id,Trainer answers", [1, 2], ["Often", "All of the time"]))


@pytest.mark.parametrize(
    "content",
    [None, table('"What\'s good,\n  or\xa0bad?","Is it ""fair""? It\'s $5"', SAID, SAID[::-1])],
)
def test_a_listed_candidate_can_be_pasted_back(load, content):
    with pytest.raises(InputError) as refusal:
        load("longheads.csv", content)
    listed = str(refusal.value).partition("--dislikes: ")[2]
    first, second = (name[:-1] for name in shlex.split(listed))
    assert load("longheads.csv", content, text=[first]).source.text_columns.keys() != (
        load("longheads.csv", content, text=[second]).source.text_columns.keys()
    )


@pytest.mark.parametrize(
    "header",
    [
        "Título,Comentario,Puntuación,Fecha",
        "Titre de l'avis,Avis,Note,Date de publication",
        "Titel,Bewertung,Sterne,Datum",
        "Überschrift,Kommentar,Bewertung,Bewertungsdatum",
        "Título,Texto da avaliação,Nota,Data",
        "Titolo,Recensione,Voto,Data recensione",
        "Titel,Beoordeling,Cijfer,Datum",
        "Titre,Votre avis,Votre note,Publié le",
        "Titel,Ihre Meinung,Ihre Bewertung,Bewertet am",
        "Título,Su comentario,Evaluación,Publicado el",
        "Titolo,La tua recensione,Valutazione,Informazioni cronologiche",
        "Titel,Ervaring,Aantal sterren,Geplaatst op",
    ],
)
def test_column_names_in_other_languages(load, header):
    content = table(
        header, ["Dim", "Quick", "Again"], ["Bad", "Good", "Fine"], "145", ["2026-03-05"] * 3
    )
    chosen = load("a.csv", content).chosen
    assert [*chosen.text, chosen.rating, chosen.date] == header.split(",")


@pytest.mark.parametrize(
    "header",
    [
        "Identifiant,Ce que j'ai aimé,Ce que je n'ai pas aimé",
        "Kennung,Was hat Ihnen gefallen?,Was hat Ihnen nicht gefallen?",
        "ID reseña,Lo mejor,Lo peor",
        "ID da avaliação,Pontos fortes,Pontos fracos",
        "ID recensione,Punti di forza,Punti deboli",
        "ID,Wat vond u goed?,Wat kan er beter?",
    ],
)
def test_ids_likes_and_dislikes_in_other_languages(load, header):
    content = table(header, "abc", ["Bon", "Gut", "Goed"], ["Caro", "Lent", "Duur"])
    chosen = load("a.csv", content).chosen
    assert [chosen.id, *chosen.likes, *chosen.dislikes] == header.split(",")


@pytest.mark.parametrize(
    "cell", ["Quatre étoiles", "Vier Sterne", "4,0 su 5 stelle", "vier sterren"]
)
def test_stars_in_other_languages_are_a_rating_and_no_opinion(cell):
    assert (parse_rating(cell), restates_stars(cell)) == (4, True)
