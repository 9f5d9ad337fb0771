import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from keybench.arrays import Flags, Floats
from keybench.errors import SetupError
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.model_based import ModelRanker, Passage
from keybench.models.hub import Checkpoint

if TYPE_CHECKING:
    from keybench.models.transformer import Transformer


@dataclass(frozen=True)
class MdeRank(ModelRanker):
    """How far masking a phrase moves the embedding of its document (Zhang et al., 2022).

    A text's embedding is the maximum over its tokens' vectors. A phrase scores 1 - cos(masked text, text).
    """

    citations = ("zhang2022",)
    version = "1"
    english_model = Checkpoint("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
    multilingual_model = Checkpoint(
        "google-bert/bert-base-multilingual-cased", "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
    )
    batch = 1  # one document's masked copies fill many of the model's batches

    def rate(self, passages: list[Passage], candidates: Candidates) -> Iterator[tuple[Floats, bool]]:
        corpus = candidates.corpus
        model = self.loaded(corpus.language)
        mask = model.tokenizer.mask_token_id
        if mask is None:
            raise SetupError(f"mderank needs a model with a mask token, such as BERT. {self.model} has none.")
        for passage in passages:
            ids, offsets, is_cut = model.encode_with_offsets(passage.text)
            read = passage.text[: offsets.max(initial=0) + 1]
            is_masked = np.array(
                [
                    _tokens_of(phrase, read, offsets, is_spaced=bool(corpus.vocabulary.space))
                    for phrase in candidates.texts[passage.candidates]
                ]
            )
            is_ranked = is_masked.any(axis=1)
            whole, *masked = _embeddings(model, [ids, *np.where(is_masked[is_ranked], mask, ids)])
            scores = np.full(len(is_masked), -np.inf)
            scores[is_ranked] = [1 - vector @ whole for vector in masked]
            yield scores, is_cut


def _tokens_of(phrase: str, text: str, offsets: np.ndarray, is_spaced: bool) -> Flags:
    """Which tokens belong to an occurrence of the phrase in any case, even within a longer phrase."""
    pattern = re.escape(" ".join(phrase.split()))
    if is_spaced:
        pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
    spans = np.array([found.span() for found in re.finditer(pattern, text, re.IGNORECASE)]).reshape(-1, 2)
    overlaps = (offsets[:, :1] < spans[:, 1]) & (offsets[:, 1:] > spans[:, 0])  # (tokens, occurrences)
    return overlaps.sum(axis=1) > 0


def _embeddings(model: "Transformer", rows: list[np.ndarray]) -> Floats:
    vectors = model.pooled(rows, "max").astype(np.float64)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
