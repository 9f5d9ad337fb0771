"""Training examples as token ids in a temporary file, so that millions of them need little memory."""

import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybench.methods.neural.batching import by_length, checksum, split
from keybench.methods.neural.tokens import END, PAD, RESERVED

Ids = NDArray[np.int64]

_TARGET_BUCKET = 6  # tokens


class Example(NamedTuple):
    source: Sequence[str]
    target: Sequence[str] = ()
    category: str | None = None


class Minibatch(NamedTuple):
    """Rows end in END and then PAD. An id past the vocabulary is a rare token: equal ids, equal tokens."""

    source: Ids  # (rows, positions)
    target: Ids  # (rows, steps)
    category: Ids  # (rows,); 0 is none, and n is `categories[n - 1]`


def padded(rows: Sequence[Sequence[int] | NDArray[np.integer]]) -> Ids:
    table = np.full((len(rows), max(map(len, rows))), PAD, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


class Examples:
    """Reads `examples` once. The vocabulary is the commonest tokens outside the validation split."""

    def __init__(self, examples: Iterable[Example], vocabulary: int, folder: Path | None = None) -> None:
        ids = defaultdict(count(len(RESERVED)).__next__, {token: n for n, token in enumerate(RESERVED)})
        labels: dict[str | None, int] = defaultdict(count(1).__next__, {None: 0})
        facts = array("q")
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as spool:
            for source, target, category in examples:
                row = array("i", [*map(ids.__getitem__, source), END, *map(ids.__getitem__, target), END])
                spool.write(row)
                facts.extend((len(source) + 1, len(target) + 1, labels[category], checksum("".join(source))))
            self._source_length, self._target_length, self._category, checksums = (
                np.array(facts).reshape(-1, 4).T
            )
            self.train, self.validation = split(checksums)
            spool.flush()
            self._tokens = np.memmap(spool, np.int32, mode="r").view(np.ndarray)
        self._start = np.concatenate([[0], np.cumsum(self._source_length + self._target_length)])
        self.longest_target = int(self._target_length.max())  # with its END
        self.categories = [label for label in labels if label is not None]

        counts = np.zeros(len(ids), np.int64)
        np.add.at(counts, self._tokens, 1)
        for row in self.validation:
            np.subtract.at(counts, self._tokens[self._start[row] : self._start[row + 1]], 1)
        counts[: len(RESERVED)] = counts.max() + 2
        by_count = np.argsort(-counts, kind="stable")
        self._rank = np.argsort(by_count)
        # Tokens seen once stay out, so that the network learns what to do with unknown ones.
        kept = by_count[: min(len(RESERVED) + vocabulary, np.count_nonzero(counts > 1))]
        spellings = list(ids)
        self.vocabulary: list[str] = [spellings[token] for token in kept]

    def batches(self, rows: Ids, size: int, shuffle: np.random.Generator | None = None) -> list[Ids]:
        return by_length(rows, (self._source_length, self._target_length // _TARGET_BUCKET), size, shuffle)

    def read(self, rows: Ids) -> Minibatch:
        middles = self._start[rows] + self._source_length[rows]
        source, target = (
            self._rank[padded([self._tokens[start:end] for start, end in zip(starts, ends, strict=True)])]
            for starts, ends in ((self._start[rows], middles), (middles, self._start[rows + 1]))
        )
        return Minibatch(source, target, self._category[rows])
