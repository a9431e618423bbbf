import pytest

from aspectly.prediction.batch import in_english


@pytest.mark.parametrize(
    "text",
    [
        *("ok", "gr8", "Très chic, love it", "Meh", "👍👍", "10/10", "super", "nice biryani"),
        *("Gud phn", "The crème brûlée and the coq au vin were superb"),
        "<b>Great</b> https://ejemplo.es/muy/bueno",
    ],
)
def test_short_or_borrowed_english_is_english(text):
    assert in_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Muy bueno",
        "Excelente producto, llegó a tiempo",
        "Der Akku ist sehr schlecht",
        "非常好",
        "Отлично",
    ],
)
def test_other_languages_are_not(text):
    assert not in_english(text)
