import json
import random
import resource
import signal
import subprocess
import sys
import time
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectly import Analyzer
from aspectly.disk.locks import LOCK, locked
from aspectly.prediction import workers

PARTS = "lid hinge screen battery cable price manual box strap fan".split()
WORDS = "great awful flimsy lovely fine poor sturdy useless".split()
TEXTS = [f"The {a} is {b}, on day {n}." for a, b, n in product(PARTS, WORDS, range(5))]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "a.txt"
    path.write_text("\n".join(TEXTS))
    return path


@pytest.fixture(scope="module")
def unbroken(cli, contents, table):
    cli("analyze", table, "-o", table.parent / "whole")
    return contents(table.parent / "whole")


def start(table, folder, **options):
    command = [sys.executable, "-m", "aspectly", "analyze", table, "-o", folder, "--threads", "1"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)


@pytest.fixture
def stopped(cli, table, tmp_path, monkeypatch):
    """A folder whose run got through one batch."""
    analyze, calls = workers.analyze_batch, []

    def analyze_once(*arguments):
        if calls:
            raise KeyboardInterrupt
        calls.append(1)
        return analyze(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(workers, "analyze_batch", analyze_once)
        patch.setattr(workers, "_BATCH_PER_THREAD", 96)
        cli("analyze", table, "-o", tmp_path / "out", "--threads", 1, status=1)
    return tmp_path / "out"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_stops_at_random_moments_end_in_the_same_bytes(
    cli, contents, table, unbroken, tmp_path, stop
):
    rng = random.Random(stop)
    for _ in range(4):
        with start(table, tmp_path) as run:
            run.stderr.readline()
            time.sleep(rng.uniform(0, 1.2))
            run.send_signal(stop)
        if (tmp_path / "run.json").exists():
            assert unbroken.items() <= {x: (tmp_path / x).read_bytes() for x in unbroken}.items()
    cli("analyze", table, "-o", tmp_path)
    assert contents(tmp_path) == unbroken


@pytest.mark.parametrize("most_bytes", [60_000, 1_000_000])
def test_a_full_disk_is_named_and_the_run_goes_on(
    cli, contents, table, unbroken, tmp_path, most_bytes
):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    with start(table, tmp_path, preexec_fn=fill_up) as run:
        assert b"Cannot write" in run.stderr.read()
    assert run.returncode == 2
    assert not (tmp_path / "opinions.csv").exists()
    cli("analyze", table, "-o", tmp_path)
    assert contents(tmp_path) == unbroken


def test_a_kill_while_the_files_are_swapped_is_mended(cli, contents, table, unbroken, tmp_path):
    (tmp_path / ".partial-x").mkdir()
    (tmp_path / ".partial-x/run.json").write_bytes(unbroken["run.json"])
    (tmp_path / "opinions.csv").write_bytes(unbroken["opinions.csv"])
    cli("analyze", table, "-o", tmp_path)
    assert contents(tmp_path) == unbroken


def test_a_resumed_run_does_only_what_is_left(cli, contents, table, unbroken, stopped):
    assert "Resuming: 96 of 400" in cli("analyze", table, "-o", stopped).stderr
    assert contents(stopped) == unbroken


def test_a_changed_input_is_noticed(cli, write, read_csv, stopped):
    path = write("a.txt", f"The tea is awful.\n{TEXTS[0]}")
    assert "input changed" in cli("analyze", path, "-o", stopped).stderr
    assert [row["term"] for row in read_csv(stopped / "opinions.csv")] == ["tea", "lid"]


def test_changed_settings_are_noticed(cli, write, read_csv, stopped):
    result = cli("analyze", write("a.txt", TEXTS[0]), "-o", stopped, "--extractor", "phrases")
    assert "settings changed" in result.stderr
    assert read_csv(stopped / "opinions.csv")[0]["rule"]


def test_two_runs_cannot_share_a_folder(table, tmp_path):
    with locked(tmp_path), start(table, tmp_path) as run:
        assert b"Another run is writing" in run.stderr.read()
        assert (tmp_path / LOCK).exists()


def test_one_text_that_fails_costs_only_its_row(cli, write, read_csv, tmp_path, monkeypatch):
    pipe = Analyzer.pipe
    monkeypatch.setattr(
        Analyzer, "pipe", lambda s, x, a, **_: 1 / 0 if "Boom" in x else pipe(s, x, a)
    )
    result = cli("analyze", write("a.txt", "Good tea\nBoom\nBad tea"), "-o", tmp_path / "out")
    statuses = [row["aspectly_status"] for row in read_csv(tmp_path / "out/reviews.csv")]
    assert statuses == ["ok", "failed", "ok"]
    assert "failed: 1" in result.stdout


PIECES = st.sampled_from(["The tea is great. ", "awful lid", "<br>", "&amp;", "😍", "\n", "="])
REVIEWS = st.lists(
    st.lists(PIECES | st.text(max_size=6), max_size=5).map("".join), min_size=1, max_size=8
)


@settings(max_examples=15)
@given(REVIEWS, st.randoms(use_true_random=False))
def test_any_rows_are_accounted_for_in_any_order(cli, tmp_path_factory, texts, rng):
    def run(rows, *options):
        folder = tmp_path_factory.mktemp("any")
        lines = (json.dumps({"id": str(at), "text": text}) for at, text in rows)
        (folder / "a.jsonl").write_text("\n".join(lines))
        cli(
            "analyze",
            folder / "a.jsonl",
            "-o",
            folder / "o",
            "--format",
            "jsonl",
            "--text",
            "text",
            *options,
        )
        reviews, opinions = (
            [json.loads(line) for line in (folder / f"o/{name}.jsonl").read_bytes().splitlines()]
            for name in ("reviews", "opinions")
        )
        assert [row["text"] for row in reviews] == [text for _, text in rows]
        assert sum(row["aspectly_opinions"] for row in reviews) == len(opinions)
        for one, name in product(opinions, ("aspect", "expression")):
            if one[name]:
                assert texts[int(one["id"])][one[f"{name}_start"] : one[f"{name}_end"]] == one[name]
        return sorted((one | {"row": 0} for one in opinions), key=lambda one: one["id"])

    rows = list(enumerate(texts))
    assert run(rows) == run(rng.sample(rows, len(rows)), "--threads", 1)


def test_a_failure_of_every_text_stops_the_run_with_its_cause(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(Analyzer, "pipe", lambda *_, **__: 1 / 0)
    path = write("a.txt", "\n".join(f"Good tea number {n}" for n in range(9)))
    assert "ZeroDivisionError" in cli("analyze", path, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_text_that_starts_with_a_nul_is_analysed(cli, write, read_csv, tmp_path):
    cli("analyze", write("a.jsonl", '{"text": "\\u0000 The tea is great."}'), "-o", tmp_path / "o")
    assert [row["term"] for row in read_csv(tmp_path / "o/opinions.csv")] == ["tea"]


def test_a_cache_that_was_cut_short_keeps_its_whole_lines(cli, contents, table, unbroken, stopped):
    cache = stopped / ".unfinished.jsonl"
    cache.write_bytes(cache.read_bytes()[:-20])
    assert "Resuming: 95 of 400" in cli("analyze", table, "-o", stopped).stderr
    assert contents(stopped) == unbroken


def test_a_damaged_cache_is_named(cli, table, stopped):
    with (stopped / ".unfinished.jsonl").open("ab") as cache:
        cache.write(b"{oops\n")
    assert "Delete it" in cli("analyze", table, "-o", stopped, status=2).stderr
