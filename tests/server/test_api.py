import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

TEXT = "😍 The coffee was great but the service was slow."
TOKEN = "a-secret-of-some-length"
LONG = {"texts": [f"The lid is flimsy, on day {n}, and the price is high." for n in range(300)]}


def test_concurrent_requests_get_the_librarys_results(client, analyzer):
    texts = [*LONG["texts"][:30], TEXT, "", "\ud83d Great tea"]

    def ask(text):
        body, kind = json.dumps({"texts": [text]}), {"content-type": "application/json"}
        return client.post("/v1/analyze", content=body, headers=kind).json()["results"][0]

    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(ask, texts))
    assert answers == [[one.to_dict() for one in found] for found in analyzer.pipe(texts)]


def test_a_text_that_is_not_read_says_why_on_every_route(client):
    polish = "Aplikacja nie działa od wczoraj"
    analysed = client.post("/v1/analyze", json={"texts": [polish, TEXT]}).json()
    assert list(map(len, analysed["results"])) == [0, 2]
    unread, read = analysed["texts"]
    assert (unread["language"], unread["status"]) == ("pl", "not_english")
    assert read == {"language": "en", "status": "ok", "reason": None}
    classified = client.post("/v1/classify", json={"text": polish, "aspects": ["Aplikacja"]})
    assert classified.json() == {"results": [], "text": unread}
    for body in ({"text": polish}, {"text": polish, "opinion": 0}):
        refused = client.post("/v1/explain", json=body)
        assert (refused.status_code, "in Polish" in refused.json()["detail"]) == (422, True)


def test_utf16_offsets_go_both_ways(client):
    body = {"text": TEXT, "aspects": [[7, 13], "price"], "offsets": "utf16"}
    coffee, price = client.post("/v1/classify", json=body).json()["results"]
    assert coffee["aspect"] == {"text": "coffee", "start": 7, "end": 13}
    assert not price["mentioned"]


def test_an_opinion_is_explained_as_it_was_found(client):
    text = "😍 Love it! The strap is lovely, but the strap's clasp is awful. Add a dark mode."
    (opinions,) = client.post("/v1/analyze", json={"texts": [text]}).json()["results"]
    for at, opinion in enumerate(opinions):
        (why,) = client.post("/v1/explain", json={"text": text, "opinion": at}).json()["results"]
        assert why["opinion"] == opinion
        if opinion["expression"]["text"] == "awful":
            needed = {word["span"]["text"] for word in why["words"] if word["loss"] > 0.5}
            assert ("awful" in needed, "lovely" in needed) == (True, False)
    assert "awful" in json.dumps([one["expression"] for one in opinions])


def test_explain_gives_words_and_escaped_html(client):
    body = {"text": "The tea <script> was awful.", "aspects": ["tea"]}
    answer = client.post("/v1/explain", json=body).json()
    assert "awful" in json.dumps(answer["results"])
    assert "<script" not in answer["html"]


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("analyze", {"texts": ["x" * 1_000_001]}, 413, "1,000,000 bytes"),
        ("analyze", {"texts": [""] * 1001}, 422, "at most 1000"),
        ("analyze", {"texts": "Good"}, 422, "texts"),
        ("analyze", {"texts": ["x " * 200_000], "aspects": list("abc")}, 422, "limit"),
        ("classify", {"text": "Good", "aspects": [[2, 99]]}, 422, "not a span"),
        ("explain", {"text": "Good tea", "opinion": 9}, 422, "below 1"),
        ("explain", {"text": "x" * 10_001}, 422, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_gives_its_reason(client, path, body, status, reason):
    response = client.post(f"/v1/{path}", json=body)
    assert (response.status_code, reason in response.json()["detail"]) == (status, True)


def test_a_body_of_unstated_length_is_bounded_too(client):
    assert client.post("/v1/analyze", content=iter([b" " * 600_000] * 2)).status_code == 413


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"host": "rebound.example"},
    ],
)
def test_other_sites_cannot_drive_it(client, headers):
    response = client.post("/v1/analyze", json={"texts": ["Good"]}, headers=headers)
    assert response.status_code == 403
    assert "access-control-allow-origin" not in response.headers


def test_another_address_needs_a_token(cli):
    assert "ASPECTLY_TOKEN" in cli("serve", "--host", "0.0.0.0", status=2).stderr


