"""Topics (clusters of candidates that share stems), and the complete graphs that are built on them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from keybench.arrays import (
    Floats,
    Ints,
    bounds_of_owners,
    bounds_of_sizes,
    number_by_first_use,
    owners,
    ranges,
    rounded,
)
from keybench.errors import DocumentRefused
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.shared.graph import Graph

MOST_CANDIDATES = 8_000  # of one item: memory is quadratic in these
MOST_OCCURRENCES = 60_000  # and time in these
_EDGES_AT_ONCE = 200_000
_PAIRS_AT_ONCE = 8_000  # of one item's candidates; small items share a call to SciPy
_GAPS_AT_ONCE = 200_000
_TIE = 1e-10


class Topics(NamedTuple):
    topic: Ints  # of each candidate; topics are numbered in order of first occurrence
    first: Ints  # each topic's first candidate
    centrality: Floats  # each candidate's summed similarity to the others of its topic

    def best_members(self, merit: Floats | Ints) -> Ints:
        """Each topic's candidate of highest merit; of equal ones, the first."""
        order = np.lexsort((-rounded(np.asarray(merit, np.float64)), self.topic))
        return order[bounds_of_owners(self.topic[order], len(self.first))[:-1]]


def find_topics(candidates: Candidates, similarity: float) -> Topics:
    """Average-linkage clusters by the Jaccard similarity of stem sets, merged while it is at least `similarity`."""
    corpus, occurrences = candidates.corpus, np.bincount(candidates.item, candidates.count).max()
    if (most := np.diff(candidates.bounds).max()) > MOST_CANDIDATES or occurrences > MOST_OCCURRENCES:
        raise DocumentRefused(
            f"It has {most:,} candidates with {occurrences:,.0f} occurrences. Topic graphs are "
            f"complete, and take at most {MOST_CANDIDATES:,} and {MOST_OCCURRENCES:,}. "
            "Split the document, or raise candidates.min_count."
        )
    # One column for each stem of each item, so that items share none.
    stem, distinct = number_by_first_use(
        corpus.item[candidates.tokens] * len(corpus.vocabulary.stems) + corpus.stem[candidates.tokens]
    )
    holds = sparse.csr_array(
        (np.ones(len(stem)), stem, candidates.token_bounds.copy()), shape=(len(candidates), len(distinct))
    )
    holds.sum_duplicates()
    holds.data[:] = 1
    sizes, place = np.diff(holds.indptr), np.arange(len(candidates)) - candidates.bounds[candidates.item]
    label, centrality = np.arange(len(candidates)), np.zeros(len(candidates))
    for first, after in _groups(candidates.bounds, _PAIRS_AT_ONCE):
        own = slice(candidates.bounds[first], candidates.bounds[after])
        if own.stop - own.start > 1:
            rows = holds[own]
            rows = sparse.csr_array((rows.data, rows.indices - rows.indices.min(), rows.indptr))
            pairs = (rows @ rows.T).tocoo()
            jaccard = pairs.data / (sizes[own][pairs.row] + sizes[own][pairs.col] - pairs.data)
            cluster = _link(pairs.row, pairs.col, jaccard, place[own], similarity)
            label[own] = own.start + cluster
            is_fellow = (cluster[pairs.row] == cluster[pairs.col]) & (pairs.row != pairs.col)
            centrality[own] = np.bincount(pairs.row, jaccard * is_fellow, len(cluster))
    return Topics(*number_by_first_use(label), centrality)


