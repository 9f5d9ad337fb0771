from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.shared.graph import Window
from keybench.methods.shared.reinforcement import reinforce
from keybench.methods.state import State
from keybench.methods.summary.shared.sentences import Sentences
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Reinforcement(Portable, KeyphraseMethod):
    """Words and sentences that raise each other's rank (Wan, Yang and Xiao, 2007)."""

    citations = ("wan2007",)
    window: Window = 5
    within: Fraction = 0.5

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        sentences = Sentences.of(corpus)
        per_token = np.zeros(len(corpus.word))
        per_token[sentences.words.tokens] = reinforce(sentences, self.window, self.within)[1][
            sentences.words.term
        ]
        return candidates.sum_of_words(per_token)
