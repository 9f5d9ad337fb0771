from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.lda import TopicalMethod, TopicModel
from keybench.methods.keyphrase.shared.reference import rows_of
from keybench.methods.shared.graph import Damping, Window, pagerank, word_graph
from keybench.methods.state import State
from keybench.parameters import Adjustable
from keybench.text.corpus import Corpus

_WALKS_AT_ONCE = 50  # bounds the memory


@dataclass(frozen=True)
class TopicalPageRank(Portable, TopicalMethod):
    """One PageRank for each LDA topic, mixed by the document's topics (Liu et al., 2010).

    Walk z restarts at a word in proportion to P(z|word), and a word scores Σ_z P(z|document) R_z(word).
    """

    citations = ("liu2010",)
    window: Adjustable[Window] = 10
    damping: Adjustable[Damping] = 0.3

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        model, graph = state.derived(TopicModel.stored), word_graph(corpus, self.window, directed=True)
        row = rows_of(model.fingerprints, corpus.fingerprint[graph.first_token])
        mixture, item = model.topic_given_item(corpus), corpus.item[graph.first_token]
        scores = np.zeros(len(row))
        for first in range(0, mixture.shape[1], _WALKS_AT_ONCE):
            topics = slice(first, first + _WALKS_AT_ONCE)
            walks = pagerank(graph, model.topic_given_word[row, topics], self.damping)
            scores += (walks * mixture[item, topics]).sum(1)
        return candidates.sum_of_words(graph.per_token(scores))
