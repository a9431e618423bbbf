"""Arguments, texts and tables that the recipe and the benchmarks share."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from aspectly.reading.corpus import Corpus, Source


def arguments(description: str | None, semeval: bool = False) -> argparse.ArgumentParser:
    """A parser that takes the data folder and, if wanted, SemEval-2014's."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder, laid out as in docs/figures.md")
    if semeval:
        parser.add_argument("semeval", type=Path, help="SemEval-2014's rest/ and laptop/ folders")
    return parser


def print_markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, row by row as they are measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print()


def reviews(path: Path) -> list[str]:
    """The distinct texts of a table."""
    corpus = Corpus([Source.open(path)])
    # A title comes with its review in some tables, and is not one.
    longest = (max((one.text for one in review.texts), key=len, default="") for review in corpus)
    return list(dict.fromkeys(filter(None, longest)))
