"""Find the clusters in a sample of statements of one kind, and name them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.naming import Wording
from aspectly.vectors.clustering import clusters
from aspectly.vectors.words import Vectors, unit, word_vectors

FEWEST_REVIEWS = 3
# The similarities were chosen with `python -m benchmarks.issues`, on its two tuning keys, and
# on the labelled passages of narrow domains.
_BELONGS = 0.55
_SAME_ISSUE, _FINEST = 0.44, 0.75
_NAME_FITS, _NAMES_TRIED = 0.75, 5
_SURELY_KNOWN, _SMALLEST_PART = 0.74, 0.06
_EXAMPLES = 3
_LEADING_TERM = 0.6
_TERM_ADDS_NOTHING = 0.3


class Sample(NamedTuple):
    """Statements of one kind, in an order that the order of the rows does not change."""

    kind: str
    vectors: Vectors
    rows: NDArray[np.int64]
    clauses: Sequence[str]
    terms: Sequence[str | None]  # `None` also for the product itself


@dataclass(frozen=True)
class Cluster:
    """Statements that say one thing.

    Attributes:
        centres: A statement belongs to the cluster that has the nearest centre.
        subject: A term for what it is about, which decides its topic.
    """

    centres: Vectors
    name: str
    subject: str
    examples: tuple[str, ...]


def nearest_centres(
    vectors: Vectors, centres: Sequence[Vectors]
) -> tuple[NDArray[np.int32], Vectors]:
    """For each vector, which set has the nearest centre, or -1 if none is near; and how near."""
    owners = np.array([at for at, own in enumerate(centres) for _ in own], np.int32)
    if not len(owners):
        return np.full(len(vectors), -1, np.int32), np.zeros(len(vectors), np.float32)
    similarities = vectors @ np.concatenate(centres).T
    best = similarities.max(1)
    return np.where(best >= _BELONGS, owners[similarities.argmax(1)], -1), best


def _large(sample: Sample, groups: Iterable[Sequence[int]]) -> list[Sequence[int]]:
    return [one for one in groups if len(set(sample.rows[one].tolist())) >= FEWEST_REVIEWS]


def _centre(sample: Sample, members: Sequence[int]) -> Vectors:
    return unit(sample.vectors[members].sum(0, keepdims=True))


def _split(sample: Sample, members: Sequence[int], catalogue: Catalogue) -> list[Sequence[int]]:
    """Part a cluster that holds two known issues, as near as "late" and "never arrived"."""
    entries, fits = catalogue.nearest(sample.vectors[members], sample.kind)
    sure = np.where(fits >= _SURELY_KNOWN, entries, -1)
    parts = (np.compress(sure == x, members).tolist() for x in np.unique(sure[sure >= 0]))
    large = [x for x in _large(sample, parts) if len(x) >= _SMALLEST_PART * len(members)]
    return large if len(large) > 1 else [members]


def described(
    sample: Sample, members: Sequence[int], catalogue: Catalogue, brands: Collection[str]
) -> Cluster:
    """Name some statements: from the catalogue if it has a fitting name, or else in their words."""
    centre = _centre(sample, members)
    wording = Wording([sample.clauses[at] for at in members], sample.vectors[members] @ centre[0])
    fit, entry = max(
        (wording.merit(catalogue.names[entry], similarity), entry)
        for entry, similarity in catalogue.several_nearest(centre[0], sample.kind, _NAMES_TRIED)
    )
    name, subject = catalogue.names[entry], catalogue.subjects[entry]
    terms = Counter(filter(None, (sample.terms[at] for at in members)))
    term, count = min(terms.items(), key=lambda x: (-x[1], x[0]), default=("", 0))
    is_about_term = count >= _LEADING_TERM * len(members)
    if fit < _NAME_FITS:
        name, subject = wording.own_name(brands), term if is_about_term else subject
    elif is_about_term and word_vectors().overlap(term, f"{subject} {name}") < _TERM_ADDS_NOTHING:
        name, subject = f"{name} ({term})", term
    return Cluster(centre, name, subject, wording.examples(_EXAMPLES))


def _grain(sample: Sample) -> float:
    """The similarity that makes one issue. In a narrow domain, any two statements are alike."""
    usual = float(np.square(sample.vectors.sum(0) / max(1, len(sample.rows))).sum())
    return min(usual + _SAME_ISSUE * (1 - usual), _FINEST)


def discover(sample: Sample, catalogue: Catalogue, brands: Collection[str]) -> list[Cluster]:
    """The sample's clusters of three or more reviews, largest first. Those of one name are one."""
    groups = _large(sample, clusters(sample.vectors, "average", similarity=_grain(sample)))
    groups = [part for members in groups for part in _split(sample, members, catalogue)]
    nearest, _ = nearest_centres(sample.vectors, [_centre(sample, one) for one in groups])
    groups = _large(sample, (np.flatnonzero(nearest == at).tolist() for at in range(len(groups))))
    named: dict[str, Cluster] = {}
    for members in sorted(groups, key=len, reverse=True):
        cluster = described(sample, members, catalogue, brands)
        if same := named.get(cluster.name.casefold()):
            cluster = replace(same, centres=np.concatenate([same.centres, cluster.centres]))
        named[cluster.name.casefold()] = cluster
    return list(named.values())
