"""Choose, for each text, between the English `joint` and the multilingual one."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from threading import Lock

from aspectly.extractor import Extractor
from aspectly.models.batching import extract_each
from aspectly.models.folder import MULTILINGUAL, MULTILINGUAL_CHECKSUM, ModelFolder
from aspectly.models.joint import JointModel
from aspectly.opinion import Aspect, Opinion
from aspectly.text.language import ENGLISH, Identified, identify


class JointRouter(Extractor):
    """The two shipped models as one, or a user's folder alone. Threads may share it.

    Attributes:
        first: The English model, or the user's. The other is loaded when a text needs it.
    """

    def __init__(self, path: Path | None, threads: int, device: str = "cpu") -> None:
        self.first = JointModel(path, threads, device)
        self._threads, self._device, self._loading = threads, device, Lock()
        self._folder = None if path else ModelFolder.open(MULTILINGUAL, "joint", checks_files=False)
        self._multilingual: JointModel | None = None
        self.languages = self.first.languages | (self._folder or self.first).languages
        self.has_statements = self.first.has_statements

    def model_for(self, text: str) -> JointModel:
        """The multilingual model reads English too, so it takes any text that is in doubt."""
        if not self._folder or identify(text) == Identified(ENGLISH, is_doubtful=False):
            return self.first
        with self._loading:
            if not self._multilingual:
                self._multilingual = JointModel(self._folder.path, self._threads, self._device)
            return self._multilingual

    def record(self) -> dict[str, str]:
        """The checksum of each model's folder."""
        second = {MULTILINGUAL_CHECKSUM: self._folder.checksum} if self._folder else {}
        return self.first.record() | second

    def pipe(self, texts: Iterable[str], column_polarity: int = 0) -> Iterator[list[Opinion]]:
        """The opinions of each text, lazily."""
        routed = ((self.model_for(text), text) for text in texts)
        return extract_each(routed, column_polarity, self._threads)

    def phrase_vector(self, phrase: str) -> bytes:
        """What a short phrase says. The two models' vectors share one space."""
        return self.model_for(phrase).phrase_vector(phrase)

    def classify(self, text: str, aspects: Sequence[Aspect]) -> list[Opinion]:
        """One opinion per given aspect."""
        return self.model_for(text).classify(text, aspects)
