"""Clusterings that take a square of relatedness, with a diagonal of 0, and return one exemplar per cluster.

Of equally good exemplars, the earlier is chosen.
"""

import warnings

import numpy as np
from scipy import linalg, sparse
from scipy.cluster import hierarchy, vq
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from keybench.arrays import Floats, Ints, divide


def spectral(related: Floats, clusters: int) -> Ints:
    """k-means on the leading eigenvectors of D^-½ S D^-½; an exemplar is the term nearest its centre."""
    scale = divide(1, np.sqrt(related.sum(1)))
    vectors = np.linalg.eigh(related * np.outer(scale, scale))[1][:, -clusters:]
    # Column pivoting picks rows that are far apart, so that k-means needs neither chance nor restarts.
    seeds = linalg.qr(vectors.T, mode="r", pivoting=True)[1][:clusters]
    points = divide(vectors, np.linalg.norm(vectors, axis=1, keepdims=True).round(9))
    centres = vq.kmeans(points, points[seeds])[0] if clusters > 1 else points.mean(0, keepdims=True)
    cluster = vq.vq(points, centres)[0]
    return _best_of_each(cluster, -((points - centres[cluster]) ** 2).sum(1))


def hierarchical(related: Floats, clusters: int) -> Ints:
    """Average linkage; an exemplar is the term most related to the rest of its cluster."""
    size = len(related)
    merges = hierarchy.linkage(squareform(related.max() - related, checks=False), "average")[
        : size - clusters
    ]
    children, parents = merges[:, :2].astype(np.int64).ravel(), size + np.arange(len(merges)).repeat(2)
    tree = sparse.csr_array((np.ones(len(children)), (children, parents)), shape=(2 * size, 2 * size))
    cluster = connected_components(tree, directed=False)[1][:size]
    return _best_of_each(cluster, (related * (cluster[:, None] == cluster)).sum(1))


def affinity_propagation(related: Floats) -> Ints:
    """With the paper's settings. It chooses the number of clusters itself."""
    from sklearn.cluster import affinity_propagation as propagate

    with warnings.catch_warnings(action="ignore"):  # that all terms are alike, or that it ran out of rounds
        found, _ = propagate(
            related,
            preference=0.999 * related.max(),  # at exactly the largest, noise would decide a tie
            damping=0.9,
            convergence_iter=100,
            max_iter=1000,
            random_state=0,
        )
    return np.asarray(found, np.int64)


def _best_of_each(cluster: Ints, merit: Floats) -> Ints:
    order = np.argsort(-merit.round(7), kind="stable")
    return order[np.unique(cluster[order], return_index=True)[1]]
