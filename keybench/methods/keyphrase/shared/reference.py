"""A reference corpus of bounded size, as counts of words or phrases in each document."""

import heapq
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from keybench.arrays import Fingerprints, Ints, bounds_of_sizes
from keybench.data.model import Document
from keybench.methods.base import Training
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.state import State
from keybench.text.corpus import Corpus


def sampled(training: Training, documents: int, characters: int) -> Training:
    """A seeded sample, in the original order, of at most so many documents and characters; at least one.

    It is drawn before any analysis, so a large corpus costs little more than reading it.
    """
    generator, size = np.random.default_rng(training.seed), 0
    kept: list[tuple[float, int, int, Document]] = []
    threshold = 0.0  # the lot of the last one dropped; without it, short documents would fill the gaps
    for place, document in enumerate(training.documents):
        if (lot := generator.random()) < threshold:
            continue
        length = len(document.item("keyphrases").text)
        heapq.heappush(kept, (lot, place, length, document))
        size += length
        while len(kept) > 1 and (len(kept) > documents or size > characters):
            threshold, _, length, _ = heapq.heappop(kept)
            size -= length
    return replace(training, documents=[entry[3] for entry in sorted(kept, key=lambda entry: entry[1])])


def rows_of(known: Fingerprints, fingerprints: Fingerprints) -> Ints:
    """Each fingerprint's index in the sorted `known`; `len(known)` if it is not there."""
    row = np.searchsorted(known, fingerprints)
    return np.where(np.append(known, np.uint64(0))[row] == fingerprints, row, len(known))


class Reference(NamedTuple):
    fingerprints: Fingerprints  # sorted
    counts: sparse.csr_array  # (fingerprints + 1, documents); the last row, all 0, is for unknown ones

    @classmethod
    def of(cls, training: Training, select: Callable[[Corpus], Candidates]) -> "Reference":
        fingerprints, counts, sizes = [np.zeros(0, np.uint64)], [np.zeros(0, np.int32)], []
        for corpus, _ in training:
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
