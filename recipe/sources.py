"""The files of the data folder that labels point into, by row."""

import csv
import hashlib
import json
import re
from functools import cache
from pathlib import Path

from aspectly.disk.files import opened

# Labels count characters, so this reading must not follow the product's.
_ENCODINGS = {"cars-toyota.csv": "cp1252"}


@cache
def rows(path: Path) -> list[dict[str, str]]:
    """A table's rows. A file of labelled lines has one column, `text`."""
    with opened(path, _ENCODINGS.get(path.name, "utf-8-sig")) as file:
        if path.suffix == ".jsonl":
            return [{"text": json.loads(line)["text"]} for line in file]
        if path.suffix == ".txt" or path.parent.name.endswith("ACOS"):
            return [{"text": re.split(r"####|\t", line)[0]} for line in file]
        if path.name.startswith("intents-"):
            cells = (line.rstrip("\r\n").split("\t", 1) for line in file)
            return [{"tag": tag, "text": text} for tag, text in cells][1:]
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def text_at(data: Path, file: str, column: str | None, row: int) -> str:
    """One cell."""
    return rows(data / file)[row][column or "text"] or ""


def check_sources(data: Path, semeval: Path) -> None:
    """Stop unless each file of sources.tsv has the bytes that the labels point into."""
    with (Path(__file__).parent / "sources.tsv").open(encoding="utf-8", newline="") as file:
        for source in csv.DictReader(file, delimiter="\t"):
            path = {"DATA": data, "SEMEVAL": semeval}[source["folder"]] / source["file"]
            if hashlib.sha256(path.read_bytes()).hexdigest() != source["sha256"]:
                raise SystemExit(f"{path} is not the file that recipe/sources.tsv lists.")
