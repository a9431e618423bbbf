import csv
import os
import random
import shutil
from contextlib import closing
from functools import cache

import pytest
from click.testing import CliRunner
from hypothesis import settings

from aspectly import Analyzer
from aspectly.cli import main
from aspectly.store.database import Database

# Each test process has one core. A second thread of PyTorch would spin while it waits for one.
os.environ["OMP_NUM_THREADS"] = "1"
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
# Their programs' names, and Playwright's channel. "moz-firefox" drives a stock Firefox.
BROWSERS = {
    "chromium": (["chromium", "google-chrome"], None),
    "firefox": (["firefox-esr", "firefox"], "moz-firefox"),
}


@pytest.fixture(scope="session")
def analyzer():
    return Analyzer()


@pytest.fixture(scope="session")
def analyzer_for():
    """Analyzers by their settings, each loaded once."""
    return cache(Analyzer)


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def database(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("database"))) as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def read_csv():
    def rows(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return rows


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A two-layer BERT with random weights and the shipped vocabulary."""
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    from aspectly.models.folder import SHIPPED

    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=64, num_hidden_layers=2, num_attention_heads=2, intermediate_size=800
    )
    BertModel(config).save_pretrained(folder)
    tokenizer_file = str(SHIPPED / "joint/tokenizer.json")
    PreTrainedTokenizerFast(tokenizer_file=tokenizer_file).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def contents():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A table of 600 short reviews with known effects: Bolt's batteries, and delivery from May."""
    rng, path = random.Random(0), tmp_path_factory.mktemp("shop") / "shop.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "brand", "stars", "date", "review"])
        for row in range(600):
            brand, month = rng.choice(["Acme", "Bolt"]), 1 + row // 100
            chances = {
                ("The battery is terrible.", 2): 0.5 if brand == "Bolt" else 0.1,
                ("Delivery was slow.", 1): 0.6 if month > 4 else 0.1,
                ("The screen is great.", 0): 0.5,
                ("I love this phone.", 0): 0.3,
            }
            said = [one for one, chance in chances.items() if rng.random() < chance]
            stars = 5 - sum(cost for _, cost in said) - (rng.random() < 0.3)
            text = " ".join(sentence for sentence, _ in said) or "It arrived on Monday."
            day = f"2026-{month:02}-{1 + row % 28:02}"
            writer.writerow([f"{row:04}", brand, stars, day, text])
    return path


@pytest.fixture(scope="session")
def shop_run(cli, shop):
    cli("analyze", shop, "-o", shop.parent / "run", "--by", "brand")
    return shop.parent / "run"


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(request, downloads):
    """Chromium, unless a test is parametrized with "firefox"."""
    from playwright.sync_api import sync_playwright

    name = getattr(request, "param", "chromium")
    programs, channel = BROWSERS[name]
    path = os.environ.get(name.upper()) or next(filter(None, map(shutil.which, programs)), None)
    assert path, f"These tests need {programs[0]} on PATH, or its path in {name.upper()}."
    with sync_playwright() as playwright:
        yield getattr(playwright, name).launch(
            executable_path=path, channel=channel, downloads_path=downloads
        )


@pytest.fixture
def page(browser):
    """A tab in which a script's error, or a call to another machine, fails the test."""
    context, problems = browser.new_context(), []
    context.on("weberror", lambda error: problems.append(error.error))
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    context.on("request", lambda x: x.url.startswith(local) or problems.append(x.url))
    yield context.new_page()
    context.close()
    assert not problems
