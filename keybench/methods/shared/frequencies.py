"""Counts of words or phrases over a corpus, keyed by their fingerprints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from keybench.arrays import Fingerprints, Floats, Ints
from keybench.methods.state import State


@dataclass(frozen=True)
class Frequencies:
    fingerprints: Fingerprints  # sorted
    counts: Ints

    def __len__(self) -> int:
        return len(self.counts)

    @classmethod
    def count(cls, batches: Iterable[Fingerprints]) -> "Frequencies":
        """How often each fingerprint occurs. Memory follows the number of distinct ones."""
        tables, pending = [cls.merged([])], 0
        for fingerprints in batches:
            tables.append(cls(*np.unique(fingerprints, return_counts=True)))
            pending += len(tables[-1])
            if pending > len(tables[0]):  # merging only at each doubling keeps the time linear
                tables, pending = [cls.merged(tables)], 0
        return cls.merged(tables)

    @classmethod
    def merged(cls, tables: Sequence["Frequencies"]) -> "Frequencies":
        tables = list(filter(len, tables))
        if len(tables) < 2:
            return tables[0] if tables else cls(np.zeros(0, np.uint64), np.zeros(0, np.int64))
        fingerprints = np.concatenate([table.fingerprints for table in tables])
        order = np.argsort(fingerprints, kind="stable")  # which makes use of the sorted runs
        fingerprints, counts = fingerprints[order], np.concatenate([table.counts for table in tables])[order]
        first = np.flatnonzero(np.append(True, fingerprints[1:] != fingerprints[:-1]))
        return cls(fingerprints[first], np.add.reduceat(counts, first))

    def at_least(self, floor: int) -> "Frequencies":
        kept = self.counts >= floor
        return Frequencies(self.fingerprints[kept], self.counts[kept])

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
            return cls.merged([])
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
