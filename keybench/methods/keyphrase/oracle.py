from dataclasses import dataclass

import numpy as np

from keybench.data.tasks import Budget
from keybench.methods.base import Batch, Keyphrase, Oracle, Portable
from keybench.methods.keyphrase.shared.base import best_phrases
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.labels import match_gold
from keybench.metrics.phrases import PhraseNormalizer


@dataclass(frozen=True)
class KeyphraseOracle(Portable, Oracle):
    """The gold found among the candidates: the ceiling for any method that ranks them."""

    task = "keyphrases"
    candidates: CandidateSelection = CandidateSelection()

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def predict_from_gold(
        self, batch: Batch, budget: Budget, gold_stemmer: str | None
    ) -> list[list[Keyphrase]]:
        candidates = self.candidates.select(batch.corpus)
        normalizer = PhraseNormalizer(batch.corpus.language, gold_stemmer)
        place = match_gold(candidates, batch.documents, normalizer)
        matches = np.flatnonzero(place >= 0)
        # A second alternative of the same gold phrase would count as a miss.
        _, first = np.unique(candidates.item[matches] << 32 | place[matches], return_index=True)
        scores = np.full(len(candidates), -np.inf)
        scores[matches[first]] = 1
        return best_phrases(candidates, scores, budget.size)
