from pathlib import Path

import pytest

from aspectly.reading.corpus import Corpus, Source
from aspectly.reading.roles import Choices

CASES = Path(__file__).parent / "cases"


class Loaded:
    """What reading makes of one file."""

    def __init__(self, path, **choices):
        self.source = Source.open(path, Choices(**choices))
        self.chosen, self.notes = self.source.choices, "; ".join(self.source.notes)
        self.reviews = list(Corpus([self.source]))
        counted = [one for one in self.reviews if one.status == "ok"]
        self.statuses = [one.status for one in self.reviews]
        self.texts = [field.text for one in counted for field in one.texts]
        self.ratings = [one.rating for one in counted]
        self.dates = [one.date and one.date.isoformat() for one in counted]
        self.groups = [(*one.groups.values(), one.texts[0].text) for one in counted]


@pytest.fixture(scope="session")
def cases():
    return CASES


@pytest.fixture
def load(write):
    """Read a file in `cases` by its name, or one with the given content."""

    def load_file(name, content=None, **choices):
        return Loaded(CASES / name if content is None else write(name, content), **choices)

    return load_file


@pytest.fixture
def column(load):
    """Read reviews that have one more column, with these cells."""

    def load_column(name, cells, **choices):
        rows = "".join(f'"{cell}",Review {n} was fine.\n' for n, cell in enumerate(cells))
        return load("a.csv", f'"{name}",review\n{rows}', **choices)

    return load_column
