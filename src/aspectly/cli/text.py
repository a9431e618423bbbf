"""`aspectly text`."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import PATH, analyzer_options, aspect_option, json_option
from aspectly.errors import InputError
from aspectly.opinion import Opinion, Opinions

if TYPE_CHECKING:
    from aspectly.explaining.heatmap import Explanation


# A review may well start with a dash.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT")
@aspect_option
@click.option("--explain", is_flag=True, help="Show which words decided, or which rules.")
@click.option("--plot", type=PATH, metavar="FILE", help="Write the heatmap or the parse as HTML.")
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
    if words == "-h":
        click.echo(click.get_current_context().get_help())
        return
    analyzer = Analyzer(**settings)
    opinions = analyzer.classify(words, aspects) if aspects else analyzer.analyze(words)
    if opinions.reason:
        _show_unread(opinions, as_json)
        return
    by_rules = analyzer.extractor.explained_by == "rules" and not aspects
    explanations: Sequence[Explanation] = ()
    if (explain or plot) and not by_rules:
        explanations = analyzer.explain(words, aspects or None)
    if plot:
        _write_plot(plot, _parse_page(analyzer, words) if by_rules else _heatmap_page(explanations))
    if as_json:
        shown = explanations if explain and not by_rules else opinions
        click.echo(json.dumps([one.to_dict() for one in shown], indent=2))
    elif not opinions:
        click.echo("No opinions found.")
        if os.path.isfile(words):  # noqa: PTH113 (a Path raises on a long text)
            click.echo("That is a file's name. For its contents, use `aspectly analyze`.", err=True)
    else:
        _show(opinions)
        if explain and by_rules:
            _show_rules(opinions)
        elif explain:
            _show_heatmaps(explanations)


def _show_unread(opinions: Opinions, as_json: bool) -> None:
    click.echo(f"No opinions ({opinions.status}). {opinions.reason}", err=as_json)
    if as_json:
        click.echo("[]")


def _reading(opinion: Opinion) -> str:
    if not opinion.mentioned:
        return "not mentioned"
    return {"request": "request", "problem": "negative, a problem"}.get(
        opinion.kind, opinion.polarity
    )


def _show(opinions: Sequence[Opinion]) -> None:
    from aspectly.cli.display import print_table

    rows = (
        (
            opinion.term or "(unnamed)",
            opinion.expression.text if opinion.expression else "",
            _reading(opinion),
            f"{opinion.strength:+d}" if opinion.strength else "0" * opinion.mentioned,
            f"{opinion.confidence:.2f}",
        )
        for opinion in opinions
    )
    print_table("", ("Aspect", "Expression", "Polarity", "Strength", "Confidence"), rows, (3, 4))


def _show_rules(opinions: Sequence[Opinion]) -> None:
    from aspectly.cli.display import print_table
    from aspectly.explaining.rules import rules_fired

    rows = ((one.term or "(unnamed)", one.rule or "", one.phrase or "") for one in opinions)
    print_table("", ("Aspect", "Found by", "Phrase"), dict.fromkeys(rows))
    print_table("", ("Rule", "Looks for"), rules_fired(opinions).items())


def _show_heatmaps(explanations: Sequence["Explanation"]) -> None:
    from aspectly.cli.display import print_styled
    from aspectly.explaining.heatmap import headline, measures, shaded

    for explanation in explanations:
        if explanation.opinion.mentioned:
            print_styled([(f"habsa on {headline(explanation)}", "bold")])
            print_styled(
                (space + word.span.text, f"#000000 on {colour}")
                for space, word, colour in shaded(explanation)
            )
            print_styled([(measures(explanation), "")])
            click.echo()


def _parse_page(analyzer: Analyzer, words: str) -> str:
    from aspectly.explaining.rules import dependency_plot

    return dependency_plot(analyzer.parse(words))


def _heatmap_page(explanations: Sequence["Explanation"]) -> str:
    from aspectly.explaining.heatmap import html_page

    return html_page(explanations)


def _write_plot(path: Path, page: str) -> None:
    try:
        path.write_text(page, "utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    click.echo(f"Wrote {path}", err=True)
