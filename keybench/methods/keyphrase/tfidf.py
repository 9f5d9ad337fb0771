from dataclasses import dataclass

from keybench.arrays import Floats
from keybench.methods.base import Portable, Training
from keybench.methods.keyphrase.shared.base import CountingMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.shared.frequencies import fit_document_frequencies, inverse_document_frequency
from keybench.methods.state import State
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class TfIdf(Portable, CountingMethod):
    """Phrase frequency times inverse document frequency (Spärck Jones, 1972)."""

    citations = ("sparckjones1972",)

    def fit(self, training: Training) -> State:
        return fit_document_frequencies(
            (len(corpus), self.candidates.select(corpus).fingerprint) for corpus, _ in training
        )

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        return candidates.count * inverse_document_frequency(state, candidates.fingerprint)
