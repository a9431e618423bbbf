"""`aspectly compare`."""

from contextlib import closing
from pathlib import Path

import click

from aspectly.cli.options import PATH


@click.command(short_help="Compare two periods or groups of a run, by issue.")
@click.argument("run", type=PATH, metavar="DIR")
@click.argument("values", nargs=-1, metavar="[FIRST] [SECOND]")
@click.option("--split", metavar="DATE", help="Compare the time before this day with the rest.")
@click.option(
    "--by", metavar="COL", help="Compare two values of this column, or one with the rest."
)
@click.option(
    "--format",
    "table_format",
    type=click.Choice(["csv", "jsonl"]),
    help="Print every issue's counts in this format.",
)
def compare(
    run: Path, values: tuple[str, ...], split: str | None, by: str | None, table_format: str | None
) -> None:
    """Say which issues grew, shrank or appeared from FIRST to SECOND.

    They are periods, such as 2026, 2026-Q1, 2026-03, 2026-03-15 or 2026-03-01..2026-03-14, and by
    default the run's last two. With --by they are values, where 4.* is all that start with "4.".
    """
    from aspectly.cli.contrast import show_contrast
    from aspectly.disk.temporary import temporary_folder
    from aspectly.runs.comparing import compare_stored
    from aspectly.store.database import Database
    from aspectly.writing.figure_tables import contrast_export
    from aspectly.writing.formats import write_export

    with temporary_folder() as scratch, closing(Database(scratch)) as database:
        contrast, stored = compare_stored(database, run, values, by, split)
        if table_format:
            path = scratch / f"contrast.{table_format}"
            write_export(database, contrast_export(database, contrast), path)
            click.echo(path.read_bytes(), nl=False)
        else:
            show_contrast(contrast, stored, stored.scale(database))
