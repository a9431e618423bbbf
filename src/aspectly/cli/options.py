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
aspect_option = click.option(
    "--aspect",
    "aspects",
    multiple=True,
    metavar="TERM",
    help="Judge this aspect, whether or not the word appears, and extract nothing. Repeatable.",
)


def together(*options: Callable[[Any], Any]) -> Callable[[CommandT], CommandT]:
    """One decorator that adds several options, in this order."""

    def add(command: CommandT) -> CommandT:
        for option in reversed(options):
            command = option(command)
        return command

    return add


# One for each argument of `Analyzer`.
analyzer_options = together(
    click.option(
        "--extractor",
        default="joint",
        metavar="NAME",
        help=f"{', '.join(EXTRACTORS)}. Default: joint.",
    ),
    click.option("--classifier", metavar="NAME", help="lexicon, habsa, or a trained folder."),
    click.option("--model", type=PATH, metavar="DIR", help="A folder from `aspectly train joint`."),
    click.option("--threads", type=int, metavar="N", help="Cores to use. Default: all."),
    click.option("--parser", metavar="NAME", help="The rules' spaCy model, by name or folder."),
    click.option(
        "--lexicon", type=PATH, help="Your own opinion words, for the lexicon classifier."
    ),
    click.option("--prune/--no-prune", default=True, help="--no-prune: the papers' exact rules."),
)
