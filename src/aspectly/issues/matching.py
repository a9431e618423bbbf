"""Tie the issues of a topics file to the clusters of a corpus."""

from collections.abc import Sequence

import numpy as np

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.discovery import Cluster
from aspectly.issues.issue import Issue
from aspectly.vectors.words import Vectors, unit

_SAME_ISSUE = 0.7
_ONE_SENSE = 0.55


def _prototypes(issue: Issue, catalogue: Catalogue) -> Vectors:
    """The mean of its name and examples. One of these that is far from it, stands for itself."""
    vectors = catalogue.of_phrases([*issue.examples, issue.name])
    mean = unit(vectors.sum(0, keepdims=True))
    examples = vectors[: len(issue.examples)]
    return np.concatenate([mean, examples[examples @ mean[0] < _ONE_SENSE + 0.2]])


def match(
    given: Sequence[Issue], clusters: Sequence[Cluster], catalogue: Catalogue
) -> tuple[list[Vectors], list[Cluster]]:
    """The centres of each given issue of one kind, and the clusters that are none of them.

    An issue that lists all of a cluster's examples is that cluster, so renaming, moving and merging
    change no count. Any other is defined by its phrases, and takes in the clusters near them. Two
    that lie in one cluster split it.
    """
    centres: list[list[Vectors]] = [[] for _ in given]
    listed = [{example.lower() for example in issue.examples} for issue in given]
    free = []
    for cluster in clusters:
        owner = next((at for at, own in enumerate(listed) if own >= set(cluster.examples)), None)
        if owner is None:
            free.append(cluster)
        else:
            centres[owner].append(cluster.centres)
            listed[owner] -= set(cluster.examples)
    defined = [at for at in range(len(given)) if listed[at] or not centres[at]]
    prototypes = [_prototypes(given[at], catalogue) for at in defined]
    for at, own in zip(defined, prototypes, strict=True):
        centres[at].append(own)
    new = []
    if defined and free:
        # [issue, cluster]
        near = np.array([[(own @ x.centres.T).max() for x in free] for own in prototypes])
        homes = near.argmax(1)[near.max(1) >= _SAME_ISSUE].tolist()
        for column, cluster in enumerate(free):
            if near[:, column].max() < _SAME_ISSUE:
                new.append(cluster)
            elif homes.count(column) < 2:
                centres[defined[near[:, column].argmax()]].append(cluster.centres)
    return list(map(np.concatenate, centres)), new if defined else free
