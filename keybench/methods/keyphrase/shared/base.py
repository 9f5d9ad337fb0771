"""From scored candidates to ranked phrases."""

from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from keybench.arrays import Floats, bounds_of_sizes, ranges, rounded, top_per_segment
from keybench.collector import collector_paused
from keybench.data.tasks import Budget
from keybench.methods.base import Keyphrase, Learns, Method
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class KeyphraseMethod(Method):
    """A method that rates candidates."""

    task = "keyphrases"
    candidates: CandidateSelection = CandidateSelection()

    @property
    def uses_tags(self) -> bool:
        return True

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        """One score for each candidate, higher for better. Minus infinity leaves a candidate out."""
        raise NotImplementedError

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[list[Keyphrase]]:
        candidates = self.candidates.select(corpus)
        scores = self.score(corpus, candidates, state) if len(candidates) else np.zeros(0)
        return best_phrases(candidates, scores, budget.size)


@dataclass(frozen=True)
class CountingMethod(KeyphraseMethod):
    """A method that fits counts over texts, and needs tags only if its candidates do."""

    @property
    def learns(self) -> Learns:
        return "texts"

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags


@collector_paused()
def best_phrases(candidates: Candidates, scores: Floats, top: int) -> list[list[Keyphrase]]:
    """Each item's `top` best candidates. Ties go to the one that occurs first."""
    scores = np.asarray(scores, np.float64)
    if scores.shape != (len(candidates),):
        raise ValueError(f"score() must return one number for each of the {len(candidates)} candidates.")
    scores = rounded(scores)
    chosen, bounds = top_per_segment(scores, candidates.bounds, top)
    corpus, occurrences, count = candidates.corpus, candidates.occurrences, candidates.count
    by_candidate = np.argsort(occurrences.candidate, kind="stable")
    shown = by_candidate[ranges(bounds_of_sizes(count)[chosen], count[chosen])]
    first, last = occurrences.start[shown], occurrences.start[shown] + occurrences.length[shown] - 1
    all_spans = tuple(zip(corpus.start[first].tolist(), corpus.end[last].tolist(), strict=True))
    spans = [all_spans[start:end] for start, end in pairwise(bounds_of_sizes(count[chosen]).tolist())]
    texts = corpus.texts_of(candidates.start[chosen], candidates.start[chosen] + candidates.length[chosen])
    # Without Keyphrase's own constructor, which is written in Python and would take a tenth of a method's time.
    phrases: list[Any] = list(
        map(tuple.__new__, repeat(Keyphrase), zip(texts, scores[chosen].tolist(), spans, strict=True))
    )
    return [phrases[start:end] for start, end in pairwise(bounds.tolist())]
