"""The shipped names of issues, and the model that says what a phrase means."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from aspectly.issues.adapter import Adapter, Vocabulary
from aspectly.issues.issue import issue_kind
from aspectly.models.folder import SHIPPED
from aspectly.models.statements import unpacked
from aspectly.opinion import Opinion
from aspectly.parallel import usable_cores
from aspectly.vectors.words import Vectors, unit

if TYPE_CHECKING:
    from aspectly.models.routing import JointRouter

CATALOGUE = "issues.npz"
# A name that was seldom used is mostly too particular: "Good trade-in price" for a low one.
_USUAL_USES, _RARITY = 100, 0.03


class Catalogue:
    """Names of issues with their kinds, subjects and vectors, and the adapter that these follow.

    Args:
        model: The folder of the run's model. One without a catalogue, as a fine-tuned one is,
            gives vectors like the shipped model's, and so shares its catalogue.
    """

    def __init__(self, model: Path | None = None) -> None:
        self._own_folder = model if model and (model / CATALOGUE).exists() else None
        with np.load((self._own_folder or SHIPPED / "joint") / CATALOGUE) as stored:
            self.names, self.subjects = stored["names"].tolist(), stored["subjects"].tolist()
            self._kinds, self._vectors = stored["kinds"], unit(stored["vectors"].astype(np.float32))
            self.priors = _RARITY * np.log((stored["uses"] / _USUAL_USES).clip(max=1), dtype="f4")
            vocabulary = Vocabulary(stored["words"].tobytes().decode().split("\n"))
            self._adapter = Adapter(vocabulary, stored["matrix"], stored["table"], stored["scales"])

    @cached_property
    def model(self) -> "JointRouter":
        """Loaded only for phrases that have no stored vector."""
        from aspectly.models.routing import JointRouter

        return JointRouter(self._own_folder, usable_cores())

    @cached_property
    def _phrase_vector(self) -> Callable[[str], bytes]:
        return cache(self.model.phrase_vector)

    def of_statements(self, stored: Sequence[bytes], clauses: Sequence[str]) -> Vectors:
        """A unit vector for each statement, from its `Opinion.vector` and its text."""
        return self._adapter(unpacked(stored), clauses)

    def of_phrases(self, phrases: Sequence[str]) -> Vectors:
        """A unit vector for each phrase. One without words gets zeros."""
        return self.of_statements(list(map(self._phrase_vector, phrases)), phrases)

    def nearest(self, vectors: Vectors, kind: str) -> tuple[NDArray[np.intp], Vectors]:
        """For each vector, the position of the nearest name of a kind, and its similarity."""
        own = np.flatnonzero(self._kinds == kind)
        similarities = vectors @ self._vectors[own].T
        return own[similarities.argmax(1)], similarities.max(1)

    def several_nearest(self, vector: Vectors, kind: str, count: int) -> list[tuple[int, float]]:
        """The same for one vector, with the next nearest too."""
        similarities = np.where(self._kinds == kind, self._vectors @ vector, -1)
        return [(int(at), float(similarities[at])) for at in np.argsort(-similarities)[:count]]

    def read(self, phrases: Sequence[str]) -> dict[str, Opinion]:
        """The first concrete result of each phrase that has one."""
        results = zip(phrases, self.model.pipe(phrases) if phrases else (), strict=True)
        return {phrase: one for phrase, found in results for one in found[::-1] if one.vector}

    def subjects_of(self, phrases: Sequence[str]) -> dict[str, str]:
        """What each phrase is about, if it says something concrete: "too dear" is about price."""
        said = self.read(phrases)
        vectors = self.of_statements([one.vector or b"" for one in said.values()], list(said))
        return {
            phrase: self.subjects[self.nearest(vector[None], issue_kind(one))[0][0]]
            for (phrase, one), vector in zip(said.items(), vectors, strict=True)
        }
