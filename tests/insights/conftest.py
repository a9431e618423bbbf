import pytest

from aspectly.insights.counting import count_labels
from aspectly.insights.figures import Figures
from aspectly.insights.issue_figures import IssueFigures
from aspectly.insights.labels import LabelSet
from aspectly.insights.ratings import STARS
from aspectly.issues.issue import Issue
from aspectly.store.files import Store
from aspectly.store.schema import ASSIGNMENTS, OPINIONS, REVIEWS

KINDS = {"Add": "request", "Nice": "praise"}
STRENGTHS = {"problem": -1, "praise": 1, "request": 0}


def kind_of(name):
    return KINDS.get((name or "").split(" ")[0], "problem")


def opinion(said):
    said = said if isinstance(said, dict) else {"issue": said}
    name = said.get("issue")
    words = {"sentence": name, "sentence_start": 0, "statement": name, "statement_start": 0}
    return (
        {"topic": "Straps", "similarity": 0.5, "strength": STRENGTHS[kind_of(name)]} | words | said
    )


@pytest.fixture
def figures_of(database):
    """The figures of issues and of topics, with no model.

    A review is a list of opinions, or a dict of its columns with that list as `said`. An opinion is
    its issue's name, or a dict of its columns. "Add …" is a request, and "Nice …" is praise.
    """

    def count(reviews, by=(), new=(), unused=(), scale=STARS):
        reviews = [one if isinstance(one, dict) else {"said": one} for one in reviews]
        rows = [{"row": at, "status": "ok", "selected": True} | x for at, x in enumerate(reviews)]
        opinions = [
            {"row": row["row"], "number": number} | opinion(said)
            for row in rows
            for number, said in enumerate(row["said"])
        ]
        tables = ((REVIEWS, rows), (OPINIONS, opinions), (ASSIGNMENTS, opinions))
        store = Store(database, *(database.load(x.name, x.types, own) for x, own in tables))
        names = {one.get("issue") for one in opinions} - {None} | set(unused)
        issues = [Issue(name, kind_of(name), "Straps", is_new=name in new) for name in names]
        topics = LabelSet("topic", sorted({one["topic"] for one in opinions}))
        return IssueFigures(store, issues, by, scale), Figures(count_labels(store, topics), scale)

    return count
