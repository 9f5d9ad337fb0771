from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.state import State
from keybench.models import encoder
from keybench.parameters import Fraction, Positive
from keybench.text.corpus import Corpus

# Names and revisions.
_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)


@dataclass(frozen=True)
class EmbedRank(Portable, KeyphraseMethod):
    """Cosine between the embeddings of a phrase and of its document (Bennani-Smires et al., 2018).

    With a `diversity` d, phrases are chosen in turn by maximal marginal relevance:
    (1 - d) cos(phrase, document) - d max(0, the largest cosine with a phrase already chosen).
    """

    citations = ("bennanismires2018",)
    extra = ("embedding", "sentence_transformers")
    model: str | None = None  # a name on the hub, or a folder; None: a small model for the language
    diversity: Fraction = 0.0
    threads: Positive = 1

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def outside_inputs(self) -> Any:
        return None if self.model is None else encoder.version(self.model)

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        if self.model is None:
            model = encoder.load(*(_ENGLISH if corpus.language == "en" else _MULTILINGUAL), None)
        else:
            model = encoder.load(self.model, None, self.outside_inputs())
        scores = np.zeros(len(candidates))
        for item, (first, after) in zip(corpus.items, pairwise(candidates.bounds.tolist()), strict=True):
            if after > first:
                whole, phrases = encoder.embed(model, item.text, candidates.texts[first:after], self.threads)
                scores[first:after] = marginal_relevance(phrases, phrases @ whole, self.diversity)
        return scores


def marginal_relevance(vectors: Floats, relevance: Floats, diversity: float) -> Floats:
    """Each unit vector's value at the turn at which it is chosen. The values never rise from turn to turn."""
    if not diversity:
        return relevance
    waiting, overlap, values = (1 - diversity) * relevance, np.zeros(len(vectors)), np.zeros(len(vectors))
    for _ in vectors:
        marginal = waiting - diversity * overlap
        best = marginal.argmax()
        values[best], waiting[best] = marginal[best], -np.inf
        overlap = np.maximum(overlap, vectors @ vectors[best])
    return values
