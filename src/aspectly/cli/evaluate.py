"""`aspectly evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import PATH, analyzer_options, json_option
from aspectly.text.language import detect_language

_MEASURES = ("precision", "recall", "f1", "accuracy")


@click.command(short_help="Score a model on labelled files.")
@click.argument("data", type=PATH, nargs=-1, required=True)
@json_option
@analyzer_options
def evaluate(data: tuple[Path, ...], as_json: bool, **settings: Any) -> None:
    """Score labelled files: JSON Lines, ASTE, DMASTE, SemEval or MAMS XML, or Hu and Liu's."""
    from aspectly.evaluation import measure
    from aspectly.evaluation.formats import read_examples

    sets = {str(path): read_examples(path) for path in data}
    analyzer = Analyzer(**settings)
    results = [
        {
            "path": path,
            "texts": len(examples),
            "unaligned": sum(not label.aligned for one in examples for label in one.labels),
            "not_english": sum(
                detect_language(one.text) not in analyzer.languages for one in examples
            ),
            "scores": measure.evaluate(analyzer, examples),
        }
        for path, examples in sets.items()
    ]
    if as_json:
        click.echo(json.dumps(results, indent=2))
    else:
        for result in results:
            _show(result)


def _show(result: dict[str, Any]) -> None:
    from aspectly.cli.display import print_table

    rows = (
        (
            form.replace("_", " "),
            score.replace("_", "-"),
            *(f"{figures[name]:.1f}" if name in figures else "" for name in _MEASURES),
            figures["gold"],
        )
        for form, scores in result["scores"].items()
        for score, figures in scores.items()
    )
    title = f"{result['path']}: {result['texts']:,} texts"
    if result["unaligned"]:
        title += f"; labels not found in their text, counted as misses: {result['unaligned']}"
    if result["not_english"]:
        title += f"; texts in a language that is not read, as misses: {result['not_english']}"
    header = ("Text", "Score", "Precision", "Recall", "F1", "Accuracy", "Gold")
    print_table(title, header, rows, range(2, len(header)))
