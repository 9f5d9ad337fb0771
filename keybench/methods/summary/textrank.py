from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.shared.graph import Damping, Graph, pagerank
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import pair_products
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class TextRank(Portable, SentenceRanker):
    """PageRank over sentences, joined by the words that they share (Mihalcea and Tarau, 2004).

    An edge weighs shared words / (ln length_i + ln length_j).
    """

    citations = ("mihalcea2004",)
    damping: Damping = 0.85

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        edges = pair_products(sentences, sentences.words.presence)
        log_length = np.log(sentences.length.clip(min=2))  # two sentences of one word would divide by 0
        denominator = np.repeat(log_length, np.diff(edges.indptr))
        denominator += log_length[edges.indices]
        edges.data /= denominator
        return pagerank(Graph(edges, sentences.bounds), damping=self.damping)
