from dataclasses import dataclass
from typing import Annotated

import numpy as np

from keybench.arrays import Floats, Ints, bounds_of_owners, divide, owners
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.supervised.base import Ranker, Rows
from keybench.methods.keyphrase.shared.supervised.features import Matrix
from keybench.methods.state import State
from keybench.parameters import Range

MOST_PAIRS = 60_000


@dataclass(frozen=True)
class RankSvm(Portable, Ranker):
    """A linear SVM that ranks keyphrases above their document's other candidates (Jiang et al., 2009).

    It minimises |w|² / 2 + c Σ max(0, 1 - w · (keyphrase - other))² over standardised features.
    """

    citations = ("jiang2009",)
    c: Annotated[float, Range(1e-8, 1e4)] = 1e-4

    def learn(self, rows: Rows, seed: int) -> State:
        from sklearn.svm import LinearSVC

        scale = divide(1, np.array([column.std(dtype=np.float64) for column in rows.values.T]).round(9))
        better, worse = pairs(rows, MOST_PAIRS, seed)
        differences = (rows.values[better] - rows.values[worse]) * scale
        # The solver wants two classes. A row of zeros gives it the second, and has no say in the weights.
        differences = np.vstack([differences, np.zeros(len(scale))])
        labels = np.append(np.ones(len(better)), -1)
        svm = LinearSVC(C=self.c, dual=False, fit_intercept=False, tol=1e-3, random_state=0)
        return State(weights=svm.fit(differences, labels).coef_[0] * scale)

    def rate(self, values: Matrix, state: State) -> Floats:
        return (values * state["weights"]).sum(axis=1)  # BLAS would round by the batch's shape


def pairs(rows: Rows, most: int, seed: int) -> tuple[Ints, Ints]:
    """The rows of a keyphrase and of another candidate of its document: all such pairs, or `most` of them."""
    document, gold, other = owners(rows.bounds), np.flatnonzero(rows.is_gold), np.flatnonzero(~rows.is_gold)
    bounds = bounds_of_owners(document[other], len(rows.bounds) - 1)
    sizes = np.diff(bounds)[document[gold]]
    ends = np.cumsum(sizes)
    pair = np.sort(np.random.default_rng(seed).choice(ends[-1], min(most, ends[-1]), replace=False))
    owner = np.searchsorted(ends, pair, side="right")
    return gold[owner], other[bounds[document[gold[owner]]] + pair - (ends - sizes)[owner]]
