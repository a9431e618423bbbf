"""`aspectly report`."""

from pathlib import Path
from typing import Any

import click

from aspectly.cli.options import PATH, summary_options


@click.command(short_help="Redraw, filter or combine finished runs.")
@click.argument("runs", type=PATH, nargs=-1, required=True, metavar="DIR...")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Default: the run's own folder.")
@click.option(
    "--where",
    multiple=True,
    metavar="COL=VALUE",
    help="Only these rows. Also != < <= > >=. Repeatable.",
)
@summary_options
def report(
    runs: tuple[Path, ...],
    output: Path | None,
    where: tuple[str, ...],
    topics: Path | None,
    topic_method: str,
    table_format: str | None,
    **columns: Any,
) -> None:
    """Redraw a run's topics, tables and report, or combine several runs. It runs no model."""
    from aspectly.cli.results import show
    from aspectly.runs.redrawing import redraw
    from aspectly.runs.summary import TopicSettings

    changes = {role: value for role, value in columns.items() if value not in (None, ())}
    settings = TopicSettings.of(topics, topic_method)
    folder, summary = redraw(runs, output, settings, changes, where, table_format)
    show(summary, folder)
