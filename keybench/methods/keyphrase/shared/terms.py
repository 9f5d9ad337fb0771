"""Each item's distinct words, and where phrases lie within one another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keybench.arrays import Flags, Floats, Ints, bounds_of_owners, number_by_first_use, segment_sum
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Terms:
    """The distinct stems of some of each item's tokens, in order of first occurrence."""

    corpus: Corpus
    tokens: Ints  # the tokens that belong to a term
    term: Ints  # the term of each of those
    first_token: Ints  # of each term

    @classmethod
    def of(cls, corpus: Corpus, chosen: Flags) -> "Terms":
        tokens = np.flatnonzero(chosen)
        stem = corpus.item[tokens] * len(corpus.vocabulary.stems) + corpus.stem[tokens]
        term, first = number_by_first_use(2 * stem + corpus.is_stop[tokens])  # "one" is stemmed to "on"
        return cls(corpus, tokens, term, tokens[first])

    def __len__(self) -> int:
        return len(self.first_token)

    @cached_property
    def item(self) -> Ints:
        return self.corpus.item[self.first_token]

    @cached_property
    def bounds(self) -> Ints:
        """Each item's first term, and then the total."""
        return bounds_of_owners(self.item, len(self.corpus))

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.term, minlength=len(self))

    def sum_over_occurrences(self, values: Floats | Ints | Flags) -> Floats:
        """(tokens,) to (terms,)."""
        return np.bincount(self.term, values[self.tokens], len(self)).astype(np.float64)

    def per_token(self, values: Floats | Ints | Flags) -> Floats:
        """(terms,) to (tokens,), with 0 for the other tokens."""
        spread = np.zeros(len(self.corpus.word))
        spread[self.tokens] = values[self.term]
        return spread


def content_words(corpus: Corpus) -> Candidates:
    """Each content word as a phrase of one word."""
    return CandidateSelection("ngrams", max_words=1, min_characters=1).select(corpus)


def kept_or_all(kept: Flags, candidates: Candidates) -> Flags:
    """`kept`, but all of an item's candidates if it would be left with none."""
    return kept | (segment_sum(kept, candidates.bounds) == 0)[candidates.item]


def count_outside(candidates: Candidates, is_host: Flags) -> Floats:
    """How often each candidate occurs other than inside a longer candidate that `is_host`."""
    occurrences = candidates.occurrences
    start, end = occurrences.start, occurrences.start + occurrences.length
    hosts = np.flatnonzero(is_host[occurrences.candidate])
    reach = np.zeros(len(candidates.corpus.word) + 1, np.int64)  # [t + 1]: the furthest end from t
    np.maximum.at(reach, start[hosts] + 1, end[hosts])
    is_inside = (reach[start + 1] > end) | (np.maximum.accumulate(reach)[start] >= end)
    return np.bincount(occurrences.candidate, ~is_inside, len(candidates)).astype(np.float64)
