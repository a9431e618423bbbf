import json
import random
from collections import Counter

import pytest
import yaml

SLOW, STUCK, FEES = "This app is too slow.", "I can't update this app.", "The fees are high."
LATE = [
    "The parcel came four days late.",
    "Delivery was a week behind the promised date.",
    "It was delivered very late.",
    "My order turned up days after it was due.",
]
LOST = [
    "My parcel never arrived.",
    "The order was never delivered.",
    "I never received my package.",
    "Still no sign of my order, it never came.",
]
LOGIN = ["I cannot log in.", "Unable to sign in to my account.", "It won't let me log in."]
PRAISE = ["The staff were so friendly.", "Very friendly people.", "Lovely, friendly staff."]


@pytest.fixture
def analyse(cli, write, tmp_path):
    def run(texts, name="out", *options):
        rows = "".join(f'{at},"{text}"\n' for at, text in enumerate(texts))
        cli("analyze", write(f"{name}.csv", f"id,review\n{rows}"), "-o", tmp_path / name, *options)
        return tmp_path / name

    return run


@pytest.fixture
def groups(read_csv):
    """Each issue's sentences, by its name."""

    def of(folder):
        found = {}
        for one in read_csv(folder / "opinions.csv"):
            if one["issue"]:
                found.setdefault(one["issue"], set()).add(one["sentence"])
        return found

    return of


def name_of(found, sentence):
    (name,) = (name for name, sentences in found.items() if sentence in sentences)
    return name


def edited(folder, change):
    content = yaml.safe_load((folder / "topics.yaml").read_text())
    problems = {
        name: topic["problems"]
        for topic in content.values()
        if isinstance(topic, dict)
        for name in topic.get("problems", ())
    }
    change(content, problems)
    (folder / "topics.yaml").write_text(yaml.safe_dump(content))


def test_one_shared_word_does_not_make_a_name_fit(analyse, groups):
    found = groups(analyse([SLOW] * 30 + [STUCK] * 30 + [FEES] * 3))
    assert name_of(found, STUCK) in ("Cannot install or update", "I can't update this app")
    assert name_of(found, FEES) == "Fees are high"


def test_the_largest_problems_lead_and_none_is_in_overall(analyse, read_csv, groups):
    out = analyse([SLOW] * 30 + [STUCK] * 30 + [FEES] * 3 + PRAISE * 4)
    problems = [one for one in read_csv(out / "issues.csv") if one["kind"] == "problem"]
    assert [one["reviews"] for one in problems] == ["30", "30", "3"]
    assert groups(out)[problems[2]["issue"]] == {FEES}
    topics = {(one["issue"], one["topic"]) for one in read_csv(out / "opinions.csv")}
    assert topics == {(one["issue"], one["topic"]) for one in read_csv(out / "issues.csv")}
    assert not {topic for _, topic in topics} & {"Overall", "Other"}


def test_wordings_join_and_near_issues_stay_apart_in_any_order(analyse, groups):
    texts = [*LATE, *LOST, *LOGIN, FEES, FEES]
    found = groups(first := analyse(texts))
    assert len(found) == 3
    strays = set().union(*(found[name_of(found, x[0])] ^ set(x) for x in (LATE, LOST, LOGIN)))
    assert len(strays) <= 1
    second = analyse(random.Random(0).sample(texts, len(texts)), "shuffled")
    assert (first / "topics.yaml").read_text() == (second / "topics.yaml").read_text()


def test_praise_and_blame_of_one_subject_share_a_topic(analyse, read_csv):
    out = analyse([SLOW] * 4 + ["The app is really fast."] * 4)
    issues = read_csv(out / "issues.csv")
    assert [one["kind"] for one in issues] == ["problem", "praise"]
    assert len({one["topic"] for one in issues}) == 1


def test_a_company_is_no_topic_and_no_issue(analyse, read_csv):
    texts = [
        template.format(name)
        for name in ("Zorbapay", "zorbapay", "Zorba Pay", "Zorbapey")
        for template in ("I hate {}.", "Honestly, {} is awful.", "Last week {} blocked my account.")
    ]
    out = analyse(texts + LATE)
    names = [one[column] for one in read_csv(out / "opinions.csv") for column in ("topic", "issue")]
    assert any(names)
    assert not [name for name in names if "zorb" in name.lower()]


