"""Topics (clusters of candidates that share stems), and the complete graphs that are built on them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from keybench.arrays import Floats, Ints, bounds_of_owners, bounds_of_sizes, number_by_first_use, rounded
from keybench.errors import InputError
from keybench.methods.keyphrase.shared import topic_loops
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.shared.graph import Graph

MOST_CANDIDATES = 8_000  # of one item: memory is quadratic in these
MOST_OCCURRENCES = 60_000  # and time in these
_EDGES_AT_ONCE = 200_000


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
        raise InputError(
            f"A document has {most:,} candidates with {occurrences:,.0f} occurrences. Topic graphs are "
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
    held_by = holds.tocsc()
    arrays = (
        array.astype(np.int64) for array in (holds.indptr, holds.indices, held_by.indptr, held_by.indices)
    )
    leader, centrality = topic_loops.cluster(candidates.bounds, *arrays, similarity)
    return Topics(*number_by_first_use(leader), centrality)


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
    start = candidates.occurrences.start
    last = start + candidates.occurrences.length - 1
    occurrence_bounds = np.searchsorted(start, candidates.corpus.item_bounds)
    share = bounds_of_sizes(np.diff(bounds) ** 2)[1:] // _EDGES_AT_ONCE
    cuts = np.unique([0, *np.flatnonzero(np.diff(share)) + 1, len(share)])
    for first, after in pairwise(cuts.tolist()):
        items = slice(first, after + 1)
        weights, columns, rows = topic_loops.reciprocal_distances(
            bounds[items], occurrence_bounds[items], node, start, last, leader, boost
        )
        size = len(rows) - 1
        yield Graph(
            sparse.csr_array((weights, columns, rows), shape=(size, size)), bounds[items] - bounds[first]
        )
