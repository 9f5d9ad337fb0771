"""Exact counts over a corpus of any size, in bounded memory."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import IO

import numpy as np

from keybench.arrays import Ints, bounds_of_sizes
from keybench.methods.shared.frequencies import Frequencies

MOST_KEYS = 5_000_000  # in a table: the distinct phrases of about 30,000 abstracts
_KEYS_IN_MEMORY = 1_000_000
_SHARDS = 251
_RECORD = np.dtype([("fingerprint", np.uint64), ("count", np.uint32)])


class Counting:
    """A sum of tables. What doesn't fit in memory waits in a temporary file, in shards that are summed one by one."""

    def __init__(self) -> None:
        self._tables, self._pending = [Frequencies.merged([])], 0
        self._file: IO[bytes] | None = None
        self._written: list[Ints] = []  # for each table in the file, the bounds of its shards, in bytes

    def add(self, table: Frequencies) -> None:
        self._tables.append(table)
        self._pending += len(table)
        if self._pending > len(self._tables[0]):  # merging only at each doubling keeps the time linear
            self._tables, self._pending = [Frequencies.merged(self._tables)], 0
            if len(self._tables[0]) > _KEYS_IN_MEMORY:
                self._write()

    def total(self) -> tuple[Frequencies, int]:
        """The keys that reach a floor, and that floor: the lowest count that leaves at most MOST_KEYS of them."""
        kept, floor = [], 1
        for shard in self._shards():
            kept.append(shard.at_least(floor))
            while sum(map(len, kept)) > MOST_KEYS:
                floor += 1
                kept = [table.at_least(floor) for table in kept]
        return Frequencies.merged(kept), floor

    def _write(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with this object)
            weakref.finalize(self, self._file.close)
        table, self._tables = Frequencies.merged(self._tables), [Frequencies.merged([])]
        shard = (table.fingerprints % _SHARDS).astype(np.uint8)
        records = np.empty(len(table), _RECORD)
        records["fingerprint"], records["count"] = table.fingerprints, table.counts
        sizes = np.bincount(shard, minlength=_SHARDS) * _RECORD.itemsize
        self._written.append(self._file.tell() + bounds_of_sizes(sizes))
        self._file.write(records[np.argsort(shard, kind="stable")].tobytes())

    def _shards(self) -> Iterator[Frequencies]:
        if self._file is None:
            yield Frequencies.merged(self._tables)
            return
        self._write()
        for shard in range(_SHARDS):
            tables = []
            for bounds in self._written:
                self._file.seek(bounds[shard])
                records = np.frombuffer(self._file.read(bounds[shard + 1] - bounds[shard]), _RECORD)
                tables.append(Frequencies(records["fingerprint"], records["count"].astype(np.int64)))
            yield Frequencies.merged(tables)
