from dataclasses import dataclass

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class FirstPhrases(Portable, KeyphraseMethod):
    """Candidates in order of first occurrence."""

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        return 1 / candidates.position
