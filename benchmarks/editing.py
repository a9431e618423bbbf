"""How soon the served page has an edit's new counts and quotes, for 10,000 reviews."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi.testclient import TestClient

from aspectly import Analyzer
from aspectly.server.app import create_app
from benchmarks.common import command_seconds
from recipe.common import arguments, print_markdown

TABLE = "unlabelled/restaurants-zomato.csv.gz"


def _edits(client: TestClient, project: str) -> Iterator[dict[str, Any]]:
    topics = client.get(f"{project}/counts").json()["topics"]
    problems = (one for topic in topics for one in topic["issues"] if one["kind"] == "problem")
    first, second = (one["name"] for one in sorted(problems, key=lambda x: -x["reviews"])[:2])
    answer = client.get(f"{project}/quotes", params={"of": "issue", "name": first, "most": 6})
    quotes = answer.json()["quotes"]
    parts = [{"name": f"Part {at}", "phrases": [x["said"] for x in quotes[at::2]]} for at in (0, 1)]
    new = {"name": "Hair", "kind": "problem", "topic": "Mine", "phrases": ["a hair in my food"]}
    yield {"action": "rename_issue", "issue": first, "name": "Ticket 7"}
    yield {"action": "merge_issue", "issue": second, "into": first}
    yield {"action": "move_issue", "issue": first, "topic": "Mine"}
    yield {"action": "exclude", "issue": first, "sentence": quotes[0]["sentence"]}
    yield {"action": "split_issue", "issue": first, "parts": parts}
    yield {"action": "add_issue", **new}
    yield {"action": "move_terms", "terms": ["service"], "topic": "Mine"}


def _timed(client: TestClient, project: str, path: str, body: Any) -> tuple[str, str]:
    """Seconds on the wall and of CPU, for the three requests that the page makes."""
    wall, cpu = time.perf_counter(), time.process_time()
    client.post(f"{project}/{path}", json=body).raise_for_status()
    topic = client.get(f"{project}/counts").json()["topics"][0]["name"]
    client.get(f"{project}/quotes", params={"of": "topic", "name": topic}).raise_for_status()
    return f"{time.perf_counter() - wall:.2f}", f"{time.process_time() - cpu:.2f}"


def _rows(data: Path) -> Iterator[tuple[str, ...]]:
    with TestClient(create_app(Analyzer(), data=data), "http://localhost") as client:
        project = f"/v1/projects/{client.get('/v1/projects').json()[0]['id']}"
        for edit in _edits(client, project):
            timed = _timed(client, project, "edits", edit)
            version = client.get(project).json()["result"]["version"]
            yield edit["action"], *timed, *_timed(client, project, "undo", {"version": version})


def main() -> None:
    """Print the table."""
    parser = arguments(__doc__)
    parser.add_argument("--projects", type=Path, help="Use the first run in this folder instead.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not options.projects:
            command_seconds("analyze", options.data / TABLE, "-o", Path(scratch, "run"))
        header = ("Edit", "Seconds", "CPU seconds", "Its undo, seconds", "CPU seconds")
        print_markdown(header, _rows(options.projects or Path(scratch)))


if __name__ == "__main__":
    main()
