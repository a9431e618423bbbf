"""Find the clusters in a sample of statements of one kind, and name them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectly.issues.catalogue import Catalogue
from aspectly.issues.naming import Wording
from aspectly.vectors.clustering import clusters
from aspectly.vectors.words import Vectors, unit, word_vectors

FEWEST_REVIEWS = 3
# The similarities were chosen with `python -m benchmarks.issues`, on its tuning keys.
_BELONGS = 0.65
_DOMAIN, _ISSUES_TO_TELL_A_DOMAIN = 0.85, 4
_NEAR_A_KNOWN_ISSUE, _SAME_ISSUE, _TWINS, _IN_THE_CORE = 0.55, 0.42, 0.7, 0.5
_SURELY_KNOWN = 0.9
_ROUNDS = 2
_NAME_FITS, _FAR_NAME, _NAMES_TRIED = 0.83, 0.78, 8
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
    vectors: Vectors, centres: Sequence[Vectors], least: float = _BELONGS
) -> tuple[NDArray[np.int32], Vectors]:
    """For each vector, which set has the nearest centre, or -1 if none is near; and how near."""
    owners = np.array([at for at, own in enumerate(centres) for _ in own], np.int32)
    if not len(owners):
        return np.full(len(vectors), -1, np.int32), np.zeros(len(vectors), np.float32)
    similarities = vectors @ np.concatenate(centres).T
    best = similarities.max(1)
    return np.where(best >= least, owners[similarities.argmax(1)], -1), best


def _large(sample: Sample, groups: Iterable[Sequence[int]]) -> list[Sequence[int]]:
    return [one for one in groups if len(set(sample.rows[one].tolist())) >= FEWEST_REVIEWS]


def _centre(sample: Sample, members: Sequence[int]) -> Vectors:
    return unit(sample.vectors[members].sum(0, keepdims=True))


def _centres(sample: Sample, groups: Iterable[Sequence[int]]) -> Vectors:
    return np.concatenate([sample.vectors[:0], *(_centre(sample, one) for one in groups)])


def described(
    sample: Sample, members: Sequence[int], catalogue: Catalogue, brands: Collection[str]
) -> Cluster:
    """Name some statements: from the catalogue if it has a fitting name, or else in their words."""
    centre = _centre(sample, members)
    wording = Wording([sample.clauses[at] for at in members], sample.vectors[members] @ centre[0])
    nearest = dict(catalogue.several_nearest(centre[0], sample.kind, _NAMES_TRIED))
    fits = {entry: wording.merit(catalogue.names[entry], x) for entry, x in nearest.items()}
    entry = max(fits, key=lambda x: fits[x] + catalogue.priors[x])
    name, subject = catalogue.names[entry], catalogue.subjects[entry]
    terms = Counter(filter(None, (sample.terms[at] for at in members)))
    term, count = min(terms.items(), key=lambda x: (-x[1], x[0]), default=("", 0))
    is_about_term = count >= _LEADING_TERM * len(members)
    # One shared word can make a far name fit: "Update made it worse" for "cannot update".
    if fits[entry] < _NAME_FITS or (
        nearest[entry] < _FAR_NAME and wording.prefers(wording.own_name(brands), name)
    ):
        name, subject = wording.own_name(brands), term if is_about_term else subject
    elif is_about_term and word_vectors().overlap(term, f"{subject} {name}") < _TERM_ADDS_NOTHING:
        name, subject = f"{name} ({term})", term
    return Cluster(centre, name, subject, wording.examples(_EXAMPLES))


def _by_label(labels: NDArray[np.integer[Any]]) -> list[Sequence[int]]:
    return [np.flatnonzero(labels == x).tolist() for x in np.unique(labels[labels >= 0])]


def _known(sample: Sample, catalogue: Catalogue) -> list[Sequence[int]]:
    """Groups of statements that have one nearest name. This parts "late" from "never arrived"."""
    return _large(sample, _by_label(catalogue.nearest(sample.vectors, sample.kind)[0]))


def _without_domain(sample: Sample, catalogue: Catalogue) -> Sample:
    """Take out what all its issues share, or in a narrow domain any two statements are alike.

    Each issue counts once, so that one which fills the file is not taken for the domain.
    """
    centres = _centres(sample, _known(sample, catalogue))
    shared = _DOMAIN * centres.sum(0) / (len(centres) + _ISSUES_TO_TELL_A_DOMAIN)
    return sample._replace(vectors=unit(sample.vectors - shared))


def _without_twins(
    sample: Sample, groups: Sequence[Sequence[int]], is_sure: NDArray[np.bool_]
) -> list[Sequence[int]]:
    """Join groups that say the same. Two that are surely known issues stay apart, however near."""
    centres = _centres(sample, groups)
    is_free = ~is_sure & ((centres @ centres[is_sure].T).max(1, initial=0) < _TWINS)
    free = list(compress(groups, is_free))
    twins = clusters(centres[is_free], "average", similarity=_TWINS)
    return [*compress(groups, is_sure), *([at for x in own for at in free[x]] for own in twins)]


def _groups(whole: Sample, catalogue: Catalogue) -> list[Sequence[int]]:
    """Start from the known issues, cluster what is far from them, join twins, and settle."""
    sample = _without_domain(whole, catalogue)
    groups = _known(sample, catalogue)
    nearness = (sample.vectors @ _centres(sample, groups).T).max(1, initial=0)
    far = np.flatnonzero(nearness < _NEAR_A_KNOWN_ISSUE)
    found = clusters(sample.vectors[far], "average", similarity=_SAME_ISSUE)
    groups += _large(sample, (far[rows].tolist() for rows in found))
    _, fits = catalogue.nearest(_centres(whole, groups), sample.kind)
    groups = _without_twins(sample, groups, fits >= _SURELY_KNOWN)
    for _ in range(_ROUNDS):
        centres = list(_centres(sample, groups)[:, None])
        groups = _large(
            sample, _by_label(nearest_centres(sample.vectors, centres, _IN_THE_CORE)[0])
        )
    return groups


def _with_rare_issues(
    sample: Sample, groups: Sequence[Sequence[int]], catalogue: Catalogue
) -> list[Sequence[int]]:
    """Part off what is surely another issue, too rare to count: "too big" from "too small"."""
    entries, fits = catalogue.nearest(sample.vectors, sample.kind)
    is_rare = fits >= _SURELY_KNOWN
    is_rare[list(chain(*_known(sample, catalogue)))] = False
    for one in groups:
        is_rare[one] &= entries[one] != np.bincount(entries[one], fits[one]).argmax()
    kept = ([at for at in one if not is_rare[at]] for one in groups)
    return _large(sample, kept) + _by_label(np.where(is_rare, entries, -1))


def discover(sample: Sample, catalogue: Catalogue, brands: Collection[str]) -> list[Cluster]:
    """The sample's clusters, largest first. Those of one name are one."""
    groups = _with_rare_issues(sample, _groups(sample, catalogue), catalogue)
    named: dict[str, Cluster] = {}
    for members in sorted(groups, key=len, reverse=True):
        cluster = described(sample, members, catalogue, brands)
        if same := named.get(cluster.name.casefold()):
            cluster = replace(same, centres=np.concatenate([same.centres, cluster.centres]))
        named[cluster.name.casefold()] = cluster
    return list(named.values())
