"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from aspectly.settings import EXTRACTORS

CommandT = TypeVar("CommandT", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

output_option = click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder to write."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_ANALYZER_OPTIONS = (
    click.option(
        "--extractor",
        default="joint",
        metavar="NAME",
        help=f"{', '.join(EXTRACTORS)}. Default: joint.",
    ),
    click.option("--classifier", metavar="NAME", help="lexicon, or none for the extractor's own."),
    click.option("--model", type=PATH, metavar="DIR", help="A folder from `aspectly train joint`."),
    click.option("--threads", type=int, metavar="N", help="Cores for joint to use. Default: all."),
    click.option("--parser", metavar="NAME", help="The rules' spaCy model, by name or folder."),
    click.option(
        "--lexicon", type=PATH, help="Your own opinion words, for the lexicon classifier."
    ),
    click.option("--prune/--no-prune", default=True, help="--no-prune: the papers' exact rules."),
)


def analyzer_options(command: CommandT) -> CommandT:
    """Add an option for each argument of `Analyzer`."""
    for option in reversed(_ANALYZER_OPTIONS):
        command = option(command)
    return command
