"""`aspectly train`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from aspectly.cli.options import PATH, output_option, together

if TYPE_CHECKING:
    from aspectly.training.aspect_data import Item
    from aspectly.training.habsa import Recipe
    from aspectly.training.trainer import Schedule

_COUNT = click.IntRange(1)
_shared_options = together(
    click.argument("data", type=PATH, nargs=-1, required=True),
    output_option,
    click.option("--encoder", metavar="NAME", help="A pretrained encoder, by name or folder."),
    click.option("--epochs", type=_COUNT, metavar="N", help="Passes over the data."),
    click.option(
        "--learning-rate",
        "encoder_rate",
        type=click.FloatRange(0, 1, min_open=True),
        metavar="RATE",
        help="The encoder's peak rate.",
    ),
    click.option("--seed", type=click.IntRange(0, 2**32), metavar="N", help="Default: 0."),
)
_classifier_options = together(
    click.option("--rating", metavar="COL", help="DATA are tables, with 1 to 5 stars in COL."),
    click.option("--text", metavar="COL", help="The tables' text column."),
    click.option(
        "--layers", type=_COUNT, metavar="N", help="Keep only the encoder's first layers."
    ),
)


def _adjusted(schedule: "Schedule", changes: dict[str, Any]) -> "Schedule":
    return replace(schedule, **{key: value for key, value in changes.items() if value is not None})


@click.group()
def train() -> None:
    """Train a model. After a stop, the same command resumes. Needs the train extra."""


@train.command()
@_shared_options
@click.option("--model", type=PATH, metavar="DIR", help="Start here, not from the shipped model.")
def joint(
    data: tuple[Path, ...], output: Path, model: Path | None, encoder: str | None, **changes: Any
) -> None:
    """Fine-tune the shipped joint model on labelled texts."""
    if model and encoder:
        raise click.UsageError("Give --model or --encoder, not both.")
    from aspectly.training.cutting import read_passages

    # Read before PyTorch is imported, so that a mistake in the data is reported at once.
    passages = read_passages(data)
    from aspectly.training.joint import FINE_TUNING, FROM_ENCODER, train_joint

    schedule = _adjusted(FROM_ENCODER if encoder else FINE_TUNING, changes)
    train_joint(passages, output, schedule, model=model, encoder=encoder)
    click.echo(f"Wrote the model. Use it with --model {output}", err=True)


def _read_items(data: tuple[Path, ...], rating: str | None, text: str | None) -> list["Item"]:
    from aspectly.training import aspect_data

    if rating is None:
        if text:
            raise click.UsageError("--text is for tables of starred reviews. Give --rating too.")
        return aspect_data.checked(aspect_data.read_labelled(data))
    tables = (aspect_data.read_stars(path, rating, text) for path in data)
    strengths = {review: strength for table in tables for review, strength in table.items()}
    return aspect_data.checked(aspect_data.with_noun_aspects(strengths))


def _train_classifier(
    items: list["Item"], recipe: "Recipe", output: Path, options: dict[str, Any]
) -> None:
    from aspectly.training.aspect_data import hold_out
    from aspectly.training.habsa import train_classifier

    encoder, layers = options.pop("encoder") or recipe.encoder, options.pop("layers")
    recipe = replace(
        recipe, encoder=encoder, layers=layers, schedule=_adjusted(recipe.schedule, options)
    )
    confusion = train_classifier(*hold_out(items), output, recipe)
    click.echo(
        "On a held-out tenth: accuracy {accuracy:.1f}, macro-F1 {macro_f1:.1f}; "
        "the commonest class has {majority:.1f}%.".format_map(confusion.to_dict())
    )
    click.echo(f"Wrote the classifier. Use it with --classifier {output}", err=True)


@train.command()
@_shared_options
@_classifier_options
@click.option("--bilstm/--no-bilstm", default=True, help="The BiLSTM after the encoder.")
@click.option("--attention/--no-attention", default=True, help="Aspect-guided attention.")
@click.option("--aacl/--no-aacl", default=True, help="The aspect gate before the encoder.")
@click.option("--marks/--no-marks", default=True, help="Mark where the aspect stands.")
@click.option("--append-aspect", is_flag=True, help="Also put the aspect after the text.")
def habsa(
    data: tuple[Path, ...],
    output: Path,
    rating: str | None,
    text: str | None,
    append_aspect: bool,
    **options: Any,
) -> None:
    """Train AAC-HABSA on aspect labels or starred reviews."""
    items = _read_items(data, rating, text)
    from aspectly.models.questions import InputConfig
    from aspectly.training.habsa import Recipe
    from aspectly.training.habsa_network import Architecture

    switches = {name: options.pop(name) for name in ("bilstm", "attention", "aacl", "marks")}
    recipe = Recipe(
        architecture=Architecture(**switches), input_config=InputConfig("passage", append_aspect)
    )
    _train_classifier(items, recipe, output, options)


@train.command("phrase-bert")
@_shared_options
@_classifier_options
def phrase_bert(
    data: tuple[Path, ...], output: Path, rating: str | None, text: str | None, **options: Any
) -> None:
    """Train BERT on the phrase rules' phrases. Needs the rules extra too."""
    items = _read_items(data, rating, text)
    from aspectly.training.habsa import PHRASE_BERT, as_phrases

    _train_classifier(as_phrases(items), PHRASE_BERT, output, options)
