"""Array tricks over segments: runs of a flat array, given by `bounds` (one offset more than there are runs)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Fingerprints = NDArray[np.uint64]


def bounds_of_sizes(sizes: Any) -> Ints:
    """Sizes [2, 0, 1] give the bounds [0, 2, 2, 3]."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def bounds_of_owners(owner: Ints, segments: int) -> Ints:
    """Sorted owners [0, 0, 2] of 3 segments give the bounds [0, 2, 2, 3]."""
    return np.searchsorted(owner, np.arange(segments + 1))


def owners(bounds: Ints) -> Ints:
    """Bounds [0, 2, 2, 3] give each element's segment: [0, 0, 2]."""
    return np.repeat(np.arange(len(bounds) - 1), bounds[1:] - bounds[:-1])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Starts [5, 1] and sizes [2, 3] give [5, 6, 1, 2, 3]."""
    bounds = bounds_of_sizes(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def segment_reduce(operation: np.ufunc, values: NDArray[Any], bounds: Ints, empty: float = 0) -> NDArray[Any]:
    """(elements, ...) to (segments, ...), by a ufunc such as np.maximum. Empty segments get `empty`."""
    filled = bounds[1:] > bounds[:-1]
    reduced = np.full((len(filled), *values.shape[1:]), empty, np.result_type(values, empty))
    reduced[filled] = operation.reduceat(values[: bounds[-1]], bounds[:-1][filled], axis=0)
    return reduced


def segment_sum(values: NDArray[Any], bounds: Ints) -> NDArray[Any]:
    """(elements, ...) to (segments, ...)."""
    return segment_reduce(np.add, values.astype(np.int64) if values.dtype == bool else values, bounds)


def divide(numerator: Any, denominator: Any) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    quotient = np.zeros(np.broadcast(numerator, denominator).shape)
    return np.divide(numerator, denominator, out=quotient, where=np.not_equal(denominator, 0))


def number_by_first_use(keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """Keys [7, 3, 7, 5] give their numbers [0, 1, 0, 2], and each number's first index [0, 1, 3].

    Numbering by position rather than by value keeps an item's arithmetic the same in every batch.
    """
    order = np.argsort(keys)
    ordered = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    first_of_group = np.minimum.reduceat(order, np.flatnonzero(is_new))
    is_first = np.zeros(len(keys), bool)
    is_first[first_of_group] = True
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = (np.cumsum(is_first) - 1)[first_of_group][np.cumsum(is_new) - 1]
    return numbers, np.flatnonzero(is_first)


def within(fingerprints: Fingerprints, owner: Ints) -> Fingerprints:
    """Keys that are equal only for the same fingerprint of the same owner."""
    return fingerprints + owner.astype(np.uint64) * np.uint64(0xD6E8FEB86659FD93)


def rounded(scores: Floats) -> Floats:
    """Scores to nine significant digits, so that the last bits of a sum never decide a tie."""
    size = np.abs(scores)
    size = np.where(np.isfinite(size) & (size > 1e-290), size, 1.0)
    scale = 10.0 ** (8 - np.floor(np.log10(size)))
    return np.round(scores * scale) / scale


def _best_first(scores: Floats, owner: Ints) -> Ints:
    """np.lexsort((-scores, owner)) for sorted owners, as sorts of plain numbers, which are faster."""
    place = np.unique(-scores, return_inverse=True)[1]
    group = np.unique(owner * len(scores) + place, return_inverse=True)[1]
    return np.sort(group * len(scores) + np.arange(len(scores))) % max(len(scores), 1)


def top_per_segment(scores: Floats, bounds: Ints, top: int) -> tuple[Ints, Ints]:
    """The indices of each segment's `top` best elements, best first, and their bounds.

    Ties go to the earlier element. Elements that score minus infinity or NaN are left out.
    """
    kept = np.flatnonzero(scores > -np.inf)
    owner = owners(bounds)[kept]
    order = kept[_best_first(scores[kept], owner)]
    kept_bounds = bounds_of_owners(owner, len(bounds) - 1)
    sizes = np.minimum(np.diff(kept_bounds), min(top, len(scores)))
    return order[ranges(kept_bounds[:-1], sizes)], bounds_of_sizes(sizes)


def ranks_per_segment(scores: Floats, bounds: Ints) -> Ints:
    """Each element's place in its segment, from 0 for the best. Ties go to the earlier element."""
    owner = owners(bounds)
    ranks = np.empty(len(scores), np.int64)
    ranks[_best_first(rounded(scores), owner)] = np.arange(len(scores)) - bounds[owner]
    return ranks
