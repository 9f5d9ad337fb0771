from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.diversity import marginal_relevance
from keybench.methods.keyphrase.shared.model_based import ModelRanker, Passage
from keybench.methods.model_based import EmbeddingMethod
from keybench.parameters import Fraction


@dataclass(frozen=True)
class EmbedRank(EmbeddingMethod, ModelRanker):
    """Cosine between the embeddings of a phrase and of its document (Bennani-Smires et al., 2018).

    With a `diversity` d, phrases are chosen in turn by maximal marginal relevance:
    (1 - d) cos(phrase, document) - d max(0, the largest cosine with a phrase already chosen).
    """

    citations = ("bennanismires2018",)
    version = "1"

    diversity: Fraction = 0.0

    def rate(self, passages: list[Passage], candidates: Candidates) -> Iterator[tuple[Floats, bool]]:
        encoder = self.loaded(candidates.corpus.language)
        phrases = encoder.embed(candidates.texts)
        documents = encoder.embed_whole([passage.text for passage in passages])
        for passage, document in zip(passages, documents, strict=True):
            yield self._scores(phrases[passage.candidates], document), False

    def _scores(self, phrases: Floats, document: Floats) -> Floats:
        if not self.diversity:
            return phrases @ document
        scores = np.zeros(len(phrases))
        for index, value in marginal_relevance(
            phrases, phrases @ document, self.diversity, least_overlap=0.0
        ):
            scores[index] = value
        return scores
