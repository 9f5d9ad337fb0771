from dataclasses import dataclass

from keybench.arrays import Fingerprints, Floats
from keybench.methods.base import Batch, Portable, Training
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
        return fit_document_frequencies(training.map(self._phrases))

    def _phrases(self, batch: Batch) -> tuple[int, Fingerprints]:
        return len(batch.corpus), self.candidates.select(batch.corpus).fingerprint

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        return candidates.count * inverse_document_frequency(state, candidates.fingerprint)
