"""Summaries, each beside one reference, and the n-grams that they share."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from keybench.arrays import Ints, bounds_of_sizes, owners
from keybench.metrics.rouge.arrays import Texts, looked_up, sizes_of


class Grams(NamedTuple):
    """Occurrences of n-grams, in order: the token at which each starts, its text, and its number."""

    at: Ints
    text: Ints
    number: Ints


class SharedGrams:
    """The n-grams that a reference has in common with a summary beside it.

    An n-gram's number is the index of one of its occurrences in `reference`. So it has another number in each
    reference, and equal numbers are always a match. Each pair has a cell for each of its reference's occurrences.
    """

    def __init__(self, reference: Grams, summary: Grams, reference_of: Ints) -> None:
        """The n-grams come numbered in any way that keeps those of different references apart."""
        own, found = looked_up(reference.number, summary.number)
        is_found = np.zeros(len(own) + 1, bool)  # the last entry takes the -1 of those that were not
        is_found[found] = True
        shared, matched = is_found[own].nonzero()[0], (found >= 0).nonzero()[0]
        number = np.empty(len(own), np.int64)
        number[shared] = np.arange(len(shared))
        self.reference = Grams(reference.at[shared], reference.text[shared], number[own[shared]])
        self.summary = Grams(summary.at[matched], summary.text[matched], number[found[matched]])
        first, after = (self.reference.text.searchsorted(reference_of + step) for step in (0, 1))
        self.cell_bounds = bounds_of_sizes(after - first)
        self.shift = self.cell_bounds[:-1] - first  # by pair, from an occurrence's index to its cell

    def __len__(self) -> int:
        return len(self.reference.at)

    @cached_property
    def _summary_cells(self) -> Ints:
        return self.shift[self.summary.text] + self.summary.number

    @cached_property
    def _in_summary(self) -> Ints:
        """By cell, how often the pair's summary has the n-gram of that number."""
        return np.bincount(self._summary_cells, minlength=self.cell_bounds[-1])

    def clipped(self, counts: Ints) -> Ints:
        """By pair, the sum of its cells' counts, each no more than the summary's own."""
        running = bounds_of_sizes(np.minimum(counts, self._in_summary))
        return sizes_of(running[self.cell_bounds])

    def hits(self) -> Ints:
        """By pair, the sum over n-grams of the smaller of the two texts' counts."""
        in_reference = np.zeros(self.cell_bounds[-1], np.int64)
        in_reference[self._summary_cells] = np.bincount(self.reference.number)[self.summary.number]
        return self.clipped(in_reference)


class Side:
    """The references, or the summaries."""

    def __init__(self, texts: Texts) -> None:
        self.texts, self.bounds = texts, texts.bounds
        self.lengths, self.sentences = sizes_of(self.bounds), sizes_of(texts.first_sentence)  # by text

    def words(self, start: Ints) -> Grams:
        """Each text's words are numbered from its `start`."""
        text = owners(self.bounds)
        return Grams(np.arange(len(text)), text, start.repeat(self.lengths) + self.texts.term)

    def extended(self, grams: Grams, words: Grams, distances: range) -> Grams:
        """The n-grams that are followed, in their text, by one of the `words` at one of the distances."""
        word = np.full(self.bounds[-1] + distances[-1], -1)
        word[words.at] = words.number
        later = grams.at[:, None] + np.array(distances)  # (n-grams, distances)
        following = word[later]
        kept = np.flatnonzero((following >= 0) & (later < self.bounds[1:][grams.text, None]))
        gram = kept // len(distances)
        return Grams(grams.at[gram], grams.text[gram], grams.number[gram] << 32 | following.take(kept))

    def without_last(self, words: Grams) -> Grams:
        is_kept = words.at + 1 < self.bounds[1:][words.text]
        return Grams(*(column[is_kept] for column in words))


class Pairs:
    """A summary has a text for each of its pairs, while a reference serves all of its own."""

    def __init__(self, references: Texts, summaries: Texts, reference_of: Ints) -> None:
        self.references, self.summaries, self.reference_of = Side(references), Side(summaries), reference_of
        start = np.arange(len(self.references.lengths)) << 32
        self.words = self._shared(self.references.words(start), self.summaries.words(start[reference_of]))
        self._ngrams = [self.words]

    def __len__(self) -> int:
        return len(self.reference_of)

    def ngrams(self, n: int) -> SharedGrams:
        while len(self._ngrams) < n:
            distance = len(self._ngrams)
            self._ngrams.append(self._extended(self._ngrams[-1], range(distance, distance + 1)))
        return self._ngrams[n - 1]

    def skip_bigrams(self, gap: int) -> SharedGrams:
        return self._extended(self.words, range(1, gap + 2))

    def words_but_the_last(self) -> SharedGrams:
        return self._shared(
            self.references.without_last(self.words.reference),
            self.summaries.without_last(self.words.summary),
        )

    def _shared(self, reference: Grams, summary: Grams) -> SharedGrams:
        return SharedGrams(reference, summary, self.reference_of)

    def _extended(self, grams: SharedGrams, distances: range) -> SharedGrams:
        return self._shared(
            self.references.extended(grams.reference, self.words.reference, distances),
            self.summaries.extended(grams.summary, self.words.summary, distances),
        )
