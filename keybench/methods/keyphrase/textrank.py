from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats, ranks_per_segment
from keybench.data.tasks import Budget
from keybench.methods.base import Keyphrase, Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod, best_phrases
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.spans import runs
from keybench.methods.shared.graph import Damping, Window, pagerank, word_graph
from keybench.methods.state import State
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class TextRank(Portable, KeyphraseMethod):
    """PageRank over words that stand next to each other (Mihalcea and Tarau, 2004).

    With `top_share` (1/3 in the paper), phrases are runs of that share of the best words, and not candidates.
    """

    citations = ("mihalcea2004",)
    candidates: CandidateSelection = CandidateSelection("longest_runs")
    window: Window = 2
    damping: Damping = 0.85
    top_share: Fraction | None = None

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        graph = word_graph(corpus, self.window, weighted=False)
        return candidates.sum_of_words(graph.per_token(pagerank(graph, damping=self.damping)))

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[list[Keyphrase]]:
        if self.top_share is None:
            return super().predict(corpus, state, budget)
        graph = word_graph(corpus, self.window, weighted=False)
        scores, sizes = pagerank(graph, damping=self.damping), np.diff(graph.bounds)
        is_kept = ranks_per_segment(scores, graph.bounds) < np.repeat(np.ceil(sizes * self.top_share), sizes)
        kept_scores = graph.per_token(scores * is_kept)
        phrases = Candidates.of_spans(corpus, *runs(kept_scores > 0, corpus.starts_sentence))
        return best_phrases(phrases, phrases.sum_of_words(kept_scores), budget.size)
