"""From scored sentences to summaries."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.data.tasks import Budget
from keybench.methods.base import Method, Summary
from keybench.methods.state import State
from keybench.methods.summary.shared.pool import Pool, pools
from keybench.methods.summary.shared.sentences import Sentences
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class SentenceRanker(Method):
    """A method that rates sentences."""

    task = "summaries"

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        """One score for each sentence, higher for better. Minus infinity leaves a sentence out."""
        raise NotImplementedError

    def choose(self, pool: Pool) -> Summary:
        """One item's summary. By default, each sentence in order of score, if it still fits."""
        return pool.summary(pool.fill())

    def pools(self, corpus: Corpus, state: State, budget: Budget) -> Iterator[Pool | Summary]:
        sentences = Sentences.of(corpus)
        return pools(
            sentences, self.score(corpus, sentences, state) if len(sentences) else np.zeros(0), budget
        )

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[Summary]:
        return [
            self.choose(pool) if isinstance(pool, Pool) else pool
            for pool in self.pools(corpus, state, budget)
        ]
