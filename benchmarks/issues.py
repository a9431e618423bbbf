"""Issues against model-labelled keys: found by themselves, and defined by a name and examples."""

import json
from collections.abc import Mapping, Set
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas
import yaml
from scipy.optimize import linear_sum_assignment

from aspectly import Analyzer, analyze_frame
from recipe.common import arguments, print_markdown
from recipe.labelled import FOLDER
from recipe.sources import rows

TUNED_ON = ("banking", "cars", "lounges", "employees", "drugs")
REPORTED = ("phones", "insurance", "mixed")
_FEWEST_REVIEWS = 8
_LARGEST, _SHOWN, _RECOGNISABLE = 5, 8, 0.3
Groups = Mapping[str, Set[int]]


def read_key(name: str) -> dict[str, Any]:
    """Its `file`, `columns` and `rows`, and by kind each issue's `rows` and `examples`."""
    return dict(json.loads((FOLDER / f"keys/{name}.json").read_bytes()))


def scores(key: Mapping[str, Any], found: Groups) -> tuple[float, int]:
    """Issue F1, and how many of the key's five largest issues are among the eight largest found.

    Each key issue of 8 or more reviews is matched to one found issue, one to one. F1 is over
    reviews, averaged by the issues' sizes. A match under 30 does not count as among the largest.
    """
    gold = sorted((set(one["rows"]) for one in key.values()), key=len, reverse=True)
    gold = [one for one in gold if len(one) >= _FEWEST_REVIEWS]
    ranked = sorted(found.values(), key=len, reverse=True)
    f1 = np.array([[2 * len(x & y) / (len(x) + len(y)) for y in ranked] for x in gold])
    sizes = np.array([len(one) for one in gold])
    own, theirs = linear_sum_assignment(f1 * sizes[:, None], maximize=True)
    is_top = (own < _LARGEST) & (theirs < _SHOWN) & (f1[own, theirs] >= _RECOGNISABLE)
    return 100 * float(f1[own, theirs] @ sizes[own] / sizes.sum()), int(is_top.sum())


def _problems(data: Path, name: str, analyzer: Analyzer, topics: Path | None) -> Groups:
    file, polarities, chosen = map(read_key(name).__getitem__, ("file", "columns", "rows"))
    frame = pandas.DataFrame([rows(data / file)[row] for row in chosen])[list(polarities)]
    columns: dict[str, Any] = {
        role: [column for column, own in polarities.items() if own == polarity]
        for role, polarity in (("text", 0), ("likes", 1), ("dislikes", -1))
    }
    found = analyze_frame(frame, **columns, topics=topics, analyzer=analyzer).opinions
    found = found[(found["strength"] < 0) & (found["kind"] != "request")]
    return {issue: {chosen[at] for at in own["row"]} for issue, own in found.groupby("issue")}


def _row(data: Path, name: str, analyzer: Analyzer) -> tuple[float, ...]:
    key = read_key(name)["problem"]
    with TemporaryDirectory() as folder:
        defined = {"Given": {"problems": {issue: one["examples"] for issue, one in key.items()}}}
        (topics := Path(folder) / "topics.yaml").write_text(yaml.safe_dump(defined), "utf-8")
        given = _problems(data, name, analyzer, topics)
    # A user's issue must be right under its own name.
    named = [
        (len(gold), 200 * len(gold & given.get(x, set())) / (len(gold) + len(given.get(x, ()))))
        for x, one in key.items()
        if len(gold := set(one["rows"])) >= _FEWEST_REVIEWS
    ]
    sizes, f1 = zip(*named, strict=True)
    return *scores(key, _problems(data, name, analyzer, None)), fmean(f1, sizes)


def main() -> None:
    """Print the table. The shipped model has trained on these domains, though not on the keys."""
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--keys", nargs="+", default=[*TUNED_ON, *REPORTED])
    options = parser.parse_args()
    analyzer = Analyzer(model=options.model)
    found = [(name, *_row(options.data, name, analyzer)) for name in options.keys]
    print_markdown(("Key", "Issue F1", "Of the top five", "With names and examples"), found)


if __name__ == "__main__":
    main()
