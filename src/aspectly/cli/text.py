"""`aspectly text`."""

import json
from collections.abc import Sequence
from typing import Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import analyzer_options, json_option
from aspectly.opinion import Opinion


# A review may well start with a dash.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT")
@click.option(
    "--aspect", "aspects", multiple=True, metavar="TERM", help="Judge this term only. Repeatable."
)
@json_option
@analyzer_options
def text(words: str, aspects: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Show the opinions in one text."""
    analyzer = Analyzer(**settings)
    opinions = analyzer.classify(words, aspects) if aspects else analyzer.analyze(words)
    if as_json:
        click.echo(json.dumps([opinion.to_dict() for opinion in opinions], indent=2))
    elif opinions:
        _show(opinions)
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