def test_an_unedited_file_changes_nothing(cli, analyse):
    out = analyse([*LATE, *LOST, *LOGIN, *PRAISE, FEES, "The wifi is weak."])
    names = ("topics.yaml", "opinions.csv", "issues.csv", "topics.csv")
    before = [(out / name).read_text() for name in names]
    assert "Not in the topics file" not in cli("report", out).output
    assert [(out / name).read_text() for name in names] == before


def test_issues_are_renamed_merged_and_moved(cli, analyse, groups, read_csv):
    found = groups(out := analyse([*LATE, *LOST, *LOGIN]))

    def change(content, problems):
        late, lost, login = (
            problems[name].pop(name) for name in (name_of(found, x[0]) for x in (LATE, LOST, LOGIN))
        )
        content["Mine"] = {"problems": {"Ticket 7": late + lost, "Ticket 8": login}}

    edited(out, change)
    cli("report", out)
    late, lost = (found[name_of(found, wordings[0])] for wordings in (LATE, LOST))
    assert groups(out) == {"Ticket 7": late | lost, "Ticket 8": set(LOGIN)}
    assert {one["topic"] for one in read_csv(out / "opinions.csv") if one["issue"]} == {"Mine"}


def test_two_sets_of_phrases_split_an_issue(cli, analyse, groups):
    fridge, fan = "The fridge is too noisy.", "The fan is too noisy."
    (name,) = groups(out := analyse([fridge, fan] * 3))

    def change(_, problems):
        del problems[name][name]
        problems[name]["Cooling"] = ["loud fridge", "the refrigerator is noisy"]
        problems[name]["Air"] = ["noisy fan", "the fan is loud"]

    edited(out, change)
    cli("report", out)
    assert groups(out) == {"Cooling": {fridge}, "Air": {fan}}


@pytest.mark.parametrize(
    "content",
    [
        "Access:\n  problems:\n    Access: [login does not work, cannot get into my account]",
        "Access: [login does not work, cannot get into my account]",
    ],
)
def test_a_few_phrases_define_an_issue(analyse, groups, write, content):
    found = groups(analyse([*LATE, *LOGIN[:2]], "out", "--topics", write("t.yaml", content)))
    assert found["Access"] == set(LOGIN[:2])


def test_next_month_keeps_the_issues_and_flags_a_new_one_near_an_old_topic(analyse, groups):
    old = ["The SIM card took weeks to arrive.", "Still waiting for my SIM card to be delivered."]
    new = [
        "The eSIM will not activate.",
        "My eSIM failed to activate.",
        "Cannot activate the eSIM.",
    ]
    first = analyse(old * 2 + LOGIN)
    later = analyse(
        [*old, *new, "Logging in is impossible."], "later", "--topics", first / "topics.yaml"
    )
    before, after = groups(first), groups(later)
    assert name_of(after, "Logging in is impossible.") == name_of(before, LOGIN[0])
    assert after[name_of(before, old[0])] == set(old)
    assert json.loads((later / "run.json").read_text())["new_issues"] == [name_of(after, new[0])]


def test_a_term_in_a_plain_list_stays_where_it_was_put(analyse, read_csv, write):
    texts = ["The battery drains fast.", "It runs out of charge by noon."] * 3
    out = analyse(texts, "out", "--topics", write("t.yaml", "Power: [battery]"))
    assert Counter(one["topic"] for one in read_csv(out / "review_topics.csv")) == {"Power": 6}


