"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

CommandT = TypeVar("CommandT", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

output_option = click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder to write."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_ANALYZER_OPTIONS = (
    click.option("--extractor", default="joint", metavar="NAME", help="joint (the default)."),
    click.option("--classifier", metavar="NAME", help="none keeps the extractor's sentiment."),
    click.option("--model", type=PATH, metavar="DIR", help="A folder from `aspectly train joint`."),
    click.option("--threads", type=int, metavar="N", help="Cores to use. Default: all."),
)


def analyzer_options(command: CommandT) -> CommandT:
    """Add an option for each argument of `Analyzer`."""
    for option in reversed(_ANALYZER_OPTIONS):
        command = option(command)
    return command
