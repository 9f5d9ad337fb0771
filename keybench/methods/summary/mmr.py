from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats, rounded, segment_sum
from keybench.methods.base import Portable, Summary
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import row, tfisf_vectors
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Mmr(Portable, SentenceRanker):
    """Maximal marginal relevance: like the whole text, unlike the summary (Carbonell and Goldstein, 1998).

    The next sentence has the highest λ cos(s, text) - (1 - λ) max cos(s, chosen), where λ is `relevance`.
    """

    citations = ("carbonell1998",)
    relevance: Fraction = 0.5

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        words = sentences.words
        text = words.frequency * sentences.inverse_sentence_frequency
        text /= np.sqrt(segment_sum(text**2, words.bounds))[words.item]
        return tfisf_vectors(sentences) @ text

    def choose(self, pool: Pool) -> Summary:
        vectors, _ = pool.rows(tfisf_vectors(pool.sentences))
        closest = np.zeros(len(pool))

        def rescore(taken: int) -> Floats:
            np.maximum(closest, vectors @ row(vectors, taken), out=closest)
            return rounded(self.relevance * pool.scores - (1 - self.relevance) * closest)

        return pool.summary(pool.fill(rescore))
