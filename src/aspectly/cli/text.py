"""`aspectly text`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import PATH, analyzer_options, json_option
from aspectly.errors import InputError
from aspectly.opinion import Opinion

if TYPE_CHECKING:
    from aspectly.rules.classifier import LexiconClassifier


# A review may well start with a dash.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT")
@click.option(
    "--aspect", "aspects", multiple=True, metavar="TERM", help="Judge this term only. Repeatable."
)
@click.option("--explain", is_flag=True, help="Name and describe the rules that fired.")
@click.option("--plot", type=PATH, metavar="FILE", help="Write the dependency plot, as HTML.")
@json_option
@analyzer_options
def text(
    words: str,
    aspects: tuple[str, ...],
    explain: bool,
    plot: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Show the opinions in one text."""
    analyzer = Analyzer(**settings)
    if (explain or plot) and not analyzer.rules:
        raise InputError("--explain and --plot need a rule method, such as --extractor mlrb.")
    if plot and analyzer.lexicon_classifier:
        _write_plot(analyzer.lexicon_classifier, words, plot)
    opinions = analyzer.classify(words, aspects) if aspects else analyzer.analyze(words)
    if as_json:
        click.echo(json.dumps([opinion.to_dict() for opinion in opinions], indent=2))
    elif opinions:
        _show(opinions)
        if explain:
            _explain(opinions)
    else:
        click.echo("No opinions found.")


def _show(opinions: Sequence[Opinion]) -> None:
    from aspectly.cli.display import print_table

    rows = (
        (
            opinion.term or "(unnamed)",
            opinion.expression.text if opinion.expression else "",
            opinion.polarity,
            f"{opinion.strength:+d}" if opinion.strength else "0",
            f"{opinion.confidence:.2f}",
        )
        for opinion in opinions
    )
    print_table("", ("Aspect", "Expression", "Polarity", "Strength", "Confidence"), rows, (3, 4))


def _explain(opinions: Sequence[Opinion]) -> None:
    from aspectly.cli.display import print_table
    from aspectly.explaining.rules import rules_fired

    rows = ((one.term or "(unnamed)", one.rule or "", one.phrase or "") for one in opinions)
    print_table("", ("Aspect", "Found by", "Phrase"), dict.fromkeys(rows))
    print_table("", ("Rule", "Looks for"), rules_fired(opinions).items())


def _write_plot(classifier: "LexiconClassifier", words: str, path: Path) -> None:
    from aspectly.explaining.rules import dependency_plot

    ((_, sentences),) = classifier.parser.parse([words])
    try:
        path.write_text(dependency_plot(sentences), "utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    click.echo(f"Wrote the dependency plot to {path}", err=True)
