from dataclasses import dataclass

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.shared.graph import Window
from keybench.methods.shared.reinforcement import reinforce
from keybench.methods.state import State
from keybench.methods.summary.shared.base import SentenceRanker
from keybench.methods.summary.shared.sentences import Sentences
from keybench.parameters import Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class Reinforcement(Portable, SentenceRanker):
    """Sentences and words that raise each other's rank (Wan, Yang and Xiao, 2007)."""

    citations = ("wan2007",)
    window: Window = 5
    within: Fraction = 0.5

    def score(self, corpus: Corpus, sentences: Sentences, state: State) -> Floats:
        return reinforce(sentences, self.window, self.within)[0]
