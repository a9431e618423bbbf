"""The default reads seven languages, with two models."""

import pytest

from aspectly import Analyzer
from aspectly.issues.catalogue import Catalogue
from aspectly.models.folder import MULTILINGUAL
from aspectly.models.joint import JointModel

# Each with its aspects: the first is praised, and the second is criticised.
REVIEWS = {
    "de": ("Das Essen war sehr lecker, aber der Service war schlecht.", "Essen", "Service"),
    "en": ("The coffee was great but the service was slow.", "coffee", "service"),
    "es": ("La comida es deliciosa, pero el servicio es muy lento.", "comida", "servicio"),
    "fr": ("La chambre est magnifique, mais l'accueil est horrible.", "chambre", "accueil"),
    "it": ("La pizza è ottima, ma il servizio è pessimo.", "pizza", "servizio"),
    "nl": ("Het eten was heerlijk, maar de bediening was slecht.", "eten", "bediening"),
    "pt": ("O produto é ótimo, mas a entrega foi péssima.", "produto", "entrega"),
}


@pytest.mark.parametrize("language", REVIEWS)
def test_the_default_reads_each_language(analyzer, language):
    text, praised, criticised = REVIEWS[language]
    found, wanted = analyzer.analyze(text), [(praised, "positive"), (criticised, "negative")]
    assert (found.language, found.status) == (language, "ok")
    assert [(one.term, one.polarity) for one in found] == wanted
    assert [(x.term, x.polarity) for x in analyzer.classify(text, [praised, criticised])] == wanted


def test_a_result_does_not_depend_on_the_languages_around_it(analyzer):
    texts = [*(text for text, *_ in REVIEWS.values()), "", "Nie działa"]
    assert list(analyzer.pipe(texts * 5)) == list(map(analyzer.analyze, texts)) * 5


@pytest.mark.parametrize(
    ("texts", "folder"),
    [
        (["ok", "Top", "Excelent batery", "Overpriced macchiato", "Niceee", ""], "joint"),
        (["Service nul", "connexion impossible", "Prima app", "App lenta"], MULTILINGUAL.name),
    ],
)
def test_a_short_text_goes_to_a_model_that_reads_it(analyzer, texts, folder):
    assert {analyzer.engines.router.model_for(x).folder.path.name for x in texts} == {folder}


def test_only_a_text_that_needs_it_loads_the_multilingual_model(monkeypatch):
    analyzer, loaded, load = Analyzer(), [], JointModel.__init__

    def spy(model, path, *arguments):
        loaded.append(path)
        load(model, path, *arguments)

    monkeypatch.setattr(JointModel, "__init__", spy)
    list(analyzer.pipe([REVIEWS["en"][0], "Aplikacja nie działa"]))
    assert analyzer.engines.record().keys() == {"sha256", "multilingual_sha256"}
    assert loaded == []
    list(analyzer.pipe([REVIEWS["fr"][0], REVIEWS["de"][0]]))
    assert loaded == [MULTILINGUAL]


def test_an_aspect_that_is_not_named_needs_english(analyzer):
    text = REVIEWS["fr"][0]
    for found in (
        analyzer.classify(text, ["chambre", "prix"]),
        *analyzer.pipe([text], ["chambre"]),
    ):
        assert (found, found.status) == ([], "not_english")
        assert found.reason.endswith("your own aspects reads only English.")


def test_a_phrase_is_nearest_to_its_translation():
    english = ["cannot log in", "delivery is late", "staff are rude"]
    others = ["impossible de se connecter", "die Lieferung kommt zu spät", "personale scortese"]
    catalogue = Catalogue()
    similarities = catalogue.of_phrases(others) @ catalogue.of_phrases(english).T
    assert similarities.argmax(1).tolist() == [0, 1, 2]
