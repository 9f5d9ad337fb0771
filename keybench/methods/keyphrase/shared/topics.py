"""Topics: clusters of candidates that share stems."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components

from keybench.arrays import Flags, Floats, Ints, bounds_of_owners, number_by_first_use, rounded
from keybench.errors import DocumentRefused
from keybench.methods.keyphrase.shared.candidates import Candidates

MOST_CANDIDATES = 8_000  # of one item: memory is quadratic in these
MOST_OCCURRENCES = 60_000  # and time in these
_PAIRS_AT_ONCE = 1_000_000  # of one item's candidates
_LINKED_AT_ONCE = 120  # candidates; small components share a call to SciPy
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
    for first, after in _groups(np.diff(candidates.bounds) ** 2, _PAIRS_AT_ONCE):
        own = slice(candidates.bounds[first], candidates.bounds[after])
        if own.stop - own.start > 1:
            rows = holds[own]
            pairs = (rows @ rows.T).tocoo()
            upper = np.flatnonzero(pairs.row < pairs.col)
            one, other, shared = pairs.row[upper], pairs.col[upper], pairs.data[upper]
            jaccard = shared / (sizes[own][one] + sizes[own][other] - shared)
            cluster = _link(one, other, jaccard, place[own], similarity)
            label[own] = own.start + cluster
            jaccard *= cluster[one] == cluster[other]
            centrality[own] = np.bincount(one, jaccard, len(cluster)) + np.bincount(
                other, jaccard, len(cluster)
            )
    return Topics(*number_by_first_use(label), centrality)


def _link(one: Ints, other: Ints, similarity: Floats, place: Ints, least: float) -> Ints:
    """For each member, one that stands for its cluster. Pairs have one < other; the rest have nothing in common.

    Of equally close pairs, the one that stands earlier in its text merges first.
    """
    lateness = _TIE * np.sqrt(place)
    distance = 1 - similarity + lateness[one] + lateness[other]
    limit = min(1 - least + 2 * _TIE * np.sqrt(MOST_CANDIDATES), 1 - _TIE)

    # No cluster reaches beyond a component of close pairs. One in which all pairs are close is a cluster.
    close = np.flatnonzero(distance <= limit)
    links = sparse.csr_array((np.ones(len(close)), (one[close], other[close])), shape=(len(place),) * 2)
    component, first_member = number_by_first_use(connected_components(links, directed=False)[1])
    cluster, sizes = first_member[component], np.bincount(component)
    is_open = np.bincount(component[one[close]], minlength=len(sizes)) < sizes * (sizes - 1) // 2

    members, member_bounds = _by_owner(component, is_open[component], len(sizes))
    is_inner = component[one] == component[other]
    pairs, pair_bounds = _by_owner(component[one], is_inner & is_open[component[one]], len(sizes))
    row = np.zeros(len(place), np.int64)
    for first, after in _groups(sizes * is_open, _LINKED_AT_ONCE):
        own = members[member_bounds[first] : member_bounds[after]]
        listed = pairs[pair_bounds[first] : pair_bounds[after]]
        if len(own):
            row[own] = np.arange(len(own))
            distances = _condensed(row[one[listed]], row[other[listed]], distance[listed], len(own))
            cluster[own] = own[_cut(linkage(distances, "average"), limit)]
    return cluster


def _by_owner(owner: Ints, is_kept: Flags, count: int) -> tuple[Ints, Ints]:
    """The indices of the kept elements in order of their owners, and each owner's bounds among them."""
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(owner[kept], kind="stable")]
    return kept, bounds_of_owners(owner[kept], count)


def _cut(merges: Floats, limit: float) -> Ints:
    """For each member, one that stands for its cluster. SciPy's fcluster takes longer than the clustering."""
    count, pairs = len(merges) + 1, merges[merges[:, 2] <= limit, :2].astype(np.int64).tolist()
    head = list(range(count + len(pairs)))  # of the members, and then of the merged clusters
    for merged, (left, _) in enumerate(pairs, count):
        head[merged] = head[left]
    for merged, (left, right) in reversed(list(enumerate(pairs, count))):
        head[left] = head[right] = head[merged]
    return np.array(head[:count])


def _condensed(row: Ints, column: Ints, distance: Floats, count: int) -> Floats:
    """The upper triangle of a matrix in SciPy's order, with 1 for the pairs that aren't listed."""
    triangle = np.ones(count * (count - 1) // 2)
    triangle[row * (2 * count - row - 1) // 2 + column - row - 1] = distance
    return triangle


def _groups(sizes: Ints, total: int) -> Iterator[tuple[int, int]]:
    """Ranges whose sizes add up to about that total, or to that of one large member."""
    share = np.cumsum(sizes) // total
    return pairwise(np.unique([0, *np.flatnonzero(np.diff(share)) + 1, len(share)]).tolist())
