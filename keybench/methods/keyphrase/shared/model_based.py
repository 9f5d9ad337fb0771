"""What the methods that rate candidates with a pretrained model have in common."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keybench.arrays import Flags, Floats
from keybench.data.tasks import Budget
from keybench.methods.base import Keyphrase, Keyphrases
from keybench.methods.keyphrase.shared.base import KeyphraseMethod, best_phrases
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.model_based import TRUNCATED, ModelMethod
from keybench.methods.state import State
from keybench.text.corpus import Corpus
from keybench.text.markup import HIDDEN


class Passage(NamedTuple):
    """An item that has candidates."""

    item: int
    text: str  # on one line, without markup
    candidates: slice


@dataclass(frozen=True)
class ModelRanker(ModelMethod, KeyphraseMethod):
    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def rate(self, passages: list[Passage], candidates: Candidates) -> Iterator[tuple[Floats, bool]]:
        """For each passage: its candidates' scores, and whether it was too long to read in full."""
        raise NotImplementedError

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        return self._rated(corpus, candidates)[0]

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[list[Keyphrase]]:
        candidates = self.candidates.select(corpus)
        scores, is_cut = self._rated(corpus, candidates)
        ranked = best_phrases(candidates, scores, budget.size)
        return [
            Keyphrases(each, (TRUNCATED,) if cut else ()) for each, cut in zip(ranked, is_cut, strict=True)
        ]

    def _rated(self, corpus: Corpus, candidates: Candidates) -> tuple[Floats, Flags]:
        passages = [
            Passage(item, " ".join(corpus.wordings[item].replace(HIDDEN, "").split()), slice(first, after))
            for item, (first, after) in enumerate(pairwise(candidates.bounds.tolist()))
            if after > first
        ]
        scores, is_cut = np.zeros(len(candidates)), np.zeros(len(corpus), bool)
        for passage, rated in zip(passages, self.rate(passages, candidates) if passages else (), strict=True):
            scores[passage.candidates], is_cut[passage.item] = rated
        return scores, is_cut
