"""`run.json`, which makes a folder a run."""

import json
from pathlib import Path
from typing import Any

from aspectly.errors import InputError

FORMAT_VERSION = 3
MANIFEST = "run.json"


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of a folder that this release, or an earlier one, wrote.

    Raises:
        InputError: There is none, or a later release wrote it.
    """
    try:
        record: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        is_newer = record["format_version"] > FORMAT_VERSION
        if not is_newer and not (record["settings"] and all(x["path"] for x in record["inputs"])):
            raise KeyError("inputs")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder} has no valid {MANIFEST}. Give a folder that `aspectly analyze` wrote."
        ) from error
    if is_newer:
        raise InputError(f"A newer aspectly wrote {folder}. Upgrade aspectly.")
    return record
