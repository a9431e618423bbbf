"""Problems, requests and non-answers: in left-out domains, and on public sets of feedback."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from aspectly import Analyzer, Opinion
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Coverage, Example, StatementLabel
from aspectly.evaluation.scores import Matches
from benchmarks.common import precision_recall_f1
from recipe.common import arguments, print_markdown
from recipe.labelled import labelled, records
from recipe.labelling.sheets import SHEETS, is_test_row
from recipe.sources import rows
from recipe.splits import is_own_dev
from recipe.statement_scores import StatementScores
from recipe.statements import LEFT_OUT, written_statements


def _results(
    analyzer: Analyzer, examples: Sequence[Example]
) -> Iterator[tuple[Example, list[Opinion]]]:
    for polarity in (-1, 0, 1):
        own = [one for one in examples if one.column_polarity == polarity]
        results = analyzer.engines.joint.pipe((one.text for one in own), polarity)
        yield from zip(own, results, strict=True)


def _row(name: str, results: Sequence[tuple[Example, list[Opinion]]]) -> tuple[object, ...]:
    scores = StatementScores()
    for result in results:
        scores.add(*result)
    shares = (scores.reached, scores.found, scores.right, scores.silent)
    cells = ("{accuracy:.1f} of {gold}".format_map(one.to_dict()) for one in shares)
    return name, *cells, f"{scores.requests.f1:.1f} of {scores.requests.gold}"


def _test_rows(data: Path, sheet: str) -> list[int]:
    draw, taken = SHEETS[sheet], {one["row"] for one in records(f"statements/{sheet}")}
    every = range(len(rows(data / draw.file)))
    return [row for row in every if row not in taken and is_test_row(draw, row)]


def _requests(analyzer: Analyzer, data: Path, sheet: str, column: str, tag: str) -> str:
    draw, matches = SHEETS[sheet], Matches()
    chosen = [rows(data / draw.file)[row] for row in _test_rows(data, sheet)]
    results = list(analyzer.pipe(row[next(iter(draw.columns))] for row in chosen))
    found = {at for at, each in enumerate(results) if any(x.kind == "request" for x in each)}
    matches.add({at for at, row in enumerate(chosen) if tag in row[column]}, found)
    return f"{precision_recall_f1(matches)}, of {matches.gold}"


def _marked_problems(data: Path) -> list[Example]:
    lines = (data / SHEETS["podcasts"].file).read_text("utf-8").splitlines()
    return [
        Example(
            one["text"],
            (),
            Coverage.NOTHING,
            statements=tuple(StatementLabel((a, b), "problem", "", "") for a, b, _ in one["label"]),
        )
        for one in (json.loads(lines[row]) for row in _test_rows(data, "podcasts"))
    ]


def main() -> None:
    """Print the tables. The shipped model has seen all but the dev part of the left-out domains."""
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--dev", action="store_true", help="only the part that no stage trains on")
    options = parser.parse_args()
    analyzer, data, results = Analyzer(model=options.model), options.data, {}
    for name in LEFT_OUT:
        passages = map(detokenise, labelled(data, f"statements/{name}"))
        results[name] = list(
            _results(analyzer, [x for x in passages if is_own_dev(x) or not options.dev])
        )
    results["All"] = [result for each in results.values() for result in each]
    surveys = list(filter(is_own_dev, written_statements("surveys")))
    results["Written survey answers"] = list(_results(analyzer, surveys))
    header = ("Problems reached", "Found as concrete", "Right", "No complaint", "Request F1")
    print_markdown(("Domain", *header), (_row(*item) for item in results.items()))
    print("Requests, app-intents:", _requests(analyzer, data, "apps", "task", "FR"))
    print("Requests, intents-en:", _requests(analyzer, data, "feedback", "tag", "request"))
    marked = [x for x in _marked_problems(data) if x.statements]
    print("Problems reached, app-problems:", _row("", list(_results(analyzer, marked)))[1])


if __name__ == "__main__":
    main()
