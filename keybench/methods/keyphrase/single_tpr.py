from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats, divide, segment_reduce
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.lda import TopicalMethod, TopicModel
from keybench.methods.keyphrase.shared.reference import rows_of
from keybench.methods.shared.graph import Damping, Window, pagerank, word_graph
from keybench.methods.state import State
from keybench.parameters import Adjustable
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class SingleTpr(Portable, TopicalMethod):
    """One PageRank, biased toward words whose LDA topics are the document's (Sterckx et al., 2015).

    The walk restarts at a word in proportion to the cosine of P(word|z) and P(z|document) over the topics z.
    Words that the model doesn't know get the document's smallest cosine.
    """

    citations = ("sterckx2015",)
    window: Adjustable[Window] = 10
    damping: Adjustable[Damping] = 0.85

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        model, graph = state.derived(TopicModel.stored), word_graph(corpus, self.window)
        row = rows_of(model.fingerprints, corpus.fingerprint[graph.first_token])
        item, is_known = corpus.item[graph.first_token], row < len(model.fingerprints)
        word, mixture = model.word_given_topic[row], model.topic_given_item(corpus)[item]
        cosine = divide(
            (word * mixture).sum(1), np.linalg.norm(word, axis=1) * np.linalg.norm(mixture, axis=1)
        )
        smallest = segment_reduce(np.minimum, np.where(is_known, cosine, 1.0), graph.bounds)
        teleport = np.where(is_known, cosine, smallest[item])
        return candidates.sum_of_words(graph.per_token(pagerank(graph, teleport, self.damping)))
