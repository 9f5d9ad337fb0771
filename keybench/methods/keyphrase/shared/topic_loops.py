"""The two quadratic loops behind topics, compiled: in NumPy they take ten times as long."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import config, njit

from keybench.arrays import Floats, Ints
from keybench.files import cache_folder

_TIE = 1e-12


def _compiled(function: Callable[..., Any]) -> Any:
    """Compiled on first use. The code is kept beside the source or, in a read-only install, in keybench's cache."""
    usual = config.CACHE_DIR
    for folder in (usual, str(cache_folder() / "compiled")):
        config.CACHE_DIR = folder
        try:
            return njit(cache=True, nogil=True)(function)
        except RuntimeError:  # numba found no folder to write to
            continue
        finally:
            config.CACHE_DIR = usual
    return njit(nogil=True)(function)


@_compiled
def _nearest_later(totals: Floats, inverse_size: Floats, row: int) -> tuple[int, float]:
    """The later cluster with the highest mean similarity to `row`, and that mean."""
    nearest, highest = -1, 0.0
    for other in range(row + 1, len(inverse_size)):
        mean = totals[row, other] * inverse_size[other]
        if mean > highest + _TIE:
            nearest, highest = other, mean
    return nearest, highest * inverse_size[row]


@_compiled
def _link(totals: Floats, threshold: float) -> Ints:
    """Each member's first fellow under average linkage. Of equally close pairs, the earliest merges first.

    `totals[a, b]`, for a < b, holds the similarities, and is overwritten with their sums between clusters.
    """
    count = len(totals)
    leader, inverse_size = np.arange(count), np.ones(count)  # 0 once merged into another
    nearest, closeness = np.zeros(count, np.int64), np.zeros(count)
    for row in range(count):
        nearest[row], closeness[row] = _nearest_later(totals, inverse_size, row)
    while True:
        kept, highest = -1, max(threshold - 2 * _TIE, 0.0)
        for row in range(count):
            if closeness[row] > highest + _TIE:
                kept, highest = row, closeness[row]
        if kept < 0:
            return leader
        gone = nearest[kept]
        inverse_size[kept] = 1 / (1 / inverse_size[kept] + 1 / inverse_size[gone])
        inverse_size[gone], closeness[gone] = 0.0, 0.0
        for other in range(count):
            if leader[other] == gone:
                leader[other] = kept
            elif inverse_size[other] > 0 and other != kept:
                totals[min(kept, other), max(kept, other)] += totals[min(gone, other), max(gone, other)]
        for row in range(gone):
            if inverse_size[row] > 0 and (row == kept or nearest[row] == kept or nearest[row] == gone):
                nearest[row], closeness[row] = _nearest_later(totals, inverse_size, row)


@_compiled
def cluster(
    bounds: Ints, stem_bounds: Ints, stems: Ints, holder_bounds: Ints, holders: Ints, threshold: float
) -> tuple[Ints, Floats]:
    """Each candidate's leader, and its summed similarity to its fellows, given the stems of each and the reverse."""
    leader, centrality = np.zeros(bounds[-1], np.int64), np.zeros(bounds[-1])
    for item in range(len(bounds) - 1):
        first, count = bounds[item], bounds[item + 1] - bounds[item]
        # Above the diagonal for linking; below it, a copy that survives.
        similarity = np.zeros((count, count))
        for row in range(count):
            own = stems[stem_bounds[first + row] : stem_bounds[first + row + 1]]
            for stem in own:
                for holder in holders[holder_bounds[stem] : holder_bounds[stem + 1]]:
                    if holder - first > row:
                        similarity[row, holder - first] += 1
            for other in range(row + 1, count):
                shared = similarity[row, other]
                if shared > 0:
                    union = len(own) + stem_bounds[first + other + 1] - stem_bounds[first + other] - shared
                    similarity[row, other] = similarity[other, row] = shared / union
        fellow = _link(similarity, threshold)
        for row in range(count):
            leader[first + row] = first + fellow[row]
            for other in range(fellow[row], row):
                if fellow[other] == fellow[row]:
                    centrality[first + row] += similarity[row, other]
                    centrality[first + other] += similarity[row, other]
    return leader, centrality


@_compiled
def reciprocal_distances(
    bounds: Ints, occurrence_bounds: Ints, node: Ints, start: Ints, end: Ints, leader: Ints, boost: Floats
) -> tuple[Floats, Any, Any]:
    """The CSR arrays of one complete graph for each item, without edges between nodes that share a leader.

    Two occurrences add 1 / (the later's start - the earlier's end) to the edges between their nodes.
    Then each node's incoming edges, times its boost, are added to its leader's.
    """
    edges = 0
    for item in range(len(bounds) - 1):
        edges += (bounds[item + 1] - bounds[item]) ** 2
    weights, columns = np.zeros(edges), np.empty(edges, np.int32)
    rows, filled = np.zeros(bounds[-1] - bounds[0] + 1, np.int32), 0
    for item in range(len(bounds) - 1):
        first, count = bounds[item], bounds[item + 1] - bounds[item]
        block = weights[filled : filled + count * count].reshape((count, count))
        for one in range(occurrence_bounds[item], occurrence_bounds[item + 1]):
            row = block[node[one] - first]
            for other in range(occurrence_bounds[item], occurrence_bounds[item + 1]):
                row[node[other] - first] += 1 / max(start[one] - end[other], start[other] - end[one], 1)
        for target in range(count):
            own = leader[first + target]
            for source in range(count):
                columns[filled + source] = first - bounds[0] + source
                if leader[first + source] == own:
                    block[target, source] = 0
                elif own != first + target:
                    block[own - first, source] += boost[first + target] * block[target, source]
            filled += count
            rows[first - bounds[0] + target + 1] = filled
    return weights, columns, rows
