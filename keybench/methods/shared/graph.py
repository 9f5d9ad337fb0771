"""Graphs of a whole batch as one block-diagonal sparse matrix, and the one PageRank."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from scipy import sparse

from keybench.arrays import Floats, Ints, bounds_of_owners, divide, number_by_first_use, owners, segment_sum
from keybench.parameters import Range
from keybench.text.corpus import Corpus

Window = Annotated[int, Range(2, 1000)]
Damping = Annotated[float, Range(0, 0.98)]

_TOLERANCE = 1e-6  # on the change of one item's scores, which sum to 1
_STEPS_PER_CHECK = 4
_MOST_CHECKS = 250
_USUAL_EIGENVALUE = 0.85  # the second largest of a word graph; any other only converges more slowly


@dataclass(frozen=True)
class DenseBlocks:
    """A block-diagonal matrix for complete graphs of one size. It multiplies with vectors only."""

    blocks: Floats  # (items, nodes, nodes)
    format = "dense"
    __array_ufunc__ = None  # so that NumPy leaves `vector @ self` to this class

    def __matmul__(self, vector: Floats) -> Floats:
        return (self.blocks @ vector.reshape(len(self.blocks), -1, 1)).ravel()

    def __rmatmul__(self, vector: Floats) -> Floats:
        return (vector.reshape(len(self.blocks), 1, -1) @ self.blocks).ravel()


@dataclass(frozen=True)
class Graph:
    # [i, j] weighs the edge from j to i; none is negative
    weights: sparse.csr_array | sparse.coo_array | DenseBlocks
    bounds: Ints  # each item's first node, and then the total
    is_symmetric: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class WordGraph(Graph):
    """One node for each stem of an item's nouns and adjectives, in order of first occurrence."""

    tokens: Ints  # the tokens that belong to a node
    node: Ints  # the node of each of those
    first_token: Ints  # of each node
    token_count: int

    def sum_over_occurrences(self, values: Floats) -> Floats:
        """(tokens,) to (nodes,)."""
        return np.bincount(self.node, values[self.tokens], len(self.first_token)).astype(np.float64)

    def per_token(self, values: Floats) -> Floats:
        """(nodes,) to (tokens,), with 0 for tokens outside the graph."""
        spread = np.zeros(self.token_count)
        spread[self.tokens] = values[self.node]
        return spread


def word_graph(corpus: Corpus, window: int, *, weighted: bool = True, directed: bool = False) -> WordGraph:
    """Join two words each time they stand fewer than `window` tokens apart; if `directed`, from the earlier."""
    tokens = np.flatnonzero(corpus.is_noun_or_adjective)
    item = corpus.item[tokens]
    node, first = number_by_first_use(item * len(corpus.vocabulary.stems) + corpus.stem[tokens])
    window = min(window, len(corpus.word) + 1)
    offset = tokens + item * window  # no window reaches into the next item
    node32 = node.astype(np.int32)
    earlier, later = [node32[:0]], [node32[:0]]
    for lag in range(1, window):
        near = offset[lag:] - offset[:-lag] < window
        if not near.any():
            break
        pairs = np.flatnonzero(near & (node32[lag:] != node32[:-lag]))
        earlier.append(node32[pairs])
        later.append(node32[pairs + lag])
    targets, sources = (later, earlier) if directed else (later + earlier, earlier + later)
    edges = np.concatenate(targets), np.concatenate(sources)
    # Repeated entries add up in a product, which is quicker than merging them first.
    weights = sparse.coo_array((np.ones(len(edges[0])), edges), shape=(len(first), len(first)))
    if not weighted:
        weights = weights.tocsr()
        weights.data[:] = 1
    bounds = bounds_of_owners(item[first], len(corpus))
    return WordGraph(
        weights, bounds, tokens, node, tokens[first], len(corpus.word), is_symmetric=not directed
    )


def pagerank(graph: Graph, teleport: Floats | None = None, damping: float = 0.85) -> Floats:
    """The fixed point of R(i) = (1 - d) p(i) + d Σ_j R(j) w(j→i) / Σ_k w(j→k), summing to 1 in each item.

    `teleport` is (nodes,), or (nodes, walks) for several walks at once. It is scaled to sum to 1 in each item,
    and is uniform if it is None or all 0. A node without outgoing edges hands its mass to it, which only
    scales the fixed point: so that mass is dropped here, and the result is scaled instead.
    Each item stops on its own convergence, so its scores never depend on its batch.
    """
    weights: Any = graph.weights
    bounds = graph.bounds
    item = owners(bounds)
    if not len(item):
        return np.zeros(0) if teleport is None else np.zeros(teleport.shape)

    def scaled(values: Floats) -> Floats:
        return divide(values, segment_sum(values, bounds)[item])

    if teleport is None:
        teleport = np.ones(len(item))
    elif teleport.ndim > 1:
        weights = weights.tocsr()
    scores = scaled(np.where(segment_sum(teleport, bounds)[item] > 0, teleport, 1.0))
    # A symmetric graph has real eigenvalues, so each step may overshoot, and fewer are needed
    # (Golub and Varga, 1961).
    momentum = 2 / (1 + (1 - (_USUAL_EIGENVALUE * damping) ** 2) ** 0.5) - 1 if graph.is_symmetric else 0
    previous, restart = scores, (1 + momentum) * (1 - damping) * scores
    passed_on = divide((1 + momentum) * damping, np.ones(len(item)) @ weights).reshape(
        -1, *[1] * (scores.ndim - 1)
    )

    sizes = np.diff(bounds)
    starts, sizes = bounds[:-1][sizes > 0], sizes[sizes > 0]
    final, is_open = scores.copy(), np.ones(len(starts), bool)
    multiplied = len(starts)  # the items whose edges are still in `weights`
    for check in range(1, _MOST_CHECKS + 1):
        for _ in range(_STEPS_PER_CHECK):
            following = weights @ (scores * passed_on)
            following += restart - momentum * previous if momentum else restart
            older, previous, scores = previous, scores, following
        # Over two steps: with momentum, a single one can stand still.
        change = np.add.reduceat(np.abs(scores - older), starts).reshape(len(starts), -1).max(1)
        closing = is_open & ((change < _TOLERANCE) | (check == _MOST_CHECKS))
        if closing.any():
            nodes = np.repeat(closing, sizes)
            final[nodes] = scores[nodes]
            is_open &= ~closing
            if not is_open.any():
                break
            if (
                weights.format == "coo" and 4 * is_open.sum() < multiplied
            ):  # a few slow items shouldn't cost a batch
                edges, multiplied = np.flatnonzero(np.repeat(is_open, sizes).take(weights.row)), is_open.sum()
                weights = sparse.coo_array(
                    (weights.data[edges], (weights.row[edges], weights.col[edges])), weights.shape
                )
    return scaled(final)
