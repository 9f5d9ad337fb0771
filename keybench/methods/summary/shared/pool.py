"""The sentences that a summary is chosen from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from keybench.arrays import (
    Floats,
    Ints,
    bounds_of_owners,
    bounds_of_sizes,
    number_by_first_use,
    ranges,
    rounded,
    top_per_segment,
)
from keybench.data.tasks import Budget
from keybench.methods.base import Summary
from keybench.methods.summary.shared.budget import cut, sizes
from keybench.methods.summary.shared.sentences import Sentences

MOST_SEARCHED = 2000
_SCRAPS = 0.2  # of the budget; what fills less, beside longer sentences, is a footer or a caption
_SHORTEST_FILLER = 5  # words; what is shorter and merely fits is a byline, a caption or "He agreed."


@dataclass(frozen=True)
class Pool:
    """The sentences that one item's summary may hold, best first. Each fits the budget, and none repeats."""

    sentences: Sentences
    members: Ints  # indices into `sentences`
    scores: Floats
    sizes: Ints
    room: int  # the budget, in the unit of `sizes`

    def __len__(self) -> int:
        return len(self.members)

    def shortlist(self, count: int, min_words: int) -> "Pool":
        """The `count` best of at least `min_words` words, or as many as hold twice the budget.

        Shorter sentences stay where the others don't fill the budget.
        """
        is_long = self.sentences.length[self.members] >= min_words
        kept = np.flatnonzero(is_long | (self.sizes[is_long].sum() < self.room))
        enough = int(np.searchsorted(self.sizes[kept].cumsum(), 2 * self.room)) + 1
        kept = kept[: min(max(count, enough), MOST_SEARCHED)]
        return replace(self, members=self.members[kept], scores=self.scores[kept], sizes=self.sizes[kept])

    def rows(self, matrix: sparse.csr_array) -> tuple[sparse.csr_array, Ints]:
        """The members' rows of a (sentences, terms) matrix, with only the columns in use; and those columns."""
        starts = matrix.indptr[self.members]
        lengths = matrix.indptr[self.members + 1] - starts
        entries = ranges(starts, lengths)
        used, columns = np.unique(matrix.indices[entries], return_inverse=True)
        rows = sparse.csr_array(
            (matrix.data[entries], columns, bounds_of_sizes(lengths)), (len(self), len(used))
        )
        return rows, used

    def fill(self, rescore: Callable[[int], Floats] | None = None) -> list[int]:
        """Take the best sentence that still fits, until none does. `rescore` hears of each one taken."""
        chosen: list[int] = []
        room, scores = self.room, self.scores
        is_left, can_fill = np.ones(len(self), bool), self.sentences.length[self.members] >= _SHORTEST_FILLER
        while True:
            left = np.where(is_left, scores, -np.inf)
            best = int(left.argmax())
            if self.sizes[best] > room:
                left[~can_fill | (self.sizes > room)] = -np.inf
                best = int(left.argmax())
            if left[best] == -np.inf:
                return chosen
            chosen.append(best)
            is_left[best] = False
            room -= int(self.sizes[best])
            if rescore is not None and room:
                scores = rescore(best)

    def summary(self, chosen: Sequence[int]) -> Summary:
        """The sentences at those places of the pool; without any, the best one."""
        members = self.members[list(chosen) or [0]].tolist()
        return Summary(self.sentences.joined({member: self.sentences.texts[member] for member in members}))


def pools(sentences: Sentences, scores: Floats, budget: Budget) -> Iterator[Pool | Summary]:
    """Each item's pool; or, where nothing but scraps fits, its summary: the best longer sentence, cut."""
    scores = np.asarray(scores, np.float64)
    if scores.shape != (len(sentences),):
        raise ValueError(f"score() must return one number for each of the {len(sentences)} sentences.")
    scores, size, items = rounded(scores), sizes(sentences, budget.unit), len(sentences.corpus)
    of_words = np.where(sentences.length > 0, scores, -np.inf)
    ranked, bounds = top_per_segment(of_words, sentences.bounds, len(sentences))
    fitting = ranked[size[ranked] <= budget.size]
    fitting = fitting[number_by_first_use(sentences.wording[fitting] * items + sentences.item[fitting])[1]]
    for item, (start, end) in enumerate(pairwise(bounds_of_owners(sentences.item[fitting], items).tolist())):
        members, own = fitting[start:end], ranked[bounds[item] : bounds[item + 1]]
        too_long = own[size[own] > budget.size]
        if len(too_long) and size[members].sum() < _SCRAPS * budget.size:
            yield Summary(cut(sentences, too_long[0], budget))
        elif len(members):
            yield Pool(sentences, members, scores[members], size[members], budget.size)
        else:
            yield Summary("")