def test_a_token_is_checked(serving):
    with serving("--token", TOKEN) as (client, _):
        for token, status in (("", 401), ("Bearer wrong", 401), (f"Bearer {TOKEN}", 200)):
            headers = {"authorization": token}
            assert (
                client.post("/v1/analyze", json={"texts": []}, headers=headers).status_code
                == status
            )
        assert client.get("/health").status_code == 200

        known = {"authorization": f"Bearer {TOKEN}"}
        upload = client.post("/v1/uploads?name=a.txt", content="Good tea", headers=known).json()
        paths = client.get("/openapi.json", headers=known).json()["paths"]
        routes = [(method, path) for path in paths.keys() - {"/health"} for method in paths[path]]
        assert ("get", "/v1/projects/{key}/files/{name}") in routes
        for method, path in [*routes, ("get", "/openapi.json"), ("get", "/docs")]:
            address = path.format(key=upload["id"], name="report.html")
            assert client.request(method, address).status_code == 401, (method, path)
        assert [client.get(path).status_code for path in ("/", "/page/app.js")] == [200, 200]

        cookie = client.post("/v1/session", headers=known).headers["set-cookie"]
        assert ("HttpOnly" in cookie, TOKEN in cookie) == (True, False)
        assert client.get("/v1/projects").status_code == 200
        assert (
            client.get("/v1/projects", headers={"sec-fetch-site": "same-site"}).status_code == 403
        )
        name = cookie.partition("=")[0]
        assert client.get("/v1/projects", headers={"cookie": f"{name}=0"}).status_code == 401


def test_overload_gets_429_and_sigterm_lets_the_work_finish_unlogged(serving):
    with serving("--queue", 1) as (client, process), ThreadPoolExecutor() as pool:

        def occupy():
            slow = pool.submit(client.post, "/v1/analyze", json=LONG)
            while client.post("/v1/analyze", json={"texts": []}).status_code != 429:
                slow = pool.submit(client.post, "/v1/analyze", json=LONG) if slow.done() else slow
                time.sleep(0.05)
            return slow

        assert occupy().result().status_code == 200
        assert client.post("/v1/analyze", json={"texts": ["flimsy", 1]}).status_code == 422
        slow = occupy()
        process.terminate()
        assert len(slow.result().json()["results"]) == 300
        assert "flimsy" not in process.stderr.read()


def test_an_upload_is_deleted_after_its_time(serving, tmp_path):
    with serving("--keep-minutes", 0.02, env=os.environ | {"TMPDIR": str(tmp_path)}) as (client, _):
        upload = client.post("/v1/uploads?name=../a.txt", content="Good tea").json()["id"]
        assert len(list(tmp_path.rglob("*.txt"))) == 1
        assert client.get(f"/v1/uploads/{upload[:-1]}").status_code == 404
        while client.get(f"/v1/uploads/{upload}").status_code == 200:
            time.sleep(0.2)
        assert not list(tmp_path.rglob("*.txt"))


def test_schemathesis_finds_no_server_error(serving, kept, analysed, month, tmp_path):
    with serving() as (client, _):
        # With real names, the requests get past the first 404. Deleting would end that.
        project, upload = kept(client, month(1), "Phones"), analysed(client, month(1))
        keys = [address.rpartition("/")[2] for address in (project, upload)]
        (tmp_path / "schemathesis.toml").write_text(
            "".join(
                f"[[operations]]\ninclude-path-regex = '^/v1/{kind}/'\nexclude-method = 'DELETE'\n"
                f"parameters = {{ 'path.key' = '{key}' }}\n"
                for kind, key in zip(("projects", "uploads"), keys, strict=True)
            )
        )
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{client.base_url}/openapi.json",
        ]
        options = "--checks not_a_server_error,response_schema_conformance -n 10 --seed 1".split()
        run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        edited = client.get(project).json()["result"]["undo"]
    assert run.returncode == 0, run.stdout + run.stderr
    assert edited, f"No request reached the editor.\n{run.stdout}"
    assert "passed" in run.stdout


def test_an_upload_with_unclear_text_still_has_its_rating_recognised(client):
    table = "stars,love,hate\n4,The food was good,The wait was long\n"
    state = client.post("/v1/uploads?name=a.csv", content=table).json()
    assert (state["chosen"]["text"], state["chosen"]["rating"]) == ([], "stars")
    client.delete(f"/v1/uploads/{state['id']}")
