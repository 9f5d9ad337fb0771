"""Which training examples are held out, and which are learned from together."""

import zlib
from collections.abc import Sequence

import numpy as np

from keybench.arrays import Ints
from keybench.errors import InputError

_VALIDATION_SHARE, _VALIDATION_MOST = 0.05, 2000
_BATCHES_A_POOL = 100


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def split(checksums: Ints) -> tuple[Ints, Ints]:
    """Training and validation rows. Rows of the same text, as for several references, stay together."""
    texts = np.unique(checksums)
    if len(texts) < 2:
        raise InputError(
            f"A neural network needs at least 2 different training texts, and there are {len(texts)}. "
            "Give it thousands, with --train."
        )
    held_out = checksums < texts[int(np.clip(len(texts) * _VALIDATION_SHARE, 1, _VALIDATION_MOST))]
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def by_length(
    rows: Ints, lengths: Sequence[Ints], size: int, shuffle: np.random.Generator | None = None
) -> list[Ints]:
    """`rows` in groups of like `lengths`, of which the last counts most.

    Sorting only within random pools keeps the groups varied.
    """
    rows = shuffle.permutation(rows) if shuffle else rows
    pool = np.arange(len(rows)) // (size * _BATCHES_A_POOL)
    rows = rows[np.lexsort((*(length[rows] for length in lengths), pool))]
    starts = np.arange(0, len(rows), size)
    return [rows[start : start + size] for start in (shuffle.permutation(starts) if shuffle else starts)]
