from dataclasses import dataclass

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.shared.graph import Damping, Graph, pagerank
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import pair_products, tfisf_vectors
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class LexRank(Portable, SentenceRanker):
    """PageRank over sentences, joined by their TF-IDF cosine (Erkan and Radev, 2004).

    Cosines above `threshold` are edges of weight 1. Without a threshold, the cosine is the weight.
    """

    citations = ("erkan2004",)
    threshold: Fraction | None = 0.1
    damping: Damping = 0.85

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        edges = pair_products(sentences, tfisf_vectors(sentences))
        if self.threshold is not None:
            edges.data[:] = edges.data > self.threshold
            edges.eliminate_zeros()
        return pagerank(Graph(edges, sentences.bounds), damping=self.damping)
