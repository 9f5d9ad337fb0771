"""A batch's sentences, and the content words that they hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from keybench.arrays import (
    Fingerprints,
    Floats,
    Ints,
    bounds_of_owners,
    number_by_first_use,
    owners,
    segment_sum,
    within,
)
from keybench.text.corpus import Corpus
from keybench.text.vocabulary import number_strings


@dataclass(frozen=True)
class Terms:
    """Words or word pairs, numbered by first occurrence. Each item has its own, so items share no column."""

    counts: sparse.csr_array  # (sentences, terms)
    bounds: Ints  # each item's first term, and then the total
    first_token: Ints  # of each term
    tokens: Ints  # the tokens at which a term occurs
    term: Ints  # the term at each of those

    @classmethod
    def at(cls, corpus: Corpus, tokens: Ints, keys: Fingerprints) -> "Terms":
        """Tokens of one item that have the same fingerprint are occurrences of one term."""
        term, first = number_by_first_use(within(keys, corpus.item[tokens]))
        places = corpus.sentence[tokens].astype(np.int32), term.astype(np.int32)
        shape = len(corpus.sentence_bounds) - 1, len(first)
        counts = sparse.csr_array((np.ones(len(tokens)), places), shape=shape)
        bounds = bounds_of_owners(corpus.item[tokens[first]], len(corpus))
        return cls(counts, bounds, tokens[first], tokens, term)

    def __len__(self) -> int:
        return len(self.first_token)

    @cached_property
    def item(self) -> Ints:
        return owners(self.bounds)

    @cached_property
    def frequency(self) -> Ints:
        """Occurrences in the item."""
        return np.bincount(self.term, minlength=len(self))

    @cached_property
    def sentence_frequency(self) -> Ints:
        return np.bincount(self.counts.indices, minlength=len(self))

    @cached_property
    def presence(self) -> sparse.csr_array:
        """`counts`, as 0 or 1."""
        return self.counts.sign()


@dataclass(eq=False, repr=False)
class Sentences:
    """Arrays have one entry for each sentence of the batch, in order."""

    corpus: Corpus

    @classmethod
    def of(cls, corpus: Corpus) -> "Sentences":
        return corpus.shared("sentences", lambda: cls(corpus))

    def __len__(self) -> int:
        return len(self.corpus.sentence_bounds) - 1

    @property
    def bounds(self) -> Ints:
        """Each item's first sentence, and then the total."""
        return self.corpus.item_sentences

    @cached_property
    def item(self) -> Ints:
        return owners(self.bounds)

    @cached_property
    def texts(self) -> list[str]:
        """The author's wording, on one line."""
        return self.corpus.texts_of(self.corpus.sentence_bounds[:-1], self.corpus.sentence_bounds[1:])

    @cached_property
    def source(self) -> Ints:
        """Which text it is in, counting through the batch. A cluster has several texts."""
        corpus = self.corpus
        in_item = np.array([part.source for part in corpus.parts], np.int64)
        in_item = in_item[corpus.part[corpus.sentence_bounds[:-1]]]
        return number_by_first_use(in_item * len(corpus) + self.item)[0]

    @cached_property
    def position(self) -> Ints:
        """Its place in its own text, from 0."""
        return np.arange(len(self)) - np.searchsorted(self.source, self.source)

    @cached_property
    def length(self) -> Ints:
        """Words and numbers, stop words included."""
        return self.sum_over_tokens(self.corpus.is_word)

    @cached_property
    def wording(self) -> Ints:
        """The same number for sentences that differ at most in case, inflection and punctuation."""
        stems = self.corpus.stem[self.corpus.is_word].tobytes().decode("latin-1")
        ends = (self.length.cumsum() * self.corpus.stem.itemsize).tolist()
        return number_strings(stems[start:end] for start, end in pairwise([0, *ends]))[1]

    @cached_property
    def words(self) -> Terms:
        """The stems of the words that are not stop words."""
        tokens = np.flatnonzero(self.corpus.is_word & ~self.corpus.is_stop)
        return Terms.at(self.corpus, tokens, self.corpus.fingerprint[tokens])

    @cached_property
    def inverse_sentence_frequency(self) -> Floats:
        """1 + ln(S / S_t) for each of `words`: the item has S sentences, and S_t of them hold the word."""
        return 1 + np.log(np.diff(self.bounds)[self.words.item] / self.words.sentence_frequency)

    def joined(self, lines: Mapping[int, str]) -> str:
        """{sentence: wording} as a summary, in the order of the texts.

        The first text whose opening sentence is there goes to the front, since that sentence sets the scene.
        """
        ordered = sorted(lines)
        opener = next((self.source[sentence] for sentence in ordered if self.position[sentence] == 0), -1)
        ordered.sort(key=lambda sentence: self.source[sentence] != opener)
        return "\n".join(lines[sentence] for sentence in ordered)

    def first_in_source(self, terms: Terms) -> Ints:
        """The occurrences of `terms` that are the first of their term in their text."""
        source = self.source[self.corpus.sentence[terms.tokens]]
        return number_by_first_use(source * len(terms) + terms.term)[1]

    def item_mean(self, values: np.ndarray) -> Floats:
        """(sentences,) to the mean over each sentence's item."""
        return segment_sum(values, self.bounds)[self.item] / np.diff(self.bounds)[self.item]

    def sum_over_tokens(self, values: np.ndarray) -> np.ndarray:
        """(tokens,) to (sentences,)."""
        return segment_sum(values, self.corpus.sentence_bounds)
