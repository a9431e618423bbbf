"""Projects and uploads, through their routes."""

import ast
import json
import os
import re
import shutil
import stat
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
from aspectly.topics.file import read_topics
from aspectly.writing.exports import EXPORTS

BATTERY, TEA = "The battery drains fast.", "review\nCold tea.\nThe tea was cold.\nTea is cold.\n"


@pytest.fixture
def local(analyzer, tmp_path):
    """A server in this process, with room for three uploads of a megabyte."""
    app = create_app(analyzer, limits=Limits(uploads=3, upload_megabytes=1), data=tmp_path / "data")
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


def test_uploads_that_were_left_lock_nobody_out_and_no_result_makes_way(
    local, analysed, monkeypatch
):
    edited, *unread = (analysed(local, TEA) for _ in range(3))
    rename(local, edited, next(iter(counts(local, edited))), "Mine").raise_for_status()
    waiting = [local.post("/v1/uploads?name=a.csv", content=TEA) for _ in range(4)]
    assert [one.status_code for one in waiting] == [200, 200, 200, 429]
    monkeypatch.setattr(uploads, "_ABANDONED_SECONDS", 0)
    for _ in range(20):
        local.post("/v1/uploads?name=a.csv", content=TEA).raise_for_status()
    assert counts(local, edited) == {"Mine": 3}
    assert all(local.get(address).json()["result"] for address in unread)
    assert "server was full" in local.get(f"/v1/uploads/{waiting[0].json()['id']}").json()["detail"]


def test_finished_uploads_count_by_their_size(local, analysed, monkeypatch):
    monkeypatch.setattr(uploads, "_ABANDONED_SECONDS", 0)
    large = "review,other\n" + f"Cold tea.,{'0' * 90_000}\n" * 10
    held = [analysed(local, large) for _ in range(4)]
    assert local.post("/v1/uploads?name=a.csv", content=TEA).status_code == 429
    local.delete(held[0])
    assert local.post("/v1/uploads?name=a.csv", content=TEA).status_code == 200


def test_files_of_one_name_are_told_apart(local, kept, analysed):
    def export(*things):
        return "review\n" + "".join(f"The {thing} was cold.\n" for thing in things)

    project = kept(local, export("tea", "soup"), "Cafe")
    for table in (export("pie"), export("pie", "toast")):
        analysed(local, table, project=project.rpartition("/")[2])
    findings = local.get(project).json()["result"]["findings"]
    assert (findings["reviews"], findings["sources"]) == (4, ["a.csv", "a.csv (2)", "a.csv (3)"])


def test_columns_carry_over_past_a_file_that_lacks_them(local, wait_for):
    def add(table, chosen=None, **query):
        upload = local.post("/v1/uploads", params={"name": "a.csv", **query}, content=table).json()
        local.post(f"/v1/uploads/{upload['id']}/run", json=chosen or upload["chosen"])
        wait_for(lambda: local.get(f"/v1/uploads/{upload['id']}").json()["state"] == "done")
        return upload

    full = "a,b,c,d,e,f\nx1,4,2026-01-05,Acme,North,Cold tea.\n"
    roles = {"id": "a", "rating": "b", "date": "c", "by": ["d", "e"], "text": ["f"]}
    key = local.post("/v1/projects", json={"upload": add(full, roles)["id"], "name": "Tea"})
    key = key.json()["id"]
    add("d,review\nAcme,Cold soup.\n", {"text": ["review"], "by": ["d"]}, project=key)
    chosen = local.post(f"/v1/uploads?name=c.csv&project={key}", content=full).json()["chosen"]
    assert {role: chosen[role] for role in roles} == roles


def test_a_group_column_in_another_case_stays_one(local, wait_for, analysed, read_csv, tmp_path):
    first = local.post("/v1/uploads?name=a.csv", content="shop,review\nAcme,Cold tea.\n").json()
    local.post(f"/v1/uploads/{first['id']}/run", json={"text": ["review"], "by": ["shop"]})
    wait_for(lambda: local.get(f"/v1/uploads/{first['id']}").json()["state"] == "done")
    key = local.post("/v1/projects", json={"upload": first["id"], "name": "Tea"}).json()["id"]
    analysed(local, "Shop,review\nBolt,Cold soup.\n", project=key)
    groups = {(x["by"], x["group"]) for x in read_csv(tmp_path / "data" / key / "groups.csv")}
    assert groups == {("shop", "Acme"), ("shop", "Bolt")}


