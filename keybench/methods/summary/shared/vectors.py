"""Sentences as sparse vectors, and the products of all pairs of them."""

import numpy as np
from scipy import sparse

from keybench.arrays import Floats, Ints, divide, owners, segment_sum
from keybench.errors import InputError
from keybench.methods.summary.shared.sentences import Sentences

MOST_PAIRS = 40_000_000


def weighted(rows: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Each column times its weight."""
    return sparse.csr_array((rows.data * weights[rows.indices], rows.indices, rows.indptr), rows.shape)


def scaled(rows: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
    """Each row over its total. Rows whose total is 0 become 0."""
    data = divide(rows.data, totals[owners(rows.indptr)])
    return sparse.csr_array((data, rows.indices, rows.indptr), rows.shape)


def row(rows: sparse.csr_array, number: int) -> Floats:
    """One row as a dense vector, without the overhead of SciPy's indexing."""
    entries = slice(*rows.indptr[number : number + 2])
    dense = np.zeros(rows.shape[1])
    dense[rows.indices[entries]] = rows.data[entries]
    return dense


def unit_length(rows: sparse.csr_array) -> sparse.csr_array:
    return scaled(rows, np.sqrt(segment_sum(rows.data**2, rows.indptr)))


def tfisf_vectors(sentences: Sentences) -> sparse.csr_array:
    """Word counts times inverse sentence frequency, at unit length."""
    return sentences.corpus.shared(
        tfisf_vectors,
        lambda: unit_length(weighted(sentences.words.counts, sentences.inverse_sentence_frequency)),
    )


def shares(values: np.ndarray, bounds: Ints) -> Floats:
    """Scaled to sum to 1 in each segment."""
    return divide(values, segment_sum(values, bounds)[owners(bounds)])


def cosine_to_the_rest(sentences: Sentences, values: Floats) -> Floats:
    """Σ_j cosine(i, j) values_j over the other sentences of i's item, in linear time."""
    # Without the words that no two sentences share, an isolated sentence gets exactly 0.
    vectors, own = sentences.corpus.shared(cosine_to_the_rest, lambda: _shared_part(sentences))
    return (vectors @ (vectors.T @ values) - own * values).clip(min=0)


def _shared_part(sentences: Sentences) -> tuple[sparse.csr_array, Floats]:
    vectors = weighted(tfisf_vectors(sentences), sentences.words.sentence_frequency > 1)
    return vectors, segment_sum(vectors.data**2, vectors.indptr)


def pair_products(sentences: Sentences, vectors: sparse.csr_array) -> sparse.csr_array:
    """(sentences, words) to (sentences, sentences), with 0 on the diagonal and between items."""
    words, count = sentences.words, np.diff(sentences.bounds)
    pairs = np.minimum(count**2, segment_sum(words.sentence_frequency**2, words.bounds))
    if pairs.max() > MOST_PAIRS:
        item = int(pairs.argmax())
        raise InputError(
            f"The text that starts {sentences.texts[sentences.bounds[item]][:40]!r} has {count[item]:,} "
            f"sentences, with up to {pairs[item]:,} pairs that share a word; a sentence graph holds at most "
            f"{MOST_PAIRS:,}. Split the text, or use a method without a graph, such as centroid or coverage."
        )
    products = vectors @ vectors.T
    rows = np.repeat(np.arange(len(sentences), dtype=np.int32), np.diff(products.indptr))
    products.data[products.indices == rows] = 0
    return products
