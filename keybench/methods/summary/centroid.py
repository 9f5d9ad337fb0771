from dataclasses import dataclass

import numpy as np

from keybench.arrays import Fingerprints, Floats, divide, rounded, segment_reduce
from keybench.methods.base import Batch, Learns, Portable, Summary, Training
from keybench.methods.shared.frequencies import fit_document_frequencies, inverse_document_frequency
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import row
from keybench.parameters import Adjustable, Weight
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Centroid(Portable, SentenceRanker):
    """Closeness to the TF-IDF centroid, position, and overlap with the first sentence (Radev et al., 2004).

    A sentence scores C + position P + first_sentence F, each scaled to at most 1 in the item. It then loses
    `redundancy` times the best score times its highest word overlap, 2 shared / (n + m), with a chosen one.
    """

    citations = ("radev2004",)
    position: Adjustable[Weight] = 0.5
    first_sentence: Adjustable[Weight] = 0.25
    redundancy: Adjustable[Weight] = 1.0

    @property
    def learns(self) -> Learns:
        return "texts"

    def fit(self, training: Training) -> State:
        return fit_document_frequencies(training.map(_words_of_texts))

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        def scaled(values: Floats) -> Floats:
            return divide(values, segment_reduce(np.maximum, values, sentences.bounds)[sentences.item])

        words = sentences.words
        centroid = words.frequency * inverse_document_frequency(state, corpus.fingerprint[words.first_token])
        earliness = 1 - sentences.position / np.bincount(sentences.source)[sentences.source]
        first = words.counts[np.arange(len(sentences)) - sentences.position]
        return (
            scaled(words.presence @ centroid)
            + self.position * earliness
            + self.first_sentence * scaled((words.counts * first).sum(axis=1))
        )

    def choose(self, pool: Pool) -> Summary:
        presence, _ = pool.rows(pool.sentences.words.presence)
        lengths, overlap = np.diff(presence.indptr), np.zeros(len(pool))

        def rescore(taken: int) -> Floats:
            shared = presence @ row(presence, taken)
            np.maximum(overlap, divide(2 * shared, lengths + lengths[taken]), out=overlap)
            return rounded(pool.scores - self.redundancy * pool.scores[0] * overlap)

        return pool.summary(pool.fill(rescore))


def _words_of_texts(batch: Batch) -> tuple[int, Fingerprints]:
    sentences = Sentences.of(batch.corpus)
    tokens = sentences.words.tokens[sentences.first_in_source(sentences.words)]
    return int(np.sum(sentences.position == 0)), batch.corpus.fingerprint[tokens]
