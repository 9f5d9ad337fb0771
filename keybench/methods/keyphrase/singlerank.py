from dataclasses import dataclass

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.shared.graph import Damping, Window, pagerank, word_graph
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class SingleRank(Portable, KeyphraseMethod):
    """PageRank over words, weighted by how often they share a window (Wan and Xiao, 2008)."""

    citations = ("wan2008",)
    candidates: CandidateSelection = CandidateSelection("longest_runs")
    window: Window = 10
    damping: Damping = 0.85

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        graph = word_graph(corpus, self.window)
        return candidates.sum_of_words(graph.per_token(pagerank(graph, damping=self.damping)))
