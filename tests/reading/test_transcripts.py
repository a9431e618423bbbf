import pytest

TURNS = [
    ("Sam Lee", "How is it going?"),
    ("Pieter van Dijk", "The app is slow."),
    ("Sam Lee", "Sorry to hear that."),
]


def vtt(*cues):
    timed = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    return "WEBVTT\n\n" + "".join(timed)


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("zoom.vtt", ["Sam Lee", "Dana Fox (she/her)", "Sam Lee", "Pieter van Dijk"]),
        ("z2.vtt", ["Agent Kim", "Al [Acme]"] * 2),
        ("z3.vtt", ["Agent Kim", "1555****123"] * 2),
        ("voices.vtt", ["Doe, Jane", "Bob & Co", "", "Ann", ""]),
        ("teams.txt", ["Sam Lee", "Dana Fox"] * 2),
        ("teams-older.txt", ["Jane Doe", "John Doe", "Jane Doe"]),
        ("teams-minutes.txt", ["Guest", "Host"] * 2),
    ],
)
def test_each_turn_keeps_its_label(load, name, speakers):
    assert [speaker for speaker, _ in load(name).groups] == speakers


def test_teams_notices_are_not_speech(load):
    assert load("teams.txt").texts[::3] == [
        "How are you finding the product?",
        "And the app is slow.",
    ]


@pytest.mark.parametrize(
    "name", ["iPhone de maria", "(Guest) Jo", "🙂 Jo", "15550100", "王伟", "Jo!", "Room 4.1 / east"]
)
@pytest.mark.parametrize("ending", ["vtt", "txt"])
def test_a_label_may_look_like_anything(load, name, ending):
    turns = [TURNS[0], (name, "It is slow."), TURNS[2]]
    lines = [f"{speaker}: {text}" for speaker, text in turns]
    content = vtt(*lines) if ending == "vtt" else "\n".join(lines)
    assert load(f"a.{ending}", content).groups == turns


@pytest.mark.parametrize("said", ["The app is slow.", "Here is the thing: it is slow."])
def test_an_unlabelled_cue_is_given_to_nobody(load, said):
    content = vtt("Ann: Hello.", "Ann: How is it?", said, "Bob: Fine.")
    assert load("a.vtt", content).groups[1] == ("", said)


def test_where_labels_mark_only_a_change_the_turn_goes_on(load):
    content = vtt("Ann: Hello.", "It is slow.", "Very slow.", "Bob: Oh.", "Sorry.", ">> Who, me?")
    assert load("a.vtt", content).groups == [
        ("Ann", "Hello. It is slow. Very slow."),
        ("Bob", "Oh. Sorry."),
        ("", ">> Who, me?"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        None,
        vtt("the battery", "the battery\nis terrible", "is terrible\nbut the screen is great"),
        vtt("the battery", "the battery is terrible", "but the", "but the screen is great"),
    ],
)
def test_rolling_captions_are_read_once(load, content):
    assert load("yt.vtt", content).texts == ["the battery is terrible but the screen is great"]


def test_what_was_said_twice_stays(load):
    assert load("a.vtt", vtt("Slow.", "Slow.", "So slow.")).texts == ["Slow.", "Slow.", "So slow."]


@pytest.mark.parametrize(
    "turn",
    [
        "{name}   0:0{n}\n{text}\n\n",
        "{name}   0:0{n} {text}\n",
        "10:00:0{n} From {name} to Everyone:\n\t{text}\n",
        "{name} 0:0{n}\r\n{text}\r\n",
        "{name}\n0:0{n}\n{text}\n",
        "[{name}] 10:00:0{n}\n{text}\n",
        "[00:0{n}] {name}\n{text}\n",
        "0:0:{n}.0 --> 0:0:{n}.90\n{name}\n{text}\n",
        "0:0:{n}.0 --> 0:0:{n}.90\n{name}: {text}\n",
        "{name}\n1 hour 2 minutes {n} seconds\n{text}\n",
        "AB\n{name}\n0 minutes {n} seconds0:0{n}\n{name} 0 minutes {n} seconds\n{text}\n",
        "00:00:0{n}\n\n{name}: {text}\n",
        "**{name}:** {text}\n",
        "{name} (00:0{n}):\n{text}\n",
    ],
)
def test_text_layouts_give_the_same_turns(load, turn):
    content = "".join(turn.format(n=n, name=x, text=y) for n, (x, y) in enumerate(TURNS))
    assert load("a.txt", content).groups == TURNS


def test_reviews_that_end_in_a_time_are_no_transcript(load):
    lines = ["We waited until 9:30", "Good tea", "The bar shut at 10:15", "It took 5 minutes"]
    assert load("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize("cue", ["{}: {}", "[{}] {}", "[{}]: {}", "<v {}>{}</v>", "- {}:\n{}"])
def test_caption_layouts_give_the_same_turns(load, cue):
    assert load("a.vtt", vtt(*(cue.format(*turn) for turn in TURNS))).groups == TURNS


def test_a_sound_is_no_speaker(load):
    assert load("a.vtt", vtt("[Music] Hello.", "It is slow.")).groups[1] == ("", "It is slow.")


def test_a_teams_call_of_one_turn(load):
    found = load("a.txt", "Meeting\n5m 12s\n\nSam\xa0Lee   0:03\nThe app is slow.\n")
    assert found.groups == [("Sam Lee", "The app is slow.")]
