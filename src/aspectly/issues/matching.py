"""Tie the issues of a topics file to the statements and clusters of a corpus."""

from collections.abc import Sequence

import numpy as np

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.discovery import Cluster, Sample, nearest_centres
from aspectly.issues.issue import Issue
from aspectly.vectors.words import Vectors, unit

# Chosen with `python -m benchmarks.issues`, on its tuning keys.
_ALREADY_GIVEN, _SURELY_KNOWN = 0.62, 0.92
_NAME_AGREES = 0.4
_ONE_PHRASE = 0.96
_PHRASES_WEIGHT = 3


def _prototypes(issue: Issue, catalogue: Catalogue) -> Vectors:
    """The mean of its phrases, then each of them, a little weaker. "Ticket 7" is no phrase."""
    name, phrases = catalogue.of_phrases([issue.name]), catalogue.of_phrases(issue.examples)
    if not issue.examples or unit(phrases.sum(0)) @ name[0] >= _NAME_AGREES:
        phrases = np.concatenate([phrases, name])
    return np.concatenate([unit(phrases.sum(0, keepdims=True)), _ONE_PHRASE * phrases])


def _unclaimed(
    clusters: Sequence[Cluster], prototypes: Vectors, kind: str, catalogue: Catalogue
) -> list[Cluster]:
    """Those that are far from every phrase, or are surely a known issue that no phrase is."""
    claimed, kept = set(catalogue.nearest(prototypes, kind)[0].tolist()), []
    for cluster in clusters:
        (entry,), (fit,) = catalogue.nearest(cluster.centres[:1], kind)
        nearness = (cluster.centres @ prototypes.T).max()
        if nearness < _ALREADY_GIVEN or (
            fit >= max(_SURELY_KNOWN, nearness) and entry not in claimed
        ):
            kept.append(cluster)
    return kept


def match(
    given: Sequence[Issue], sample: Sample, clusters: Sequence[Cluster], catalogue: Catalogue
) -> tuple[list[Vectors], list[Cluster]]:
    """The centres of each given issue of one kind, and the clusters that are none of them.

    An issue that lists all of a cluster's examples is that cluster, so renaming, moving and merging
    change no count. Any other is defined by its phrases, and by the statements nearest to those.
    """
    centres = [sample.vectors[:0] for _ in given]
    listed = [{example.lower() for example in issue.examples} for issue in given]
    free = []
    for cluster in clusters:
        owner = next((at for at, own in enumerate(listed) if own >= set(cluster.examples)), None)
        if owner is None:
            free.append(cluster)
        else:
            centres[owner] = np.concatenate([centres[owner], cluster.centres])
            listed[owner] -= set(cluster.examples)
    defined = [at for at in range(len(given)) if listed[at] or not len(centres[at])]
    if not defined:
        return centres, free
    prototypes = [_prototypes(given[at], catalogue) for at in defined]
    free = _unclaimed(free, np.concatenate(prototypes), sample.kind, catalogue)
    nearest, _ = nearest_centres(
        sample.vectors, [*prototypes, *centres, *(x.centres for x in free)]
    )
    for place, (at, own) in enumerate(zip(defined, prototypes, strict=True)):
        own[0] = unit(_PHRASES_WEIGHT * own[0] + sample.vectors[nearest == place].sum(0))
        centres[at] = np.concatenate([centres[at], own])
    return centres, free
