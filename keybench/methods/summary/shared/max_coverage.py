"""Exact budgeted maximum coverage, by branch and bound."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from keybench.arrays import Flags, Floats, Ints, bounds_of_sizes, ranges
from keybench.methods.summary.shared.search import TIE, depth_first, knapsack_bound


class Options(NamedTuple):
    """What a summary can be made of. Arrays have one entry for each option."""

    mentions: sparse.csr_array  # (options, concepts), whole numbers
    size: Ints
    unlike: Flags  # (options, options): whether two may both be taken
    bonus: Floats  # what the option is worth apart from its concepts


def max_coverage(options: Options, worth: Floats, room: int, steps: int) -> tuple[Sequence[int], bool]:
    """The best options that fit in `room`, and whether the search ended within `steps` ratings of an option.

    `worth[c, k]` is the worth of mention k of concept c, counting from 0, and never rises with k. An option's
    gain can then only fall as others are taken, so a knapsack of the present gains bounds what is left to win.
    """
    mentions, size, unlike, bonus = options
    concepts, levels = worth.shape
    # With a column for an option's first, second... mention of each concept, all gains are one product.
    repeats = mentions.data.astype(np.int64).clip(max=levels)
    column = mentions.indices.repeat(repeats) * levels + ranges(np.zeros_like(repeats), repeats)
    used, column = np.unique(column, return_inverse=True)
    nth_mention = sparse.csr_array(
        (np.ones(len(column)), column, bounds_of_sizes(repeats)[mentions.indptr]), (len(size), len(used))
    )
    concept_of_column, nth = np.divmod(used, levels)
    padded = np.hstack([worth, np.zeros((concepts, levels))]).ravel()
    start = concept_of_column * 2 * levels + nth
    smallest = int(size.min())
    best: tuple[int, ...] = ()
    best_value = 0.0

    def extend(taken: tuple[int, ...], value: float, made: Ints, left: Ints, room: int) -> Iterator[Any]:
        """Try each option of `left` as the next one, and yield the searches that go on from there."""
        nonlocal best, best_value
        gain = (nth_mention @ padded[start + made[concept_of_column]] + bonus)[left]
        order = (-gain / size[left]).argsort(kind="stable")[: np.count_nonzero(gain > TIE)]
        left = left[order]
        rated = list(zip(gain[order].tolist(), size[left].tolist(), strict=True))
        for place, option in enumerate(left.tolist()):
            if value + knapsack_bound(rated[place:], room) <= best_value + TIE:
                return
            longer, new_value, new_room = (*taken, option), value + rated[place][0], room - rated[place][1]
            if new_value > best_value + TIE:
                best, best_value = longer, new_value
            rest = (other for other in rated[place + 1 :] if other[1] <= new_room)
            if new_room >= smallest and new_value + knapsack_bound(rest, new_room) > best_value + TIE:
                later = left[place + 1 :]
                later = later[(size[later] <= new_room) & unlike[option][later]]
                entries = slice(mentions.indptr[option], mentions.indptr[option + 1])
                held, now_made = mentions.indices[entries], made.copy()
                now_made[held] = np.minimum(made[held] + repeats[entries], levels)
                yield extend(longer, new_value, now_made, later, new_room)

    root = extend((), 0.0, np.zeros(concepts, np.int64), np.flatnonzero(size <= room), room)
    finished = depth_first(root, steps // len(size))
    return best, finished
