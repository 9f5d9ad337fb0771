"""A reference corpus of bounded size, as counts of words or phrases in each document."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from keybench.arrays import Fingerprints, Ints, bounds_of_sizes
from keybench.methods.base import Batch
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.state import State
from keybench.text.corpus import Corpus


def rows_of(known: Fingerprints, fingerprints: Fingerprints) -> Ints:
    """Each fingerprint's index in the sorted `known`; `len(known)` if it is not there."""
    row = np.searchsorted(known, fingerprints)
    return np.where(np.append(known, np.uint64(0))[row] == fingerprints, row, len(known))


class Reference(NamedTuple):
    fingerprints: Fingerprints  # sorted
    counts: sparse.csr_array  # (fingerprints + 1, documents); the last row, all 0, is for unknown ones

    @classmethod
    def of(cls, batches: Iterable[Batch], select: Callable[[Corpus], Candidates]) -> "Reference":
        fingerprints, counts, sizes = [np.zeros(0, np.uint64)], [np.zeros(0, np.int32)], []
        for corpus, _ in batches:
            found = select(corpus)
            fingerprints.append(found.fingerprint)
            counts.append(found.count.astype(np.int32))
            sizes += np.diff(found.bounds).tolist()
        known, row = np.unique(np.concatenate(fingerprints), return_inverse=True)
        columns = np.concatenate(counts), row, bounds_of_sizes(np.array(sizes, np.int64))
        return cls(known, sparse.csc_array(columns, shape=(len(known) + 1, len(sizes))).tocsr())

    @property
    def documents(self) -> int:
        return self.counts.shape[1]

    def documents_with(self, fingerprints: Fingerprints) -> Ints:
        row = rows_of(self.fingerprints, fingerprints)
        return self.counts.indptr[row + 1] - self.counts.indptr[row]

    def entries(self) -> dict[str, Any]:
        """The table as entries of a State."""
        arrays = {name: getattr(self.counts, name) for name in ("data", "indices", "indptr")}
        return {"fingerprints": self.fingerprints, "documents": self.documents, **arrays}

    @classmethod
    def stored(cls, state: State) -> "Reference":
        """An empty one if the method was not fitted."""
        if "fingerprints" not in state:
            return cls(np.zeros(0, np.uint64), sparse.csr_array((1, 0), dtype=np.int32))
        shape = len(state["fingerprints"]) + 1, state["documents"]
        arrays = state["data"], state["indices"], state["indptr"]
        return cls(state["fingerprints"], sparse.csr_array(arrays, shape=shape))
