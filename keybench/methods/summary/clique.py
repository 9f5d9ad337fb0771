from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from keybench.arrays import Flags, Floats, Ints
from keybench.methods.base import Portable, Summary, Training
from keybench.methods.state import State
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.scorer import ScoredSearch
from keybench.methods.summary.shared.search import STOPPED, TIE, depth_first, knapsack_bound
from keybench.parameters import Adjustable, Positive

_ITEMS_COUNTED = 10
_WHOLE_CLUSTER = 250  # sentences


@dataclass(frozen=True)
class Clique(Portable, ScoredSearch):
    """The best summary that a maximal clique of unlike sentences gives (Zhang and Liu, 2015)."""

    shortlist: Adjustable[Positive] = 60
    steps: Adjustable[Positive] = 3_000_000

    def fit(self, training: Training) -> State:
        state = super().fit(training)
        if "weights" in state:
            state["report"]["tables"]["The graph of a training item, on average"] = self._graph_sizes(
                training, state
            )
        return state

    def _graph_sizes(self, training: Training, state: State) -> list[dict[str, int]]:
        """The paper's first table, on the first items: what the shortlist saves."""
        items = [
            pool
            for corpus, _ in training.analyze(islice(training.documents, _ITEMS_COUNTED))
            for pool in self.pools(corpus, state, training.budget)
            if isinstance(pool, Pool)
        ]
        rows = []
        for count in (_WHOLE_CLUSTER, self.shortlist) if items else ():
            graphs = [np.triu(self.unlike(pool.shortlist(count, self.min_words)), 1) for pool in items]
            sentences, edges = np.mean([(len(graph), graph.sum()) for graph in graphs], axis=0).tolist()
            rows.append({"shortlist": count, "sentences": round(sentences), "edges": round(edges)})
        return rows

    def choose(self, pool: Pool) -> Summary:
        pool = pool.shortlist(self.shortlist, self.min_words)
        chosen, finished = best_clique(self.worth(pool), pool.sizes, self.unlike(pool), pool.room, self.steps)
        return pool.summary(chosen)._replace(flags=() if finished else (STOPPED,))


def best_clique(scores: Floats, sizes: Ints, edges: Flags, room: int, steps: int) -> tuple[list[int], bool]:
    """The best fill of any maximal clique, and whether the search ended within `steps` looks at a sentence.

    A clique's fill takes each of its sentences in turn if it still fits. The
    search runs over fills, which are far fewer than cliques. A fill may pass over a sentence that fits only if
    some sentence of its clique has no edge to that one. Sets of sentences are the bits of an int.
    """
    score, size, count = scores.tolist(), sizes.tolist(), len(scores)
    rows = np.packbits(edges & ~np.eye(count, dtype=bool), axis=1, bitorder="little")
    neighbours = [int.from_bytes(row.tobytes(), "little") for row in rows]
    by_density = [
        (1 << n, (score[n], size[n]))
        for n in np.argsort(-scores / sizes, kind="stable").tolist()
        if score[n] > 0
    ]
    best: tuple[int, ...] = ()
    best_value = -np.inf

    def extend(
        taken: tuple[int, ...], value: float, room: int, later: int, passed: int, unfit: int
    ) -> Iterator[Any]:
        """All three sets are joined to all of `taken`: sentences to come, passed over, and that didn't fit."""
        while later:
            if any(not (later | unfit) & ~neighbours[other] for other in _members(passed)):
                return
            fitting = (thing for bit, thing in by_density if later & bit and thing[1] <= room)
            if value + knapsack_bound(fitting, room) <= best_value + TIE:
                return
            for sentence in _members(later):
                later &= ~(1 << sentence)
                if size[sentence] <= room:
                    near, left = neighbours[sentence], room - size[sentence]
                    yield extend(
                        (*taken, sentence),
                        value + score[sentence],
                        left,
                        later & near,
                        passed & near,
                        unfit & near,
                    )
                    passed |= 1 << sentence
                    break
                unfit |= 1 << sentence
        yield shut_out(taken, value, passed, unfit)

    def shut_out(taken: tuple[int, ...], value: float, passed: int, unfit: int) -> Iterator[Any]:
        """Add sentences that don't fit to the clique, until none that was passed over could join it."""
        nonlocal best, best_value
        if not passed:
            if value > best_value + TIE:
                best, best_value = taken, value
            return
        for sentence in _members(unfit & ~neighbours[next(_members(passed))]):
            if value > best_value + TIE:
                yield shut_out(taken, value, passed & neighbours[sentence], unfit & neighbours[sentence])

    finished = depth_first(extend((), 0.0, room, (1 << count) - 1, 0, 0), steps // count)
    return list(best), finished


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
