"""ROUGE-Lsum's hits, for all pairs at once.

A lane is a summary sentence beside a reference sentence, with a column of bits as in `lcs`. Step t advances every
lane whose reference sentence has the t-th shared token of its summary sentence. Narrow lanes are machine words, and
wide ones Python integers, under the same code. Tokens are given by their index among the shared words.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keybench.arrays import Flags, Ints, owners
from keybench.metrics.rouge.arrays import join, ranks_in_runs, runs, starts_of
from keybench.metrics.rouge.lcs import WORD_BITS, Bits, next_column
from keybench.metrics.rouge.pairs import Pairs

_EXPONENT = 0x7FF << 52  # of a float
_NONE_YET, _UNSHARED = -1, -2


class _Matches(NamedTuple):
    """An entry for each summary token and each reference sentence that has it, in order of step."""

    lane: Ints
    places: Bits  # where the reference sentence has the token
    token: Ints  # the summary's
    first_token: Ints  # of the reference sentence
    steps: list[slice]
    lanes: int


def union_lcs_hits(pairs: Pairs, wanted: Flags) -> Ints:
    """By pair, the reference tokens that lie on their sentence's LCS with some summary sentence (Lin, 2004).

    A word counts no more often than the summary has it. Unwanted pairs get 0.
    """
    words, bounds = pairs.words, pairs.summaries.texts.sentence_bounds
    at = words.summary.at
    sentence = owners(bounds)[at]
    following = np.where(np.diff(at, append=0) == 1, np.arange(len(at)) + 1, _UNSHARED)
    following[at + 1 == bounds[1:][sentence]] = _NONE_YET

    word_cell = np.full(words.cell_bounds[-1], -1)  # by cell: if it lies on an LCS, the cell of its word
    for matches in _matches(pairs, sentence, wanted):
        taken = _trace_back(matches, following[matches.token])
        kept = (taken != 0).nonzero()[0]
        token = matches.token[kept]
        shift = words.shift[words.summary.text[token]]
        place = matches.first_token[kept] + _bits_below(taken[kept])
        word_cell[shift + place] = shift + words.summary.number[token]
    return words.clipped(np.bincount(word_cell + 1, minlength=len(word_cell) + 1)[1:])


def _matches(pairs: Pairs, summary_sentence: Ints, wanted: Flags) -> Iterator[_Matches]:
    """Those in narrow lanes, then those in wide ones."""
    words, references = pairs.words, pairs.references
    reference = pairs.reference_of.repeat(pairs.summaries.sentences)  # by summary sentence, as are the next
    lanes = references.sentences[reference]
    lane_shift = starts_of(lanes) - references.texts.first_sentence[reference]

    step = ranks_in_runs(summary_sentence)
    by_step = step.astype(np.min_scalar_type(step.max(initial=0))).argsort(kind="stable")
    sentence = owners(references.texts.sentence_bounds)[words.reference.at]
    widths = np.bincount(sentence)
    first_token, is_wide = starts_of(widths), (widths > WORD_BITS)[sentence]
    for kind, chosen in ((np.int64, ~is_wide), (object, is_wide)):
        at = chosen.nonzero()[0]
        if not len(at):
            continue
        has_lanes = np.zeros(len(references.lengths), bool)
        has_lanes[words.reference.text[at]] = True
        tokens = by_step[(wanted & has_lanes[pairs.reference_of])[words.summary.text][by_step]]

        by_word = np.sort(words.reference.number[at] << 32 | at)
        word, at = by_word >> 32, by_word & 0xFFFFFFFF
        owner = sentence[at]
        firsts = runs(word << 32 | owner)
        places = np.add.reduceat(1 << (at - first_token[owner]).astype(kind), firsts)
        i, j = join(word[firsts], words.summary.number[tokens], len(words))
        token, owner = tokens[i], owner[firsts][j]
        steps = [slice(*ends) for ends in pairwise([*runs(step[token]).tolist(), len(token)])]
        lane = lane_shift[summary_sentence[token]] + owner
        yield _Matches(lane, places[j], token, first_token[owner], steps, lanes.sum())


def _columns(matches: _Matches) -> list[Bits]:
    """After each step."""
    latest, columns = np.full(matches.lanes, -1, matches.places.dtype), []
    for step in matches.steps:
        lane = matches.lane[step]
        latest[lane] = column = next_column(latest[lane], matches.places[step])
        columns.append(column)
    return columns


def _trace_back(matches: _Matches, following: Ints) -> Bits:
    """By entry, the bit of the reference token that it is matched with on its lane's LCS, or 0.

    Which LCS matters, since they are united. This is the one that ROUGE-1.5.5 and rouge-score find: from the
    table's last cell take a match, or else go up while the value stays the same, or else go left.
    `following` is the summary token that stands right after the entry's.
    """
    open_rows, last_seen = np.full(matches.lanes, -1, matches.places.dtype), np.full(matches.lanes, _NONE_YET)
    taken = np.zeros_like(matches.places)
    for step, column in zip(reversed(matches.steps), reversed(_columns(matches)), strict=True):
        lane, places = matches.lane[step], matches.places[step]
        # If the following token has no match in the lane, its column was the same as this one, and the path
        # has already gone up in it as far as a rise, passing any match on the way.
        can_match_anywhere = last_seen[lane] == following[step]
        rows = open_rows[lane]
        stop = _highest_bit((~column | places * can_match_anywhere) & rows)
        taken[step] = match = stop & places
        open_rows[lane] = rows & (stop + stop - 1 - match)
        last_seen[lane] = matches.token[step]
    return taken


def _highest_bit(bits: Bits) -> Bits:
    if bits.dtype == object:
        return np.array([1 << each.bit_length() >> 1 for each in bits], object)
    # With no two neighbouring bits left, conversion to a float can't round up to the next power of two.
    return ((bits & ~(bits >> 1)).astype(float).view(np.int64) & _EXPONENT).view(float).astype(np.int64)


def _bits_below(bit: Bits) -> Ints:
    if bit.dtype == object:
        return np.array([each.bit_length() - 1 for each in bit], np.int64)
    return np.bitwise_count(bit - 1).astype(np.int64)
