"""Bins for a numeric feature, chosen with the labels by minimum description length."""

from collections.abc import Iterator

import numpy as np

from keybench.arrays import Flags, Floats, Ints, bounds_of_sizes


def discretise(values: Floats, is_gold: Flags) -> Floats:
    """The cut points of Fayyad and Irani's rule, in rising order."""
    distinct, index = np.unique(values, return_inverse=True)
    rows, gold = (
        bounds_of_sizes(np.bincount(part, minlength=len(distinct))) for part in (index, index[is_gold])
    )
    cuts = np.array(sorted(_splits(rows, gold)), np.int64)
    return (distinct[cuts - 1] + distinct[cuts]) / 2


def _splits(rows: Ints, gold: Ints) -> Iterator[int]:
    """From running totals over the distinct values, each range's place of highest information gain.

    It is cut if gain > (log2(n - 1) + log2(3^k - 2) - k H + k1 H1 + k2 H2) / n,
    with k classes present and entropy H.
    """
    open_ranges = [(0, len(rows) - 1)]
    while open_ranges:
        low, high = open_ranges.pop()
        if high - low < 2:
            continue
        size, positive = rows[high] - rows[low], gold[high] - gold[low]
        left, left_positive = rows[low + 1 : high] - rows[low], gold[low + 1 : high] - gold[low]
        halves = np.stack(
            [_entropy(left_positive / left), _entropy((positive - left_positive) / (size - left))]
        )
        remaining = (left * halves[0] + (size - left) * halves[1]) / size
        best, whole = int(remaining.argmin()), _entropy(positive / size)
        # A pure range has one class and no entropy, so k H = 2 H throughout.
        cost = np.log2(size - 1) + np.log2(7) - 2 * whole + 2 * halves[:, best].sum()
        if whole - remaining[best] > cost / size:
            yield low + 1 + best
            open_ranges += [(low, low + 1 + best), (low + 1 + best, high)]


def _entropy(share: Floats) -> Floats:
    """In bits, of two classes."""
    shares = np.maximum([share, 1 - share], 1e-300)
    return -(shares * np.log2(shares)).sum(axis=0)
