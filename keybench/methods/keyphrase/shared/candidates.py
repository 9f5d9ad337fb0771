"""The phrases that a method may return, as spans of a corpus's tokens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keybench.arrays import (
    Fingerprints,
    Flags,
    Floats,
    Ints,
    bounds_of_owners,
    bounds_of_sizes,
    number_by_first_use,
    ranges,
    segment_sum,
    within,
)
from keybench.text.corpus import Corpus


def span_fingerprints(corpus: Corpus, start: Ints, length: Ints) -> Fingerprints:
    """A 64-bit hash of each span's stems, the same in every batch and every run."""
    fingerprints = corpus.fingerprint[start]
    longer = np.arange(len(start))
    for place in range(1, length.max(initial=0)):
        longer = longer[length[longer] > place]
        token = start[longer] + place
        shift = corpus.vocabulary.stem_shift[corpus.stem[token]]
        fingerprints[longer] = fingerprints[longer] * shift + corpus.fingerprint[token]
    return fingerprints


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Spans in text order."""

    start: Ints  # first token
    length: Ints  # in tokens
    candidate: Ints


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each item's distinct phrases, in order of first occurrence. Variants with the same stems are one.

    Arrays have one entry for each candidate; `start` and `length` are those of its first occurrence.
    """

    corpus: Corpus
    occurrences: Occurrences
    start: Ints
    length: Ints
    fingerprint: Fingerprints

    @classmethod
    def of_spans(cls, corpus: Corpus, start: Ints, length: Ints) -> "Candidates":
        """From spans sorted by start and then by length."""
        fingerprints = span_fingerprints(corpus, start, length)
        candidate, first = number_by_first_use(within(fingerprints, corpus.item[start]))
        return cls(
            corpus, Occurrences(start, length, candidate), start[first], length[first], fingerprints[first]
        )

    def __len__(self) -> int:
        return len(self.start)

    def only(self, kept: Flags) -> "Candidates":
        old = self.occurrences
        stays = kept[old.candidate]
        occurrences = Occurrences(
            old.start[stays], old.length[stays], (np.cumsum(kept) - 1)[old.candidate[stays]]
        )
        return Candidates(
            self.corpus, occurrences, self.start[kept], self.length[kept], self.fingerprint[kept]
        )

    @cached_property
    def item(self) -> Ints:
        return self.corpus.item[self.start]

    @cached_property
    def bounds(self) -> Ints:
        """Each item's first candidate, and then the total."""
        return bounds_of_owners(self.item, len(self.corpus))

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.occurrences.candidate, minlength=len(self))

    @cached_property
    def position(self) -> Ints:
        """Of the first occurrence in its item, in tokens from 1."""
        return self.corpus.position[self.start]

    @cached_property
    def tokens(self) -> Ints:
        """The tokens of all first occurrences, end to end, with `token_bounds` as their bounds."""
        return ranges(self.start, self.length)

    @cached_property
    def token_bounds(self) -> Ints:
        return bounds_of_sizes(self.length)

    @cached_property
    def longer_counts(self) -> tuple[Ints, Ints]:
        """For each occurrence, the count of the commonest longer phrase that ends with it, and that starts with it."""
        start, length, count = (
            self.occurrences.start,
            self.occurrences.length,
            self.count[self.occurrences.candidate],
        )
        found = []
        for edge in (start + length - 1, start):
            by_length = np.zeros((length.max(initial=0) + 1, len(self.corpus.word)), np.int32)
            by_length[length - 1, edge] = count
            found.append(np.maximum.accumulate(by_length[::-1])[::-1][length, edge])
        return found[0], found[1]

    @cached_property
    def texts(self) -> list[str]:
        """The author's wording at the first occurrence."""
        return self.corpus.texts_of(self.start, self.start + self.length)

    def sum_of_words(self, values: Floats) -> Floats:
        """(tokens,) to (candidates,)."""
        return segment_sum(values[self.tokens], self.token_bounds)
