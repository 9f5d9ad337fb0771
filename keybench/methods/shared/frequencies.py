"""Counts of words or phrases over a corpus, keyed by their fingerprints."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from keybench.arrays import Fingerprints, Floats, Ints
from keybench.methods.state import State


@dataclass(frozen=True)
class Frequencies:
    fingerprints: Fingerprints  # sorted
    counts: Ints

    @classmethod
    def count(cls, batches: Iterable[Fingerprints]) -> "Frequencies":
        """How often each fingerprint occurs. Memory follows the number of distinct ones."""
        tables, pending = [cls(np.zeros(0, np.uint64), np.zeros(0, np.int64))], 0
        for fingerprints in batches:
            tables.append(cls(*np.unique(fingerprints, return_counts=True)))
            pending += len(tables[-1].counts)
            if pending > len(tables[0].counts):  # merging only at each doubling keeps the time linear
                tables, pending = [cls._merge(tables)], 0
        return cls._merge(tables)

    @classmethod
    def _merge(cls, tables: list["Frequencies"]) -> "Frequencies":
        fingerprints, entry = np.unique(
            np.concatenate([table.fingerprints for table in tables]), return_inverse=True
        )
        counts = np.bincount(entry, np.concatenate([table.counts for table in tables]), len(fingerprints))
        return cls(fingerprints, counts.astype(np.int64))

    def of(self, fingerprints: Fingerprints) -> Ints:
        """The count of each fingerprint; 0 if it is unknown."""
        if not len(self.counts):
            return np.zeros(len(fingerprints), np.int64)
        entry = np.searchsorted(self.fingerprints, fingerprints).clip(max=len(self.counts) - 1)
        return np.where(self.fingerprints[entry] == fingerprints, self.counts[entry], 0)

    def entries(self, name: str) -> dict[str, Any]:
        """The table as entries of a State."""
        return {f"{name}.fingerprints": self.fingerprints, f"{name}.counts": self.counts}

    @classmethod
    def stored(cls, state: State, name: str) -> "Frequencies":
        """The table of that name; an empty one if the method was not fitted."""
        if f"{name}.counts" not in state:
            return cls.count([])
        return cls(state[f"{name}.fingerprints"], state[f"{name}.counts"])


def fit_document_frequencies(batches: Iterable[tuple[int, Fingerprints]]) -> State:
    """From each batch's number of documents, and its fingerprints, listed once for each document that has them."""
    sizes = []

    def fingerprints() -> Iterable[Fingerprints]:
        for documents, listed in batches:
            sizes.append(documents)
            yield listed

    return State(Frequencies.count(fingerprints()).entries("documents_with"), documents=sum(sizes))


def inverse_document_frequency(state: State, fingerprints: Fingerprints) -> Floats:
    """ln((N + 2) / (df + 1)), which stays above 0, so that one document alone is ranked by frequency."""
    return np.log(
        (state.get("documents", 0) + 2) / (Frequencies.stored(state, "documents_with").of(fingerprints) + 1)
    )
