from dataclasses import dataclass, replace

import numpy as np

from keybench.arrays import Floats, divide, rounded, segment_reduce, segment_sum
from keybench.methods.base import Portable, Summary
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import row, shares
from keybench.text.corpus import Corpus


def _probabilities(sentences: Sentences) -> Floats:
    words = sentences.words
    return sentences.corpus.shared(_probabilities, lambda: shares(words.frequency, words.bounds))


@dataclass(frozen=True)
class SumBasic(Portable, SentenceRanker):
    """Sentences of frequent words, which count less once they are used (Nenkova and Vanderwende, 2005).

    Of the sentences that hold the most probable word, take the one with the highest mean word probability,
    and square its words' probabilities.
    """

    citations = ("nenkova2005",)

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        counts = sentences.words.counts
        return divide(counts @ _probabilities(sentences), counts.sum(axis=1))

    def choose(self, pool: Pool) -> Summary:
        counts, words = pool.rows(pool.sentences.words.counts)
        probability, lengths = _probabilities(pool.sentences)[words], segment_sum(counts.data, counts.indptr)
        is_left = np.ones(len(pool), bool)

        def scores() -> Floats:
            top = segment_reduce(np.maximum, probability[counts.indices], counts.indptr) * is_left
            return (top == top.max()) + rounded(divide(counts @ probability, lengths))  # a mean is at most 1

        def rescore(taken: int) -> Floats:
            is_left[taken] = False
            probability[row(counts, taken) > 0] **= 2
            return scores()

        return pool.summary(replace(pool, scores=scores()).fill(rescore))
