"""A model folder: `model.onnx`, `tokenizer.json`, and `config.json` with their checksums."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from aspectly.errors import ModelError
from aspectly.text.language import ENGLISH

FORMAT_VERSION = 3
SHIPPED = Path(__file__).parent / "weights"
MULTILINGUAL = SHIPPED / "joint-multilingual"
GRAPH, TOKENIZER, CONFIG = "model.onnx", "tokenizer.json", "config.json"
# Its key in the `model` of a run's record.
MULTILINGUAL_CHECKSUM = "multilingual_sha256"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class ModelFolder:
    """A folder and its config."""

    path: Path
    config: dict[str, Any]

    @classmethod
    def open(cls, path: Path, kind: str, checks_files: bool = True) -> "ModelFolder":
        """Check the folder, and say what is wrong with it. The files' checksums take the time."""
        if not path.is_dir():
            raise ModelError(f"{path} is not a folder. Give one that `aspectly train` wrote.")
        try:
            config = json.loads((path / CONFIG).read_bytes())
            if config["format_version"] > FORMAT_VERSION:
                raise ModelError(f"A newer aspectly wrote the model in {path}. Upgrade aspectly.")
            if config["kind"] != kind:
                raise ModelError(f"{path} holds a {config['kind']} model, not a {kind} one.")
            for name in (GRAPH, TOKENIZER) if checks_files else ():
                if _checksum(path / name) != config["sha256"][name]:
                    raise damaged(path, f"{name} does not match its checksum")
        except OSError as error:
            raise damaged(path, f"{Path(error.filename).name}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(path, f"{CONFIG} is not an aspectly model's") from error
        return cls(path, config)

    @property
    def graph(self) -> Path:
        """The ONNX file."""
        return self.path / GRAPH

    @property
    def checksum(self) -> str:
        """What identifies the weights."""
        return str(self.config["sha256"][GRAPH])

    @property
    def languages(self) -> frozenset[str]:
        """The ISO 639-1 codes of the languages that the model reads."""
        codes = self.config.get("languages", [ENGLISH])
        if not (codes and isinstance(codes, list) and all(isinstance(x, str) for x in codes)):
            raise damaged(self.path, f'"languages" in {CONFIG} is no list such as ["en", "fr"]')
        return frozenset(codes)

    def tokenizer(self) -> Tokenizer:
        """Load the tokenizer."""
        return Tokenizer.from_file(str(self.path / TOKENIZER))


def damaged(path: Path, cause: str) -> ModelError:
    """The error for a folder that cannot be used."""
    return ModelError(f"The model folder {path} is damaged ({cause}). Copy or train it again.")


def write_config(path: Path, kind: str, settings: dict[str, Any]) -> None:
    """Complete a folder that holds its graph and tokenizer."""
    config = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "sha256": {name: _checksum(path / name) for name in (GRAPH, TOKENIZER)},
        **settings,
    }
    (path / CONFIG).write_text(json.dumps(config, indent=2) + "\n", "utf-8")