def _link(row: Ints, column: Ints, similarity: Floats, place: Ints, least: float) -> Ints:
    """Each member's cluster, from 0. Pairs that aren't listed have nothing in common, and never start one.

    Of equally close pairs, the one that stands earlier in its text merges first.
    """
    count, upper = len(place), row < column
    row, column, lateness = row[upper].astype(np.int64), column[upper], _TIE * np.sqrt(place)
    distance = np.ones(count * (count - 1) // 2)
    at = row * (2 * count - row - 1) // 2 + column - row - 1  # SciPy's condensed order
    distance[at] = 1 - similarity[upper] + lateness[row] + lateness[column]
    limit = min(1 - least + 2 * _TIE * np.sqrt(MOST_CANDIDATES), 1 - _TIE)
    return fcluster(linkage(distance, "average"), limit, "distance") - 1


def _groups(bounds: Ints, pairs: int) -> Iterator[tuple[int, int]]:
    """Ranges of items, each with about that many pairs of nodes within an item, or with one item."""
    share = bounds_of_sizes(np.diff(bounds) ** 2)[1:] // pairs
    return pairwise(np.unique([0, *np.flatnonzero(np.diff(share)) + 1, len(share)]).tolist())


def topic_graphs(candidates: Candidates, topics: Topics) -> Iterator[Graph]:
    """Topics as nodes."""
    node = topics.topic[candidates.occurrences.candidate]
    bounds = bounds_of_owners(candidates.item[topics.first], len(candidates.corpus))
    return _complete_graphs(candidates, node, bounds, np.arange(bounds[-1]), np.zeros(bounds[-1]))


def multipartite_graphs(candidates: Candidates, topics: Topics, alpha: float) -> Iterator[Graph]:
    """Candidates as nodes, joined only across topics.

    An edge into a topic's first candidate f gains alpha * exp(1 / position of f) times the edges
    from the same node to the rest of that topic.
    """
    leader = topics.first[topics.topic]
    boost = alpha * np.exp(1 / candidates.position[leader])
    return _complete_graphs(candidates, candidates.occurrences.candidate, candidates.bounds, leader, boost)


def _complete_graphs(
    candidates: Candidates, node: Ints, bounds: Ints, leader: Ints, boost: Floats
) -> Iterator[Graph]:
    """An edge weighs Σ 1 / gap over its nodes' occurrences, from the earlier one's last word to the later's first.

    The graphs hold a few items each, which bounds the memory, and together every node in order.
    """
    by_node = np.argsort(node, kind="stable")
    start = candidates.occurrences.start[by_node].astype(np.float64)
    last = start + candidates.occurrences.length[by_node] - 1
    node_bounds = bounds_of_owners(node[by_node], bounds[-1])
    for first, after in _groups(bounds, _EDGES_AT_ONCE):
        own = bounds[first : after + 1]
        blocks = [
            _led(_nearness(start, last, node_bounds[low : high + 1]), leader[low:high] - low, boost[low:high])
            for low, high in pairwise(own.tolist())
            if high > low
        ]
        own = own - own[0]
        row_sizes = np.diff(own)[owners(own)]
        weights = np.concatenate([np.zeros(0), *(block.ravel() for block in blocks)])
        arrays = weights, ranges(own[owners(own)], row_sizes), bounds_of_sizes(row_sizes)
        yield Graph(sparse.csr_array(arrays, shape=(own[-1], own[-1])), own)


def _nearness(start: Floats, last: Floats, bounds: Ints) -> Floats:
    """(nodes, nodes): Σ 1 / gap, given each node's occurrences as a range of `start` and `last`."""
    start, last, bounds = start[bounds[0] : bounds[-1]], last[bounds[0] : bounds[-1]], bounds - bounds[0]
    node, step = owners(bounds), max(_GAPS_AT_ONCE // len(start), 1)
    total = np.zeros((len(bounds) - 1, len(bounds) - 1))
    for row in range(0, len(start), step):
        rows = slice(row, row + step)
        gaps = np.maximum(start[rows, None] - last, start - last[rows, None])
        to_nodes = np.add.reduceat(1 / np.maximum(gaps, 1, out=gaps), bounds[:-1], axis=1)
        nodes = slice(node[row], node[rows][-1] + 1)
        total[nodes] += np.add.reduceat(to_nodes, np.maximum(bounds[nodes] - row, 0))
    return total


def _led(weights: Floats, leader: Ints, boost: Floats) -> Floats:
    """Without edges between nodes that share a leader, and with their boosted incoming edges added to its own."""
    weights[leader[:, None] == leader] = 0
    for node in (leader != np.arange(len(leader))).nonzero()[0].tolist():
        weights[leader[node]] += boost[node] * weights[node]
    return weights
