import csv
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

PATIENCE = 90
SAID = {
    "The battery drains fast.": 12,
    "The parcel came four days late.": 6,
    "It was delivered very late.": 4,
    "My parcel never arrived.": 7,
    "The fridge is too noisy.": 5,
    "The fan is too noisy.": 3,
    "The screen is great.": 20,
    "The eSIM will not activate.": 0,
    "Please add a dark mode.": 2,
}
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Start a real server on a free port. Yields a client and the process.

    `setup` is Python that its process runs first.
    """

    @contextmanager
    def serve(*options, env=None, setup=""):
        options = ("--port", 0, "--data", tmp_path_factory.mktemp("data"), *options)
        code = f"{setup}\nimport runpy; runpy.run_module('aspectly', run_name='__main__')"
        command = [sys.executable, "-c", code, "serve", *map(str, options)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
            try:
                address = process.stderr.readline().split()[-1]
                with httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False) as client:
                    yield client, process
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="session")
def client(serving):
    with serving() as (client, _):
        yield client


@pytest.fixture(scope="session")
def wait_for():
    """Ask until the answer is true. Returns that answer."""

    def wait(ask):
        deadline = time.monotonic() + PATIENCE
        while not (answer := ask()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return answer

    return wait


@pytest.fixture(scope="session")
def analysed(wait_for):
    """Send a table and analyse it, alone or into a `project`. Returns the upload's address."""

    def analyse(client, table, name="a.csv", **query):
        upload = client.post("/v1/uploads", params={"name": name, **query}, content=table).json()
        address = f"/v1/uploads/{upload['id']}"
        client.post(f"{address}/run", json=upload["chosen"]).raise_for_status()
        wait_for(lambda: client.get(address).json()["state"] != "working")
        assert client.get(address).json()["message"] == ""
        return address

    return analyse


@pytest.fixture(scope="session")
def kept(analysed):
    """Make a project of a table. Returns its address."""

    def keep(client, table, name):
        body = {"upload": analysed(client, table).rpartition("/")[2], "name": name}
        return f"/v1/projects/{client.post('/v1/projects', json=body).json()['id']}"

    return keep


@pytest.fixture(scope="session")
def month():
    """A month of 120 reviews, in which each sentence is said a known number of times."""

    def table(number, more=None):
        said = SAID | (more or {})
        texts = [text for text, count in said.items() for _ in range(count)]
        texts += ["I love this phone."] * (120 - len(texts))
        random.Random(number).shuffle(texts)
        rows = (
            f"{number}-{at},{('Acme', 'Bolt')[at % 2]},2026-{number:02}-{1 + at % 28:02},{text}\n"
            for at, text in enumerate(texts)
        )
        return "id,brand,date,review\n" + "".join(rows)

    return table


class Person:
    """Someone at the page, who goes by what its controls say."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(1000 * PATIENCE)

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).first.click()

    def drop(self, name, content):
        content = content if isinstance(content, bytes) else content.encode()
        self.page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})

    def confirm(self, name, content):
        self.drop(name, content)
        expect(self.page.locator("#columns h2")).to_contain_text(name)

    def analyse(self, name, content):
        self.confirm(name, content)
        self.click("Analyse")
        expect(self.page.locator("#results h2").first).to_have_text(name)

    def row(self, name):
        named = self.page.locator(".name", has_text=re.compile(f"^{re.escape(name)}$"))
        return self.page.locator("#topics .row").filter(has=named)

    def sees(self, name, count):
        expect(self.row(name).locator(".count")).to_have_text(str(count))

    def edit(self, action, **fields):
        self.click(action)
        for label, value in fields.items():
            self.page.locator("#edit").get_by_label(label.replace("_", " ")).first.fill(value)
        self.apply()

    def apply(self):
        self.click("Apply")
        expect(self.page.locator("#edit")).to_be_hidden()

    def download(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=label, exact=True).click()
        return download.value.path().read_bytes()

    def table(self, name):
        return list(csv.DictReader(self.download(f"{name}.csv").decode().splitlines()))


@pytest.fixture
def person(page):
    return Person(page)


@pytest.fixture
def colleague(browser):
    """Another person, in a fresh browser."""
    with browser.new_context() as context:
        yield Person(context.new_page())


@pytest.fixture(scope="session")
def issue_of():
    """The name of the issue that has a sentence. The names are the model's to choose."""

    def name(client, address, sentence):
        rows = csv.DictReader(client.get(f"{address}/files/opinions.csv").text.splitlines())
        (found,) = {row["issue"] for row in rows if row["sentence"] == sentence}
        return found

    return name
