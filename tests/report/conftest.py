import csv
from datetime import date, timedelta

import pytest

LIKES, DISLIKES = "What do you like?", "What should we improve?"
# Each is the answer of one review, beside the usual ones.
ODD_ANSWERS = [
    "The parcel came late. It didn’t work.",
    "I  didn't   like the chocolate plate lately.",
    "😍 The tea is fine. The CAFÉ was closed, so I can't go.",
    '=HYPERLINK("x") The décaféiné is "bad", I can say.',
]


@pytest.fixture(scope="session")
def survey(cli, tmp_path_factory):
    """912 answers, in which the app crashes for three days, and 2.10 has poor batteries."""
    folder = tmp_path_factory.mktemp("survey")
    with (folder / "a.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        recommend = "How likely are you to recommend us?"
        writer.writerow(["id", "date", "version", recommend, LIKES, DISLIKES])
        for n in range(912):
            day = date(2026, 1, 1) + timedelta(n % 91 * 2)
            crashes, slow = date(2026, 2, 10) <= day <= date(2026, 2, 12), n % 5 == 0
            version = ["2.9", "2.10", "10.0"][n % 3]
            flat = version == "2.10" and n % 2 == 0
            said = "The app crashes.\n" * crashes + "Delivery was slow.\n" * slow
            said += "The battery is terrible.\n" * flat + "".join(ODD_ANSWERS[n : n + 1])
            score = 10 - 4 * (crashes or flat) - 2 * slow - n % 2
            writer.writerow([n, day, version, score, "The screen is great.", said])
    options = ("--by", "version", "--likes", LIKES, "--dislikes", DISLIKES)
    cli("analyze", folder / "a.csv", "-o", folder / "run", *options)
    return folder / "run"


@pytest.fixture
def visit(page, survey):
    """Open a report afresh, at a view."""

    def open_report(view="", path=survey / "report.html"):
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#{view}")
        page.wait_for_selector("body[data-ready]", state="attached")
        return page

    return open_report
