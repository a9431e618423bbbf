import pytest

from aspectly.text.language import detect_language


@pytest.mark.parametrize(
    "text",
    [
        *("ok", "gr8", "Très chic, love it", "Meh", "👍👍", "10/10", "super", "nice biryani"),
        *("Gud phn", "The crème brûlée and the coq au vin were superb"),
        "<b>Great</b> https://ejemplo.es/muy/bueno",
    ],
)
def test_short_or_borrowed_english_is_english(text):
    assert detect_language(text) == "en"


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
    assert detect_language(text) != "en"


@pytest.mark.parametrize(
    "text",
    [
        *("", "Nice app", "Excelent batery", "Overpriced macchiato", "Good Priduct", "Great fone"),
        *("Pizza al dente", "AWFUL SERVISE", "𝐆𝐫𝐞𝐚𝐭 app", "ok ಠ_ಠ", "★★★★★", "Good\x00\ud83d"),
        *(
            "Niceee",
            "Sooo goood",
            "Top",
            "Laggy",
            "Soggy gnocchi",
            "Awsome",
            "batery",
            "Usless",
            "Horrible service",
        ),
        "Dont ordet it, u cant transfer crypto...",
    ],
)
def test_typos_and_decoration_do_not_lose_english(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Le service est nul", "fr"),
        ("Great app. Mais je ne peux plus me connecter depuis hier", "fr"),
        ("Sehr gut", "de"),
        ("kan niet inloggen", "nl"),
        ("Non funziona", "it"),
        ("NO ME GUSTA NADA", "es"),
        ("Não recomendo", "pt"),
        ("Service nul", "fr"),
        ("connexion impossible", "fr"),
        ("Super schnell", "de"),
        ("Nie działa", "pl"),
        ("Great app! Aplikacja nie działa od wczoraj", "pl"),
        ("Maten var kall och personalen var otrevlig", "sv"),
        ("Mancarea a fost rece si personalul nepoliticos", "ro"),
        ("El menjar estava fred i el personal era antipàtic", "ca"),
        ("Kargo geç geldi", "tr"),
        ("iPhone 非常好用", "zh"),
        ("बहुत अच्छा ऐप है", "hi"),
    ],
)
def test_a_foreign_text_gets_its_code(text, code):
    assert detect_language(text) == code


@pytest.mark.parametrize("read_as", ["cp1252", "latin-1", "mac-roman", "cp1251", "cp850", "ascii"])
@pytest.mark.parametrize(
    ("text", "code_page"),
    [
        ("Отлично", "cp1251"),
        ("iPhone 12 очень хороший телефон", "koi8-r"),
        ("التطبيق ممتاز لكن بطيء", "cp1256"),
        ("电池很耐用，屏幕也很清楚", "gbk"),
        ("とても良い商品です", "shift-jis"),
        ("배송이 빠르고 좋아요", "euc-kr"),
        ("Πολύ καλή εφαρμογή", "cp1253"),
    ],
)
def test_another_script_that_was_decoded_wrongly_is_not_english(text, code_page, read_as):
    for written_as in ("utf-8", code_page):
        assert detect_language(text.encode(written_as).decode(read_as, "replace")) != "en"


@pytest.mark.parametrize("text", ["???????", "???? ????? app ??? ??????", "\ufffd" * 9])
def test_lost_characters_have_no_language(text):
    assert detect_language(text) == "und"


@pytest.mark.parametrize("read_as", ["cp1252", "latin-1", "ascii"])
@pytest.mark.parametrize(
    "text", ["It’s good", "“Great”", "Nice 👍👍👍👍 ❤️❤️", "The café wasn’t clean…", "Why?????????"]
)
def test_english_with_a_few_garbled_characters_is_kept(text, read_as):
    assert detect_language(text.encode().decode(read_as, "replace")) == "en"
