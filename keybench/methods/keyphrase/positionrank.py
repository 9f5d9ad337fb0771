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
class PositionRank(Portable, KeyphraseMethod):
    """PageRank biased toward words that occur early and often (Florescu and Caragea, 2017)."""

    citations = ("florescu2017",)
    candidates: CandidateSelection = CandidateSelection(max_words=3)
    window: Window = 10
    damping: Damping = 0.85

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        graph = word_graph(corpus, self.window)
        teleport = graph.sum_over_occurrences(1 / corpus.position)
        return candidates.sum_of_words(graph.per_token(pagerank(graph, teleport, self.damping)))
