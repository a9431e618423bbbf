"""`aspectly report`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from aspectly.analyzer import Analyzer
from aspectly.cli.options import PATH, analyzer_options, aspect_option, summary_options
from aspectly.errors import InputError

_COLUMN_OPTIONS = ("rating", "date", "date_order", "by")


@click.command(short_help="Rebuild, filter or combine finished runs.")
@click.argument("runs", type=PATH, nargs=-1, required=True, metavar="DIR...")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Default: the run's own folder.")
@click.option(
    "--where",
    multiple=True,
    metavar="COL=VALUE",
    help="Only these rows. Also != < <= > >=. Repeatable.",
)
@summary_options
@click.option("--reanalyze", is_flag=True, help="Analyse the stored texts again, as set below.")
@aspect_option
@analyzer_options
def report(
    runs: tuple[Path, ...],
    output: Path | None,
    where: tuple[str, ...],
    topics: Path | None,
    topic_method: str,
    table_format: str | None,
    reanalyze: bool,
    **options: Any,
) -> None:
    """Rebuild a run's topics, tables and report, or combine several runs.

    It runs no model, unless you give --reanalyze.
    """
    from aspectly.cli.results import show
    from aspectly.disk.temporary import clear_abandoned_folders
    from aspectly.prediction.workers import Workers
    from aspectly.runs.rebuilding import rebuild_report
    from aspectly.runs.topic_choice import TopicSettings

    clear_abandoned_folders()
    columns = {name: options.pop(name) for name in _COLUMN_OPTIONS}
    changes = {role: value for role, value in columns.items() if value not in (None, ())}
    settings, workers = TopicSettings.of(topics, topic_method), None
    source_of = click.get_current_context().get_parameter_source
    if reanalyze:
        aspects = list(dict.fromkeys(options.pop("aspects"))) or None
        workers = Workers(Analyzer(**options), aspects)
    elif any(source_of(name) != ParameterSource.DEFAULT for name in options):
        raise InputError("--aspect and the options that choose a model need --reanalyze.")
    folder, summary = rebuild_report(runs, output, settings, changes, where, table_format, workers)
    show(summary, folder)
