"""The choices that decide an analyzer's results."""

from dataclasses import dataclass, replace
from pathlib import Path

from aspectly.errors import InputError

EXTRACTORS = ("joint", "hierarchical", "mlrb", "phrases")
CLASSIFIERS = ("none", "lexicon", "habsa")
DEVICES = ("cpu", "cuda")
FORMATS = ("csv", "parquet", "jsonl", "xlsx")
TOPIC_METHODS = ("pretrained", "paper-average", "paper-single")


@dataclass(frozen=True)
class Settings:
    """The arguments of `Analyzer` that decide its results, with paths as text."""

    extractor: str
    classifier: str | None
    model: str | None
    parser: str | None
    lexicon: str | None
    prune: bool
    device: str

    @property
    def _is_rule_method(self) -> bool:
        """Whether the extractor is a rule method."""
        return self.extractor != "joint"

    @property
    def learns_from_corpus(self) -> bool:
        """Whether `fit` changes the results."""
        return self.extractor == "mlrb"

    @property
    def classifier_folder(self) -> str | None:
        """The classifier, if it is a folder and not a name."""
        return None if self.classifier in CLASSIFIERS else self.classifier

    def resolved(self) -> "Settings":
        """Fill in the classifier. A setting that would have no effect is refused, not ignored."""
        if self.extractor not in EXTRACTORS:
            known = ", ".join(EXTRACTORS)
            raise InputError(f"Unknown extractor {self.extractor!r}. Choose from: {known}.")
        if self.device not in DEVICES:
            raise InputError(f"Unknown device {self.device!r}. Choose from: {', '.join(DEVICES)}.")
        folder = self.classifier_folder
        if folder is not None and not Path(folder).is_dir():
            raise InputError(
                f"Unknown classifier {folder!r}. Choose from: {', '.join(CLASSIFIERS)}, "
                "or a folder that `aspectly train` wrote."
            )
        classifier = None if self.classifier == "none" else self.classifier
        if self._is_rule_method:
            if self.model:
                raise InputError(f"A model folder is for joint; {self.extractor} uses a parser.")
            return replace(self, classifier=classifier or "lexicon")
        if not self.prune:
            raise InputError("Only the rule methods prune. Choose one as the extractor.")
        if classifier != "lexicon" and (self.lexicon or (self.parser and not folder)):
            raise InputError("A parser or lexicon needs a rule method, or the lexicon classifier.")
        return replace(self, classifier=classifier)


@dataclass(frozen=True)
class Limits:
    """The limits that `aspectly serve` has options for."""

    queue: int = 128
    upload_megabytes: int = 200
    uploads: int = 20
    keep_minutes: float = 60
