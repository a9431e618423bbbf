"""`aspectly analyze`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import PATH, analyzer_options, aspect_option, output_option

if TYPE_CHECKING:
    from aspectly.reading.corpus import Source
    from aspectly.runs.analysis import Outcome

_SKIPPED = {"empty": "with no text", "too_many_cells": "with more cells than the header"}


@click.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True)
@output_option
@click.option("--text", "texts", multiple=True, metavar="COL", help="A text column. Repeatable.")
@click.option("--id", "id_name", metavar="COL", help="The column that identifies a review.")
@click.option("--encoding", metavar="NAME", help="The inputs' encoding. Default: UTF-8.")
@aspect_option
@analyzer_options
def analyze(
    inputs: tuple[Path, ...],
    output: Path,
    texts: tuple[str, ...],
    id_name: str | None,
    encoding: str | None,
    aspects: tuple[str, ...],
    **settings: Any,
) -> None:
    """Analyse files of reviews: CSV, TSV, JSON Lines, or text with one review a line."""
    from aspectly.reading.corpus import Corpus, Source
    from aspectly.runs.analysis import FILES, analyze_corpus

    sources = [Source.open(path, texts, id_name, encoding) for path in inputs]
    analyzer = Analyzer(**settings)
    for source in sources:
        _tell_choices(source)
    _show(analyze_corpus(Corpus(sources), analyzer, output, list(dict.fromkeys(aspects)) or None))
    click.echo(f"Wrote {', '.join(FILES)} to {output}", err=True)


def _tell_choices(source: "Source") -> None:
    table = source.table
    names = " and ".join(repr(table.columns[i]) for i in source.text_columns)
    notes = [f"text in {names}"]
    if source.id_column is not None:
        notes.append(f"id in {table.columns[source.id_column]!r}")
    if table.lines_above_header:
        notes.append(f"header on line {table.lines_above_header + 1}")
    if source.other_prose:
        notes.append(f"not analysed: {', '.join(map(repr, source.other_prose))} (see --text)")
    click.echo(f"{table.path}: {'; '.join(notes)}", err=True)


def _show(outcome: "Outcome") -> None:
    from aspectly.cli.display import print_table

    reviews = outcome.statuses["ok"]
    click.echo(f"Found {outcome.opinions:,} opinions in {reviews:,} reviews.")
    for status, reason in _SKIPPED.items():
        if count := outcome.statuses[status]:
            click.echo(f"Rows {reason}: {count:,}, kept in reviews.csv as '{status}'.")
    click.echo()
    for title, ranking in (
        ("Most praised", outcome.aspects.top("positive")),
        ("Most criticised", outcome.aspects.top("negative")),
    ):
        rows = [
            (term, f"{count:,}", f"{count / reviews:.1%}", ", ".join(expressions))
            for term, count, expressions in ranking
        ]
        if rows:
            print_table(title, ("Aspect", "Reviews", f"Of {reviews:,}", "They say"), rows, (1, 2))