def test_a_folder_that_cannot_be_read_hides_no_project(local, kept, tmp_path, monkeypatch):
    project, real = kept(local, TEA, "Tea"), os.stat
    (closed := tmp_path / "data/lost+found").mkdir()

    # A mode would not stop root.
    def refuse(path, **named):
        if str(path).startswith(f"{closed}{os.sep}"):
            raise PermissionError(13, "Permission denied")
        return real(path, **named)

    monkeypatch.setattr(os, "stat", refuse)
    assert local.get(project).status_code == 200
    assert [one["name"] for one in local.get("/v1/projects").json()] == ["Tea"]


def test_a_project_is_private_while_it_is_copied(local, kept, tmp_path, monkeypatch):
    modes, copy = set(), shutil.copyfile

    def watched(source, target, **named):
        if (folder := Path(target).parent).parent == tmp_path / "data":
            modes.add(stat.S_IMODE(folder.stat().st_mode))
        return copy(source, target, **named)

    monkeypatch.setattr(shutil, "copyfile", watched)
    kept(local, TEA, "Tea")
    assert modes == {0o700}


@pytest.mark.parametrize("remark", ["", "# Agreed with the kitchen.\n"])
def test_an_added_file_honours_topics_that_were_edited_by_hand(
    local, kept, analysed, tmp_path, remark
):
    project = kept(local, TEA, "Tea")
    rename(local, project, next(iter(counts(local, project))), "Mine").raise_for_status()
    (path,) = tmp_path.glob("data/*/topics.yaml")
    path.write_text(own := path.read_text().replace("Mine", "Ours") + remark)
    analysed(local, TEA + f"{BATTERY}\n" * 5, "b.csv", project=project.rpartition("/")[2])
    assert (path.read_text(), counts(local, project)["Ours"]) == (own, 3)


def test_no_edit_saves_topics_that_cannot_be_read(local, kept, tmp_path):
    project = kept(local, TEA, "Tea")
    issue = next(iter(counts(local, project)))
    for odd in ("", " \n\u00a0", "\0", "\ufffe \ud83d", "<b>Tea</b>", "<br>", "TEA", "a: [b"):
        for edit in (
            {"action": "exclude", "issue": issue, "sentence": odd},
            {"action": "move_terms", "terms": [odd], "topic": f"To {odd}"},
        ):
            kind = {"content-type": "application/json"}
            answer = local.post(f"{project}/edits", content=json.dumps(edit), headers=kind)
            assert answer.status_code in ((200, 422) if odd.strip() else (422,)), edit
            read_topics(*tmp_path.glob("data/*/topics.yaml"))


def test_the_last_added_file_can_be_taken_out(local, kept, analysed):
    def take_out(version=None):
        body = {"version": version or local.get(project).json()["result"]["version"]}
        return local.post(f"{project}/undo-add", json=body)

    project = kept(local, TEA, "Tea")
    key = project.rpartition("/")[2]
    analysed(local, "review\nThe tea was too cold.\n", "b.csv", project=key)
    before, stale = local.get(f"{project}/files/reviews.csv").text, local.get(project).json()
    counted = counts(local, project)
    # It repeats the first file, whose rows must count again afterwards.
    analysed(local, TEA + f"{BATTERY}\n" * 5, "wrong.csv", project=key)
    assert take_out(stale["result"]["version"]).status_code == 409
    result = take_out().json()
    assert (result["findings"]["sources"], result["added"]) == (["a.csv", "b.csv"], None)
    assert local.get(f"{project}/files/reviews.csv").text == before
    assert counts(local, project) == counted
    assert (result["can_undo_add"], take_out().status_code) == (False, 422)

    analysed(local, "review\n" + f"{BATTERY}\n" * 5, "wrong.csv", project=key)
    rename(local, project, *counted, "Mine").raise_for_status()
    take_out().raise_for_status()
    left = counts(local, project)
    assert (left.pop("Mine"), list(left.values())) == (4, [0])


def test_the_manifest_is_served(local, analysed):
    address = analysed(local, TEA)
    assert "run.json" in local.get(address).json()["files"]
    assert local.get(f"{address}/files/run.json").json()["inputs"][0]["path"] == "a.csv"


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
