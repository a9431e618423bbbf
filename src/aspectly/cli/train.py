"""`aspectly train`."""

from dataclasses import replace
from pathlib import Path

import click

from aspectly.cli.options import PATH, output_option


@click.group()
def train() -> None:
    """Train a model on labelled texts. Needs the train extra."""


@train.command()
@click.argument("data", type=PATH, nargs=-1, required=True)
@output_option
@click.option("--model", type=PATH, metavar="DIR", help="Start here, not from the shipped model.")
@click.option("--encoder", metavar="NAME", help="Start from this pretrained BERT-type encoder.")
@click.option("--epochs", type=click.IntRange(1), metavar="N", help="Passes over the data.")
@click.option(
    "--learning-rate", type=click.FloatRange(0, 1, min_open=True), help="The encoder's peak rate."
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, metavar="N", help="Default: 0.")
def joint(
    data: tuple[Path, ...],
    output: Path,
    model: Path | None,
    encoder: str | None,
    epochs: int | None,
    learning_rate: float | None,
    seed: int,
) -> None:
    """Fine-tune the shipped model. After a stop, the same command resumes."""
    if model and encoder:
        raise click.UsageError("Give --model or --encoder, not both.")
    from aspectly.training.cutting import read_sentences

    sentences = read_sentences(data)
    from aspectly.training.joint import FINE_TUNING, FROM_ENCODER, train_joint

    schedule = FROM_ENCODER if encoder else FINE_TUNING
    schedule = replace(
        schedule,
        epochs=epochs or schedule.epochs,
        encoder_rate=learning_rate or schedule.encoder_rate,
        seed=seed,
    )
    train_joint(sentences, output, schedule, model=model, encoder=encoder)
    click.echo(f"Wrote the model. Use it with --model {output}", err=True)
