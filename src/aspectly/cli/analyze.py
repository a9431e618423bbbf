"""`aspectly analyze`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import (
    PATH,
    analyzer_options,
    aspect_option,
    output_option,
    summary_options,
)

_DESCRIBED_INPUTS = 5


@click.command(short_help="Analyse files, and write tables and a report.")
@click.argument("inputs", type=PATH, nargs=-1, required=True)
@output_option
@click.option("--add", is_flag=True, help="Add to the run in DIR, and analyse only new texts.")
@click.option("--text", multiple=True, metavar="COL", help="A text column. Repeatable.")
@click.option("--likes", multiple=True, metavar="COL", help="A text column of what people like.")
@click.option("--dislikes", multiple=True, metavar="COL", help="A text column of their dislikes.")
@click.option("--id", metavar="COL", help="The column that identifies a review.")
@summary_options
@click.option("--encoding", metavar="NAME", help="The inputs' encoding. Default: recognised.")
@click.option("--sheet", metavar="NAME", help="The sheet of an Excel workbook to read.")
@aspect_option
@analyzer_options
@click.option("--ray", is_flag=True, help="Spread the work with Ray. Needs the ray extra.")
@click.option("--ray-address", metavar="ADDRESS", help="A running cluster. Default: a local one.")
def analyze(inputs: tuple[Path, ...], output: Path, add: bool, **options: Any) -> None:
    """Analyse reviews, survey answers or transcripts, and write tables and a report.

    An input is a file (CSV, TSV, xlsx, JSON, JSON Lines, Parquet, WebVTT, SRT or text), a folder,
    or - for standard input. After a stop, the same command goes on from where it was.
    """
    from aspectly.cli.results import show
    from aspectly.prediction.workers import Workers
    from aspectly.progress import messages
    from aspectly.reading.corpus import Corpus, Source
    from aspectly.reading.inputs import input_files
    from aspectly.reading.roles import Choices
    from aspectly.runs.analysis import analyze_into
    from aspectly.runs.carrying import open_added, stored_choices
    from aspectly.runs.folder import RunFolder
    from aspectly.runs.manifest import read_manifest
    from aspectly.runs.stored import mend
    from aspectly.runs.topic_choice import TopicSettings

    choices = Choices(**{field.name: options.pop(field.name) for field in fields(Choices)})
    topics = TopicSettings.of(options.pop("topics"), options.pop("topic_method"))
    folder = RunFolder(output, options.pop("table_format"))
    aspects = list(dict.fromkeys(options.pop("aspects"))) or None
    uses_ray, address = options.pop("ray"), options.pop("ray_address")
    with input_files(inputs, output) as files:
        if add:
            mend(output)
            earlier = stored_choices(output, read_manifest(output))
            sources = [open_added(path, name, choices, earlier) for path, name in files]
        else:
            sources = [Source.open(path, choices, name) for path, name in files]
        if uses_ray or address:
            from aspectly.prediction.cluster import RayWorkers

            options["threads"] = options["threads"] or 1
            workers: Workers = RayWorkers(Analyzer(**options), aspects, address=address)
        else:
            workers = Workers(Analyzer(**options), aspects)
        for at, source in enumerate(sources):
            if at < _DESCRIBED_INPUTS or source.notes:
                messages.print(source.description())
        show(analyze_into(folder, Corpus(sources), workers, topics, adds=add), folder)
