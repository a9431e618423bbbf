"""The choices that decide an analyzer's results."""

from dataclasses import dataclass, replace

from aspectly.errors import InputError

EXTRACTORS = ("joint", "hierarchical", "mlrb", "phrases")
CLASSIFIERS = ("none", "lexicon")


@dataclass(frozen=True)
class Settings:
    """See `Analyzer`."""

    extractor: str
    classifier: str | None
    model: str | None
    parser: str | None
    lexicon: str | None
    prune: bool

    def resolved(self) -> "Settings":
        """Fill in the classifier. A setting that would have no effect is refused, not ignored."""
        for kind, name, known in (
            ("extractor", self.extractor, EXTRACTORS),
            ("classifier", self.classifier or "none", CLASSIFIERS),
        ):
            if name not in known:
                raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(known)}.")
        if self.extractor != "joint":
            if self.model:
                raise InputError(f"A model folder is for joint; {self.extractor} uses a parser.")
            return replace(self, classifier="lexicon")
        if not self.prune:
            raise InputError("Only the rule methods prune. Choose one as the extractor.")
        if self.classifier != "lexicon" and (self.parser or self.lexicon):
            raise InputError(
                "A parser or a lexicon needs a rule method, or the lexicon classifier."
            )
        return replace(self, classifier=self.classifier if self.classifier == "lexicon" else None)
