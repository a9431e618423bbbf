"""Projects and uploads, through their routes."""

import ast
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

import aspectly
from aspectly.server import records, uploads, workspaces
from aspectly.server.app import create_app
from aspectly.server.downloads import TABLE_FILES
from aspectly.server.records import History, Record
from aspectly.server.wording import for_page
from aspectly.settings import Limits
from aspectly.writing.exports import EXPORTS

BATTERY, TEA = "The battery drains fast.", "review\nCold tea.\nThe tea was cold.\nTea is cold.\n"


@pytest.fixture
def local(analyzer, tmp_path):
    """A server in this process, which holds three uploads."""
    app = create_app(analyzer, limits=Limits(uploads=3), data=tmp_path / "data")
    with TestClient(app, "http://localhost") as client:
        yield client


def counts(client, address):
    topics = client.get(f"{address}/counts").json()["topics"]
    return {issue["name"]: issue["reviews"] for topic in topics for issue in topic["issues"]}


def rename(client, address, issue, name):
    body = {"action": "rename_issue", "issue": issue, "name": name}
    return client.post(f"{address}/edits", json=body)


def test_a_kill_during_edits_and_an_added_file_loses_nothing_that_was_saved(
    serving, kept, analysed, month, issue_of, wait_for, tmp_path
):
    long = month(2) + "".join(f"x{n},Acme,2026-02-01,Lid {n} is flimsy.\n" for n in range(1500))
    with serving("--data", tmp_path) as (client, process), ThreadPoolExecutor() as pool:
        project = kept(client, month(1), "Phones")
        key, saved = project.rpartition("/")[2], [issue_of(client, project, BATTERY)]

        def keep_editing():
            with suppress(httpx.TransportError):
                for name in map("Ticket {}".format, count(1)):
                    if rename(client, project, saved[-1], name).is_success:
                        saved.append(name)

        editing = pool.submit(keep_editing)
        wait_for(lambda: len(saved) > 2)
        upload = client.post(f"/v1/uploads?name=b.csv&project={key}", content=long).json()
        client.post(f"/v1/uploads/{upload['id']}/run", json=upload["chosen"])
        wait_for(lambda: client.get(project).json()["adding"]["b.csv"] > 0)
        process.kill()
        editing.result()

    with serving("--data", tmp_path) as (client, _):
        # The edit in hand may have been saved, though its answer never came.
        (name,) = counts(client, project).keys() & {saved[-1], f"Ticket {len(saved)}"}
        assert counts(client, project)[name] == 12
        analysed(client, month(2), project=key)
        assert counts(client, project)[name] == 24
        version = client.get(project).json()["result"]["version"]
        client.post(f"{project}/undo", json={"version": version}).raise_for_status()
        assert counts(client, project)[saved[int(name.split()[1]) - 1]] == 24


@pytest.mark.parametrize("writes", range(5))
def test_a_stop_between_any_two_writes_leaves_a_true_history(writes, tmp_path, monkeypatch):
    history, left, save = History(tmp_path), iter(range(writes)), records.save
    history.path.write_text("first")
    history.write(Record(), b"second", "One")
    monkeypatch.setattr(records, "save", lambda *given: (next(left), save(*given)))
    with pytest.raises(StopIteration):  # noqa: PT012
        history.write(Record.of(tmp_path), b"third", "Two")
        history.undo(Record.of(tmp_path))
    steps = [step.what for step in history.steps(Record.of(tmp_path))]
    expected = (b"third", ["One", "Two"]) if writes == 3 else (b"second", ["One"])
    assert (history.content(), steps) == expected


def test_only_new_reviews_are_analysed_and_likes_stay_likes(
    local, analyzer, analysed, wait_for, monkeypatch
):
    first, seen, pipe = "id,a,b\n1,The price,The strap\n", [], analyzer.pipe
    upload = local.post("/v1/uploads?name=a.csv", content=first).json()["id"]
    local.post(f"/v1/uploads/{upload}/run", json={"likes": ["a"], "dislikes": ["b"]})
    wait_for(lambda: local.get(f"/v1/uploads/{upload}").json()["state"] == "done")
    key = local.post("/v1/projects", json={"upload": upload, "name": "../Shop"}).json()["id"]
    assert re.fullmatch("shop-[0-9a-f]{6}", key)

    def watched(texts, *given, **named):
        texts = list(texts)
        seen.extend(texts)
        return pipe(texts, *given, **named)

    monkeypatch.setattr(analyzer, "pipe", watched)
    analysed(local, first.replace("a,b", "A,B") + "2,The screen,The battery\n", project=key)
    assert sorted(seen) == ["The battery", "The screen"]
    opinions = local.get(f"/v1/projects/{key}/files/opinions.csv").text
    assert re.search("screen.*positive.*\n.*battery.*negative", opinions)


