"""Cluster term vectors by cosine similarity."""

from collections import defaultdict
from typing import Literal

import numpy as np

from aspectly.vectors.words import Vectors

Linkage = Literal["single", "average"]


def clusters(
    vectors: Vectors, linkage: Linkage, *, similarity: float | None = None, count: int = 1
) -> list[list[int]]:
    """Groups of rows, merged while they have this `similarity`, or else until `count` are left."""
    if len(vectors) < 2:
        return [[row] for row in range(len(vectors))]
    from scipy.cluster import hierarchy

    distances = 1 - (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    tree = hierarchy.linkage(distances.clip(0), linkage)
    if similarity is None:
        labels = hierarchy.fcluster(tree, count, "maxclust")
    else:
        labels = hierarchy.fcluster(tree, 1 - similarity, "distance")
    groups = defaultdict(list)
    for row, label in enumerate(labels):
        groups[label].append(row)
    return list(groups.values())
