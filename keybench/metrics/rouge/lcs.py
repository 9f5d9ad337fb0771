"""The length of the longest common subsequence, bit-parallel (Hyyrö, 2004), for all pairs at once.

A pair's state is a column of the usual LCS table, as a bit for each reference token that is 0 where the column's
value rises. Each summary token is a step. Tokens that the texts don't share change nothing, and are left out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Ints, ranges
from keybench.metrics.rouge.arrays import ranks_in_runs, starts_of
from keybench.metrics.rouge.pairs import Pairs

Bits = NDArray[Any]  # of machine words, or of Python integers

WORD_BITS = 62  # of an int64, which leaves room for a carry
_FULL_WORD = (1 << WORD_BITS) - 1


def next_column(column: Bits, places: Bits, carry: Bits | int = 0) -> Bits:
    """After a summary token, which the reference has at the `places`."""
    usable = column & places
    return (column + usable + carry) | (column ^ usable)


def _places(pairs: Pairs, widths: Ints) -> tuple[Bits, Ints]:
    """A row of machine words for each shared reference token, and where each row starts.

    The row of a word's number has a bit for each of its places. A blank row stands before all others.
    """
    reference = pairs.words.reference
    sizes = widths[reference.text]
    rows = starts_of(sizes) + widths.max()
    part, bit = np.divmod(ranks_in_runs(reference.text), WORD_BITS)
    table = np.zeros(sizes.sum() + widths.max(), np.int64)
    np.add.at(table, rows[reference.number] + part, 1 << bit)
    return table, rows


def lcs_lengths(pairs: Pairs) -> Ints:
    """By pair.

    A long column takes several machine words. Each runs one step behind the one before it, whose carry it needs.
    So all words of all pairs advance in one operation.
    """
    reference, summary = pairs.words.reference, pairs.words.summary
    widths = np.bincount(reference.text, minlength=len(pairs.references.lengths)) // WORD_BITS + 1
    places, rows = _places(pairs, widths)
    widths, steps = widths[pairs.reference_of], np.bincount(summary.text, minlength=len(pairs))

    # Blank rows before and after a pair's steps occupy the words that haven't begun, or are done.
    padding = widths.cumsum() * 2 - widths
    row_of_step = np.zeros(len(summary.text) + 2 * widths.sum(), np.int64)
    row_of_step[np.arange(len(summary.text)) + padding[summary.text]] = rows[summary.number]

    turns = steps + widths - 1
    longest_first = np.argsort(-turns)
    pair = longest_first.repeat(widths[longest_first])  # by machine word, as are the next
    part = ranges(np.zeros_like(widths), widths[longest_first])
    first_step, is_continued = (starts_of(steps) + padding)[pair] - part, (part + 1 < widths[pair]) * 1
    column, carry = np.full(len(pair), _FULL_WORD), np.zeros(len(pair) + 1, np.int64)
    still_running = (-turns[pair]).searchsorted(-np.arange(turns.max()))
    for turn, count in enumerate(still_running.tolist()):
        row = row_of_step[turn:].take(first_step[:count])
        after = next_column(column[:count], places.take(row + part[:count]), carry[:count])
        np.bitwise_and(after >> WORD_BITS, is_continued[:count], out=carry[1 : count + 1])
        np.bitwise_and(after, _FULL_WORD, out=column[:count])
    return np.bincount(pair, WORD_BITS - np.bitwise_count(column), len(pairs)).astype(np.int64)
