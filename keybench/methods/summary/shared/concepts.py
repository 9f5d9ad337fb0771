"""Concepts: the words and adjacent word pairs that a summary can share with a reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from keybench.arrays import Fingerprints, Flags, Floats, Ints, bounds_of_sizes, divide, owners, within
from keybench.data.model import Document
from keybench.errors import InputError
from keybench.methods.base import Training
from keybench.methods.shared.frequencies import Frequencies
from keybench.methods.shared.sampling import draw
from keybench.methods.summary.shared.sentences import Sentences, Terms
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus

MOST_TRAINING_CHARACTERS = 4_000_000
_FIRST_OF_PAIR = np.uint64(0xC2B2AE3D27D4EB4F)


def _occurrences(corpus: Corpus) -> tuple[Ints, Ints, Fingerprints]:
    """The first token, last token and fingerprint of each word and pair, in order. Punctuation is skipped."""
    words = np.flatnonzero(corpus.is_word)
    following = np.roll(words, -1)
    is_pair = (following > words) & (corpus.sentence[following] == corpus.sentence[words])
    exists = np.column_stack([np.ones(len(words), bool), is_pair])
    first, last = words.repeat(exists.sum(axis=1)), np.column_stack([words, following])[exists]
    head = np.where(first < last, corpus.fingerprint[first] * _FIRST_OF_PAIR, np.uint64(0))
    return first, last, head + corpus.fingerprint[last]


@dataclass(frozen=True, eq=False)
class Concepts:
    """Arrays have one entry for each concept, unless they say otherwise."""

    sentences: Sentences
    terms: Terms
    last: Ints  # the last token of each occurrence; `terms.tokens` has the first
    example: Ints  # the first occurrence
    fingerprint: Fingerprints

    @classmethod
    def of(cls, corpus: Corpus) -> "Concepts":
        def build() -> "Concepts":
            first, last, fingerprints = _occurrences(corpus)
            terms = Terms.at(corpus, first, fingerprints)
            example = np.searchsorted(np.maximum.accumulate(terms.term), np.arange(len(terms)))
            return cls(Sentences.of(corpus), terms, last, example, fingerprints[example])

        return corpus.shared("concepts", build)

    @cached_property
    def sentence(self) -> Ints:
        """Of each occurrence."""
        return self.sentences.corpus.sentence[self.last]

    @cached_property
    def is_pair(self) -> Flags:
        return self.last[self.example] > self.terms.first_token

    @cached_property
    def words(self) -> Ints:
        """(2, concepts): the concepts of the first and the last word."""
        is_word = self.terms.tokens == self.last
        of_token = np.zeros(len(self.sentences.corpus.word), np.int64)
        of_token[self.last[is_word]] = self.terms.term[is_word]
        return of_token[np.stack([self.terms.first_token, self.last[self.example]])]

    def mean(self, values: np.ndarray) -> Floats:
        """(occurrences,) to (concepts,)."""
        return np.bincount(self.terms.term, values, len(self.terms)) / self.terms.frequency

    def count_in_references(self, documents: Sequence[Document]) -> Floats:
        """The mean over the item's references."""
        references = [document.references() for document in documents]
        counts = np.array([len(texts) for texts in references], np.int64)
        items = [
            Document("", (" ".join(text.split()),)).item("summaries")
            for texts in references
            for text in texts
        ]
        corpus = cast(Analyzer, self.sentences.corpus.analyzer).analyze(items)
        first, _, fingerprints = _occurrences(corpus)
        found = Frequencies.count([within(fingerprints, owners(bounds_of_sizes(counts))[corpus.item[first]])])
        return divide(found.of(within(self.fingerprint, self.terms.item)), counts[self.terms.item])


def training_concepts(training: Training) -> tuple[list[tuple[Concepts, Floats]], str]:
    """Each batch's concepts with their counts in the references, and a note on how much was read."""
    sample = draw(filter(Document.references, training.documents), training.seed, MOST_TRAINING_CHARACTERS)
    batches = []
    for corpus, batch in training.analyze(sample.documents):
        concepts = Concepts.of(corpus)
        batches.append((concepts, concepts.count_in_references(batch)))
    if not any(counts.any() for _, counts in batches):
        raise InputError(
            "No training summary shares a word with its text, so there is nothing to learn from. "
            "Check that the training data has summaries, in the language of its texts."
        )
    return batches, f"Trained on {sample.describe('training items that have a summary')}."
