"""A classifier's learning curves, confusion matrix and metrics."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from aspectly.evaluation.scores import Confusion
from aspectly.opinion import STRENGTH_NAMES
from aspectly.training.trainer import History

METRICS, PLOT = "metrics.json", "training.png"
FILES = (METRICS, PLOT)


def _plot(history: History, confusion: Confusion) -> Figure:
    figure = Figure(figsize=(13, 4), layout="constrained")
    losses, accuracy, matrix = figure.subplots(1, 3)
    epochs, names = range(1, len(history) + 1), list(STRENGTH_NAMES.values())
    for axes, key, style in (
        (losses, "training_loss", "o-"),
        (losses, "validation_loss", "s--"),
        (accuracy, "validation_accuracy", "s--"),
    ):
        axes.plot(epochs, [epoch[key] for epoch in history], style, label=key.replace("_", " "))
        axes.set(xlabel="epoch", xticks=epochs)
        axes.legend()
    counts = confusion.matrix()
    matrix.imshow(counts, cmap="Blues", vmax=1.6 * max(map(max, counts)) or 1)
    matrix.set(xlabel="predicted", ylabel="label", yticks=range(5), yticklabels=names)
    matrix.set_xticks(range(5), names, rotation=30, ha="right")
    for row, cells in enumerate(counts):
        for column, count in enumerate(cells):
            matrix.text(column, row, str(count), ha="center", va="center")
    return figure


def write(folder: Path, history: History, confusion: Confusion) -> None:
    """Write the figures as JSON, and as a picture."""
    metrics = {
        "validation": confusion.to_dict(),
        "confusion": confusion.matrix(),
        "epochs": history,
    }
    (folder / METRICS).write_text(json.dumps(metrics, indent=2) + "\n", "utf-8")
    _plot(history, confusion).savefig(folder / PLOT, dpi=80)
