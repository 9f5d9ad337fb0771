"""Texts as integer arrays, and the array operations that ROUGE is made of."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Ints, bounds_of_sizes, ranges

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # odd, so that no two values get the same product


@dataclass(frozen=True)
class Texts:
    """Tokenized texts, end to end."""

    term: Ints  # by token
    sentence_bounds: Ints  # in tokens
    first_sentence: Ints  # by text, and one more for the end

    @property
    def bounds(self) -> Ints:
        """Of the texts, in tokens."""
        return self.sentence_bounds[self.first_sentence]

    def take(self, chosen: Ints) -> "Texts":
        """These texts, each as often as it is chosen."""
        first, after = self.first_sentence[chosen], self.first_sentence[chosen + 1]
        sentence = ranges(first, after - first)
        start, end = self.sentence_bounds[first], self.sentence_bounds[after]
        sizes = self.sentence_bounds[sentence + 1] - self.sentence_bounds[sentence]
        return Texts(
            self.term[ranges(start, end - start)], bounds_of_sizes(sizes), bounds_of_sizes(after - first)
        )


def lengths_of(sequences: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, sequences), np.int64, len(sequences))


def sizes_of(bounds: Ints) -> Ints:
    return bounds[1:] - bounds[:-1]


def starts_of(sizes: Ints) -> Ints:
    """Where each run starts, when runs of these sizes lie end to end: [2, 3, 1] gives [0, 2, 5]."""
    return sizes.cumsum() - sizes


def runs(ordered: Ints) -> Ints:
    """The index at which each run of equal values starts."""
    is_new = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return is_new.nonzero()[0]


def ranks_in_runs(ordered: Ints) -> Ints:
    """[4, 4, 4, 7, 9, 9] gives [0, 1, 2, 0, 0, 1]."""
    return np.arange(len(ordered)) - starts_of(np.bincount(ordered))[ordered]


def looked_up(known: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Ints]:
    """For each value of both arrays, an index at which `known` has it, the same for equal values; or else -1.

    It is a hash table. Values that lose their slot to another go into a further one.
    """
    if not len(known):
        return np.arange(0), np.full(len(wanted), -1)
    known, wanted = known.view(np.uint64) * _SCRAMBLE, wanted.view(np.uint64) * _SCRAMBLE
    bits = (2 * len(known) + 4096).bit_length()
    slot, wanted_slot = (known >> 64 - bits).view(np.int64), (wanted >> 64 - bits).view(np.int64)
    table = np.full(1 << bits, -1, np.int32)
    table[slot] = np.arange(len(known), dtype=np.int32)
    own, found = table.take(slot).astype(np.int64), table.take(wanted_slot).astype(np.int64)
    losers = (known.take(own) != known).nonzero()[0]
    unsure = ((known.take(found) != wanted) & (found >= 0)).nonzero()[0]
    found[unsure] = -1
    if len(losers):
        among_losers = looked_up(known[losers], wanted[unsure])
        own[losers], found[unsure] = (np.append(losers, -1)[places] for places in among_losers)
    return own, found


def spread(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Starts [5, 1] and sizes [2, 1] give the runs [0, 0, 1] and their elements [5, 6, 1].

    Where runs are this short, counting their ends is faster than np.repeat.
    """
    bounds = bounds_of_sizes(sizes)
    run = np.bincount(bounds[1:])[: bounds[-1]].cumsum()
    return run, np.arange(len(run)) + (starts - bounds[:-1])[run]


def join(ordered: Ints, wanted: Ints, size: int) -> tuple[Ints, Ints]:
    """All (i, j) with wanted[i] == ordered[j], in order of i. Values are below `size`."""
    repeats = np.bincount(ordered, minlength=size)
    return spread(starts_of(repeats)[wanted], repeats[wanted])
