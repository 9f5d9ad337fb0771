"""How sequences of tokens are grouped and cut for a model."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

_PADDING = 0.03  # of a batch's tokens
_FREE_PADDING = 8  # tokens that take about as long as one more call would


def by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Batches of indices, longest first. Padded, each holds at most `tokens`, or else one sequence.

    A batch also ends where it would need more than a little padding.
    """
    batch: list[int] = []
    padding = 0
    for index in np.argsort(np.negative(lengths), kind="stable").tolist():
        if batch:
            width = lengths[batch[0]]
            size, padding = width * (len(batch) + 1), padding + width - lengths[index]
            if size > tokens or padding > _FREE_PADDING + _PADDING * size:
                yield batch
                batch, padding = [], 0
        batch.append(index)
    if batch:
        yield batch


def end_to_end(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Batches of indices, longest first, of about `tokens` each. They are for a model that needs no padding."""
    order = np.argsort(np.negative(lengths), kind="stable")
    ends = np.cumsum(np.asarray(lengths)[order])
    for _, batch in groupby(zip((ends - 1) // tokens, order.tolist(), strict=True), key=itemgetter(0)):
        yield [index for _, index in batch]


def padded(rows: Sequence[Sequence[int]], filler: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows filled up on the right, and a mask that is 1 at their own tokens. Both are (rows, longest)."""
    lengths = np.array([len(row) for row in rows])
    is_own = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(is_own.shape, filler, np.int64)
    ids[is_own] = np.concatenate(rows)
    return ids, is_own.astype(np.int64)


def windows(length: int, size: int, overlap: int = 0) -> list[tuple[int, int]]:
    """The fewest [start, end) of at most `size` that cover `length` tokens. They are about equally long.

    Neighbours share `overlap` tokens, so every span of up to `overlap` + 1 lies whole in one window.
    """
    if length <= size:
        return [(0, length)]
    count = -(-(length - overlap) // (size - overlap))
    step, longer = divmod(length - overlap, count)
    starts = [step * place + min(place, longer) for place in range(count + 1)]
    return [(starts[place], starts[place + 1] + overlap) for place in range(count)]