def test_uploads_that_were_left_make_way_unless_they_hold_edits(local, analysed, monkeypatch):
    edited, read = analysed(local, TEA), analysed(local, TEA)
    rename(local, edited, next(iter(counts(local, edited))), "Mine").raise_for_status()
    statuses = [local.post("/v1/uploads?name=a.csv", content=TEA).status_code for _ in range(2)]
    assert statuses == [200, 429]
    monkeypatch.setattr(uploads, "_ABANDONED_SECONDS", 0)
    for _ in range(20):
        local.post("/v1/uploads?name=a.csv", content=TEA).raise_for_status()
    assert (counts(local, edited), local.get(read).status_code) == ({"Mine": 3}, 200)


def test_what_cannot_be_deleted_stays_and_says_so(local, kept, analysed, monkeypatch):
    def refuse(path, ignore_errors=False):
        if not ignore_errors:
            raise PermissionError(13, "Permission denied")

    for address in (kept(local, TEA, "Tea"), analysed(local, TEA)):
        with monkeypatch.context() as patch:
            patch.setattr(shutil, "rmtree", refuse)
            assert "Permission denied" in local.delete(address).json()["detail"]
        assert local.get(address).json()["result"]
        assert (local.delete(address).status_code, local.get(address).status_code) == (204, 404)


def test_an_old_run_folder_is_a_project_and_is_analysed_again_to_take_a_file(
    local, analysed, tmp_path
):
    folder = tmp_path / "data/old"
    shutil.copytree(Path(__file__).parents[1] / "runs/format-2/csv", folder)
    assert local.get("/v1/projects").json() == [{"id": "old", "name": "old"}]
    assert local.get("/v1/projects/old/counts").json()["topics"][0]["reviews"]
    assert local.get(analysed(local, TEA, project="old")).json()["reanalyzes"]
    assert local.get("/v1/projects/old").json()["result"]["added"]["new_issues"]
    (folder / "project.json").write_text(json.dumps({"format_version": 2}))
    assert "newer aspectly" in local.get("/v1/projects/old").json()["detail"]


def test_a_loaded_list_of_terms_holds_its_opinions_after_the_next_edit(local, analysed, month):
    address = analysed(local, month(1))
    local.put(f"{address}/files/topics.yaml", content="Mine: [parcel, fan]").raise_for_status()
    before = local.get(f"{address}/files/topics.csv").text
    rename(local, address, next(iter(counts(local, address))), "Ticket 7").raise_for_status()
    assert local.get(f"{address}/files/topics.csv").text == before


def test_a_projects_folder_and_summary_follow_its_edits(
    local, kept, wait_for, read_csv, tmp_path, monkeypatch
):
    monkeypatch.setattr(workspaces, "_PAUSE_SECONDS", 0)
    project = kept(local, TEA, "Tea")
    rename(local, project, next(iter(counts(local, project))), "Mine").raise_for_status()
    wait_for(lambda: local.get(project).json()["result"]["is_up_to_date"])
    assert "Mine" in local.get(project).json()["result"]["findings"]["summary"]
    assert read_csv(*tmp_path.glob("data/*/issues.csv"))[0]["issue"] == "Mine"


def test_every_table_is_offered():
    assert {name.partition(".")[0] for name in TABLE_FILES} == set(EXPORTS)


def test_no_message_of_reading_names_an_option_on_the_page():
    root = Path(aspectly.__file__).parent
    nodes = (
        node
        for path in (*root.glob("reading/*.py"), *root.glob("disk/*.py"), root / "writing/xlsx.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    )
    texts = [x.value for x in nodes if isinstance(x, ast.Constant) and isinstance(x.value, str)]
    worded = [for_page(text) for text in texts if re.search(" --[a-z]", text)]
    assert len(worded) > 10
    assert [text for text in worded if re.search(" --[a-z]", text)] == []
    assert for_page("give --date-order ymd or mdy") == "choose “Year first” or “Month first”"


@pytest.mark.parametrize(("said", "new"), [("Good", 20), ("Nice", 40)])
def test_an_export_that_overlaps_the_last_brings_only_its_new_rows(
    local, kept, analysed, said, new
):
    def export(days, word):
        rows = (f"2026-01-{day:02},{word if day != 15 else 'Good'} tea\n" * 2 for day in days)
        return "date,review\n" + "".join(rows)

    project = kept(local, export(range(1, 21), "Good"), "Tea")
    analysed(local, export(range(11, 31), said), "b.csv", project=project.rpartition("/")[2])
    assert local.get(project).json()["result"]["added"]["reviews"] == new
