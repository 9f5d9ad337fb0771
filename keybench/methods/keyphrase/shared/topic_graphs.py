"""PageRank on complete graphs, whose edges weigh how near two nodes' occurrences stand to each other."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from keybench.arrays import Flags, Floats, Ints, bounds_of_owners
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.topics import Topics
from keybench.methods.shared.graph import DenseBlocks, Graph, pagerank

_NODE_STEP, _OCCURRENCE_STEP = 8, 256  # items in the same steps of both are padded and stacked
_CELLS_AT_ONCE = 200_000
_COLUMNS_AT_ONCE = 64


def rank_topics(candidates: Candidates, topics: Topics, damping: float) -> Floats:
    """Topics as nodes."""
    node = topics.topic[candidates.occurrences.candidate]
    bounds = bounds_of_owners(candidates.item[topics.first], len(candidates.corpus))
    return _rank(candidates, node, bounds, np.arange(bounds[-1]), np.zeros(bounds[-1]), damping)


def rank_multipartite(candidates: Candidates, topics: Topics, alpha: float, damping: float) -> Floats:
    """Candidates as nodes, joined only across topics.

    An edge into a topic's first candidate f gains alpha * exp(1 / position of f) times the edges
    from the same node to the rest of that topic.
    """
    leader = topics.first[topics.topic]
    boost = alpha * np.exp(1 / candidates.position[leader]) * (leader != np.arange(len(leader)))
    return _rank(candidates, candidates.occurrences.candidate, candidates.bounds, leader, boost, damping)


def _rank(
    candidates: Candidates, node: Ints, bounds: Ints, leader: Ints, boost: Floats, damping: float
) -> Floats:
    """(nodes,), given each occurrence's node, each item's first node, and each node's leader and boost."""
    start = candidates.occurrences.start
    last = start + candidates.occurrences.length - 1.0
    occurrence_bounds = np.searchsorted(start, candidates.corpus.item_bounds)
    scores = np.zeros(bounds[-1])
    for items, width, length in _stacks(np.diff(bounds), np.diff(occurrence_bounds)):
        nodes, is_node = _padded(bounds, items, width)
        spans, is_span = _padded(occurrence_bounds, items, length)
        to_row = (width * np.arange(len(items)) - bounds[items])[:, None]
        weights = _nearness(np.where(is_span, start[spans], np.inf), last[spans], node[spans] + to_row, width)
        weights = _led(weights, leader[nodes] + to_row, boost[nodes] * is_node)
        graph = Graph(DenseBlocks(weights), width * np.arange(len(items) + 1))
        scores[nodes[is_node]] = pagerank(graph, is_node.ravel().astype(np.float64), damping)[is_node.ravel()]
    return scores


def _stacks(nodes: Ints, occurrences: Ints) -> Iterator[tuple[Ints, int, int]]:
    """Items of about one size, with the numbers of nodes and of occurrences to pad them to.

    The first depends on the item alone, so that its sums are the same in every batch.
    """
    widths, steps = -(-nodes // _NODE_STEP) * _NODE_STEP, occurrences // _OCCURRENCE_STEP
    for width, step in sorted({*zip(widths.tolist(), steps.tolist(), strict=True)} - {(0, 0)}):
        items = np.flatnonzero((widths == width) & (steps == step))
        most = max(_CELLS_AT_ONCE // (width * occurrences[items].max()), 1)
        for own in np.split(items, range(most, len(items), most)):
            yield own, width, occurrences[own].max()


def _padded(bounds: Ints, items: Ints, width: int) -> tuple[Ints, Flags]:
    """(items, width): the indices of each item's elements, padded with its last; and which are no padding."""
    indices, after = bounds[items, None] + np.arange(width), bounds[items + 1, None]
    return np.minimum(indices, after - 1), indices < after


def _nearness(start: Floats, last: Floats, row: Ints, width: int) -> Floats:
    """(items, occurrences) to (items, nodes, nodes): Σ 1 / gap, from the earlier's last word to the later's first.

    Occurrences are in text order, and `row` numbers their nodes through the whole stack.
    """
    count, length = start.shape
    total = np.zeros((count * width, width))
    for low in range(0, length, _COLUMNS_AT_ONCE):
        high = min(low + _COLUMNS_AT_ONCE, length)
        gaps = start[:, None, low:high] - last[:, :high, None]  # (items, earlier, later)
        np.maximum(gaps, 1, out=gaps)
        nearness = np.reciprocal(gaps, out=gaps)
        nearness[:, low:] *= 1 - np.tri(high - low)  # each pair once
        by_earlier = _sum_rows(nearness, row[:, :high].ravel(), count * width).reshape(count, width, -1)
        later_nodes, later = np.unique(row[:, low:high].ravel(), return_inverse=True)
        total[later_nodes] += _sum_rows(by_earlier.swapaxes(1, 2), later, len(later_nodes))
    total = total.reshape(count, width, width)
    return total + total.swapaxes(1, 2)


def _led(weights: Floats, leader: Ints, boost: Floats) -> Floats:
    """Without edges between nodes that share a leader, and with their boosted incoming edges added to its own."""
    weights[leader[:, :, None] == leader[:, None, :]] = 0
    if boost.any():
        weights += _sum_rows(weights, leader.ravel(), leader.size, boost.ravel()).reshape(weights.shape)
    return weights


def _sum_rows(values: Floats, target: Ints, targets: int, factor: Floats | None = None) -> Floats:
    """(items, rows, columns) to (targets, columns): each row, times its factor, is added to its target."""
    factor = np.ones(len(target)) if factor is None else factor
    adding = sparse.csc_array((factor, target, np.arange(len(target) + 1)), shape=(targets, len(target)))
    return adding @ values.reshape(len(target), -1)
