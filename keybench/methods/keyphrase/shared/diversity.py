"""Maximal marginal relevance among embedded phrases (Carbonell and Goldstein, 1998)."""

from collections.abc import Iterator

import numpy as np

from keybench.arrays import Floats


def marginal_relevance(
    vectors: Floats, relevance: Floats, diversity: float, least_overlap: float
) -> Iterator[tuple[int, float]]:
    """The index of each unit vector in the order of choice, and its value at that turn.

    The value is (1 - diversity) relevance - diversity overlap. The overlap is the largest cosine with a vector
    already chosen, but at least `least_overlap`.
    """
    waiting, overlap = (1 - diversity) * relevance, np.full(len(vectors), least_overlap)
    for turn in range(len(vectors)):
        marginal = waiting - diversity * overlap
        best = int((marginal if turn else relevance).argmax())
        yield best, marginal[best]
        waiting[best] = -np.inf
        overlap = np.maximum(overlap, vectors @ vectors[best])
