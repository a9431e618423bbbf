"""Write a model's catalogue: the names that its issues can get, with their vectors."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from aspectly.evaluation.examples import Example
from aspectly.issues.catalogue import CATALOGUE
from recipe.meanings import Meanings, catalogue

# A rarer name is mostly too particular to be true of other people's reviews.
_FEWEST_USES = 3


def write_catalogue(folder: Path, passages: Iterable[Example], meanings: Meanings) -> None:
    """Of the issues in the training `passages`. A name's vector is its statements' mean target."""
    targets = defaultdict(list)
    for one in (one for passage in passages for one in passage.statements or ()):
        if one.clause != one.issue:
            targets[one.kind, one.issue].append(meanings.target(one))
    entries = [x for x in catalogue() if len(targets[x.kind, x.issue]) >= _FEWEST_USES]
    vectors = torch.stack([torch.stack(targets[x.kind, x.issue]).mean(0) for x in entries])
    np.savez_compressed(
        folder / CATALOGUE,
        names=[one.issue for one in entries],
        kinds=[one.kind for one in entries],
        subjects=[one.topic.lower() for one in entries],
        vectors=(127 * vectors / vectors.abs().amax(1, keepdim=True)).round().char().numpy(),
    )
