from dataclasses import dataclass

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.shared.graph import Damping
from keybench.methods.state import State
from keybench.parameters import Fraction, Weight
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class MultipartiteRank(Portable, KeyphraseMethod):
    """PageRank over candidates of different topics, favouring each topic's first (Boudin, 2018)."""

    citations = ("boudin2018",)
    candidates: CandidateSelection = CandidateSelection("longest_runs")
    similarity: Fraction = 0.26
    alpha: Weight = 1.1
    damping: Damping = 0.85

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        from keybench.methods.keyphrase.shared.topic_graphs import rank_multipartite
        from keybench.methods.keyphrase.shared.topics import find_topics

        topics = find_topics(candidates, self.similarity)
        return rank_multipartite(candidates, topics, self.alpha, self.damping)
