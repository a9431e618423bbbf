"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from aspectly.settings import DEVICES, EXTRACTORS, FORMATS, TOPIC_METHODS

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
    click.option(
        "--prune/--no-prune", default=True, help="--no-prune keeps all that the rules find."
    ),
    click.option("--device", type=click.Choice(DEVICES), default="cpu", help="Default: cpu."),
)

summary_options = together(
    click.option("--rating", metavar="COL", help="The column of stars or scores. '' for none."),
    click.option("--date", metavar="COL", help="The column of dates. '' for none."),
    click.option(
        "--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 03/04/25."
    ),
    click.option("--by", multiple=True, metavar="COL", help="Compare its groups. Repeatable."),
    click.option("--topics", type=PATH, metavar="FILE", help="A topics.yaml to keep to."),
    click.option(
        "--topic-method",
        type=click.Choice(TOPIC_METHODS),
        default=TOPIC_METHODS[0],
        help="How to find topics. Those but the first need the vectors extra and many reviews.",
    ),
    click.option(
        "--format",
        "table_format",
        type=click.Choice(FORMATS),
        help="Of the tables. Default: csv, or a run's own.",
    ),
)