def test_a_filtered_folder_has_no_words_of_the_other_rows(cli, write, tmp_path):
    rows = [("Acme", text) for text in LATE[:3]]
    rows += [
        ("Globex", "Our trombones were delivered late."),
        ("Globex", "The zeppelin leaks."),
    ] * 4
    table = "".join(f'{at},{client},"{text}"\n' for at, (client, text) in enumerate(rows))
    cli("analyze", write("a.csv", f"id,client,review\n{table}"), "-o", tmp_path / "all")
    assert "zeppelin" in (tmp_path / "all/topics.yaml").read_text()
    cli("report", tmp_path / "all", "--where", "client=Acme", "-o", tmp_path / "acme")
    for name in ("topics.yaml", "issues.csv", "opinions.csv", "report.html", "run.json"):
        text = (tmp_path / "acme" / name).read_text().lower()
        assert [word for word in ("zeppelin", "trombone") if word in text] == [], name


def test_a_filtered_folder_keeps_no_name_in_the_words_of_other_rows(cli, write, read_csv, tmp_path):
    table = "".join(f'{at},Acme,"{text}"\n' for at, text in enumerate(LATE[:3]))
    table = write("a.csv", f"id,client,review\n{table}9,Globex,Trombones came late.\n")
    given = "Delivery:\n  problems:\n    Trombones came late: [delivered late, came days late]"
    cli("analyze", table, "-o", tmp_path / "all", "--topics", write("t.yaml", given))
    cli("report", tmp_path / "all", "--where", "client=Acme", "-o", tmp_path / "acme")
    (issue,) = read_csv(tmp_path / "acme/issues.csv")
    assert (issue["reviews"], "trombone" in issue["issue"].lower()) == ("3", False)


def test_an_issue_and_its_topic_span_languages(analyse, groups, read_csv):
    login = ["I cannot log in.", "Connexion impossible.", "Ik kan niet inloggen."]
    price = ["The price is too high.", "Le prix est trop élevé.", "Der Preis ist zu hoch."]
    found = groups(out := analyse([*login, *price]))
    assert found == {"Cannot log in": set(login), "Too expensive": set(price)}
    topics = yaml.safe_load((out / "topics.yaml").read_text())
    assert set(topics["Price"]["terms"]) == {"price", "prix", "preis"}


def test_a_phrase_in_one_language_finds_the_others(analyse, groups, write):
    late = ["Die Lieferung kam viel zu spät.", "El pedido llegó con una semana de retraso."]
    content = (
        "Livraison:\n  problems:\n    Retard: [livré en retard, le colis est arrivé trop tard]"
    )
    found = groups(analyse([*late, LATE[0], FEES], "out", "--topics", write("t.yaml", content)))
    assert found == {"Retard": {*late, LATE[0]}}


def test_an_issue_that_fills_the_file_stays_whole(analyse, groups):
    assert list(groups(analyse(LATE * 10)).values()) == [set(LATE)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            ["It is too small for me.", "This dress runs small.", "It was way too tight."],
            ["It is too big for me.", "This dress runs large.", "It was huge on me."],
        ),
        (
            ["It gave me insomnia.", "I could not sleep at night.", "The pills kept me awake."],
            ["It made me drowsy.", "I was tired all day.", "The pills caused fatigue."],
        ),
    ],
)
def test_opposite_faults_share_no_issue(analyse, groups, one, other):
    found = groups(analyse([*one, *other] * 3))
    assert name_of(found, one[0]) != name_of(found, other[0])
    assert all(own <= set(one) or own <= set(other) for own in found.values())


def test_a_fault_that_is_too_rare_to_count_does_not_join_its_opposite(analyse, groups):
    small = ["It is too small for me.", "This dress runs small.", "It was way too tight."]
    found = groups(analyse([*small, "It is too big for me.", "This dress runs large."]))
    assert found == {"Runs small": set(small)}


def test_an_issue_that_the_catalogue_lacks_is_named_in_its_own_words(analyse, groups):
    texts = ["The trombone slide is bent.", "My trombone came with a bent slide.", "Bent slide!"]
    (name,) = groups(analyse(texts * 2))
    assert "slide" in name


def test_a_general_name_beats_a_rare_one_that_is_too_particular(analyse, groups):
    texts = ["The price is great.", *(f"The price is great, on day {n}." for n in (1, 2))]
    assert set(groups(analyse(texts))) == {"Good value for money"}
