"""How alike the sentences of a pool are."""

from typing import Literal

from keybench.arrays import Floats
from keybench.methods.summary.shared.pool import Pool
from keybench.methods.summary.shared.senses import sense_similarities
from keybench.methods.summary.shared.vectors import tfisf_vectors, unit_length

Similarity = Literal["cosine", "tfidf", "wordnet"]

THRESHOLDS: dict[Similarity, float] = {"cosine": 0.35, "tfidf": 0.2, "wordnet": 0.3}


def similarities(pool: Pool, kind: Similarity) -> Floats:
    """(members, members), from 0 to 1: the cosine of word counts or of TF-IDF vectors, or by WordNet."""
    if kind == "wordnet":
        return sense_similarities(pool.sentences.corpus, pool.members)
    rows, _ = pool.rows(pool.sentences.words.counts if kind == "cosine" else tfisf_vectors(pool.sentences))
    vectors = unit_length(rows)
    return (vectors @ vectors.T).toarray()
