from dataclasses import dataclass
from typing import Literal

import numpy as np

from keybench.arrays import Floats, bounds_of_sizes, divide, ranges
from keybench.data.tasks import Budget
from keybench.methods.base import Keyphrase, Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod, best_phrases
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.spans import with_repeated
from keybench.methods.keyphrase.shared.terms import Terms
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Rake(Portable, KeyphraseMethod):
    """Stretches between stop words, by their words' degree over frequency (Rose et al., 2010).

    A word's degree is the summed length of the candidates at its occurrences. With `adjoin`, two candidates
    that stand twice in the same order, with the same stop words between them, form one more.
    """

    citations = ("rose2010",)
    candidates: CandidateSelection = CandidateSelection("chunks")
    word_score: Literal["ratio", "degree", "frequency"] = "ratio"
    adjoin: bool = True

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        return candidates.sum_of_words(self._word_scores(candidates))

    def predict(self, corpus: Corpus, state: State, budget: Budget) -> list[list[Keyphrase]]:
        if not self.adjoin or self.candidates.kind != "chunks" or self.candidates.allowed is not None:
            return super().predict(corpus, state, budget)
        chunks = self.candidates.select(corpus)
        phrases = _with_adjoined(chunks, self.candidates.max_words)
        return best_phrases(phrases, phrases.sum_of_words(self._word_scores(chunks)), budget.size)

    def _word_scores(self, candidates: Candidates) -> Floats:
        """One for each token; 0 for stop words."""
        corpus, length = candidates.corpus, candidates.occurrences.length
        terms, tokens = Terms.of(corpus, corpus.is_content), ranges(candidates.occurrences.start, length)
        frequency = terms.sum_over_occurrences(np.bincount(tokens, minlength=len(corpus.word)))
        degree = terms.sum_over_occurrences(np.bincount(tokens, np.repeat(length, length), len(corpus.word)))
        scores = {"ratio": divide(degree, frequency), "degree": degree, "frequency": frequency}
        return terms.per_token(scores[self.word_score])


def _with_adjoined(chunks: Candidates, max_words: int) -> Candidates:
    """The chunks, and each pair of them that is joined by stop words alone at least twice."""
    corpus, start, length = chunks.corpus, chunks.occurrences.start, chunks.occurrences.length
    end, others_before = start + length, bounds_of_sizes(~corpus.is_stop)
    joined_length = end[1:] - start[:-1]
    is_pair = (
        (others_before[start[1:]] == others_before[end[:-1]])
        & (corpus.sentence[start[1:]] == corpus.sentence[start[:-1]])
        & (joined_length <= max_words)
    )
    pairs = start[:-1][is_pair], joined_length[is_pair]
    return Candidates.of_spans(corpus, *with_repeated(corpus, (start, length), pairs))
