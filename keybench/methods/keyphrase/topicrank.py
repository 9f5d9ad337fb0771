from dataclasses import dataclass
from typing import Literal

import numpy as np

from keybench.arrays import Floats, Ints
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.shared.graph import Damping
from keybench.methods.state import State
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class TopicRank(Portable, KeyphraseMethod):
    """PageRank over clusters of similar candidates, with one phrase from each (Bougouin et al., 2013)."""

    citations = ("bougouin2013",)
    candidates: CandidateSelection = CandidateSelection("longest_runs")
    similarity: Fraction = 0.25
    damping: Damping = 0.85
    representative: Literal["first", "frequent", "central"] = "first"

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        from keybench.methods.keyphrase.shared.topic_graphs import rank_topics
        from keybench.methods.keyphrase.shared.topics import find_topics

        topics = find_topics(candidates, self.similarity)
        rank = rank_topics(candidates, topics, self.damping)
        merit: dict[str, Floats | Ints] = {
            "first": np.zeros(len(candidates)),
            "frequent": candidates.count,
            "central": topics.centrality,
        }
        scores = np.full(len(candidates), -np.inf)
        scores[topics.best_members(merit[self.representative])] = rank
        return scores
