import json
from collections.abc import Sized
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from keybench.arrays import Fingerprints, Floats
from keybench.methods.base import Batch, Portable, Training
from keybench.methods.keyphrase.shared.base import CountingMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.collection import collection_evidence, to_count
from keybench.methods.keyphrase.shared.evidence import Evidence, Phrases, text_evidence
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.shared.frequencies import fit_document_frequencies
from keybench.methods.state import State
from keybench.text.corpus import Corpus

WEIGHTS_FILE = Path(__file__).with_name("salience.json")  # `make weights` writes it
_SHORT, _LONG = 150, 6000  # tokens: an abstract and a paper


@dataclass(frozen=True)
class Salience(Portable, CountingMethod):
    """A weighted sum of a phrase's repetition, place and form, with built-in weights for every language.

    Each piece of evidence has one weight for short texts and one for long ones.
    What other documents say about the phrase counts too, where there are any.
    """

    tuned_on = (
        "inspec",
        "kp20k_sample",
        "semeval2010",
        "kpcrowd",
        "csl",
        "news_ru",
        "abstracts_fr",
        "papers_es",
    )
    candidates: CandidateSelection = CandidateSelection("terms", max_words=5)

    @property
    def uses_tags(self) -> bool:
        return True

    def fit(self, training: Training) -> State:
        if isinstance(training.documents, Sized) and len(training.documents) == 1:  # it has no others
            return State()
        return fit_document_frequencies(training.map(self._counted))

    def _counted(self, batch: Batch) -> tuple[int, Fingerprints]:
        return len(batch.corpus), to_count(self.candidates.select(batch.corpus))

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        found = evidence(candidates, state)
        values = np.array(list(found.values()), float)
        weights = np.array([_weights()[name] for name in found])
        # Not a matrix product, whose last digits would depend on the batch.
        for_short, for_long = np.einsum("ec,el->lc", values, weights)
        return for_short + (for_long - for_short) * longness(candidates)


def evidence(candidates: Candidates, state: State) -> Evidence:
    phrases = Phrases(candidates)
    return text_evidence(phrases) | (collection_evidence(phrases, state) if "documents" in state else {})


def longness(candidates: Candidates) -> Floats:
    """Of each candidate's text: from 0 to 1, with the logarithm of its length."""
    sizes = np.minimum(np.maximum(candidates.corpus.item_sizes, _SHORT), _LONG)
    return (np.log(sizes / _SHORT) / np.log(_LONG / _SHORT))[candidates.item]


@cache
def _weights() -> dict[str, list[float]]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))
