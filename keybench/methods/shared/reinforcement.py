"""Words and sentences ranked together (Wan, Yang and Xiao, 2007)."""

import numpy as np
from scipy import sparse

from keybench.arrays import Floats, divide, segment_reduce, segment_sum
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.vectors import cosine_to_the_rest, scaled, shares, weighted

_TOLERANCE = 1e-6
_MOST_ROUNDS = 200


def word_similarity(sentences: Sentences, window: int) -> sparse.csr_array:
    """ln(N count(a, b) / (count(a) count(b))) where positive, for words fewer than `window` words apart."""
    words = sentences.words
    term, sentence = words.term.astype(np.int32), sentences.corpus.sentence[words.tokens]
    pairs = sparse.csr_array((len(words), len(words)))
    for lag in range(1, window):
        in_sentence = sentence[lag:] == sentence[:-lag]
        if not in_sentence.any():
            break
        near = np.flatnonzero(in_sentence & (term[lag:] != term[:-lag]))
        pairs += sparse.csr_array((np.ones(len(near)), (term[near], term[near + lag])), pairs.shape)
    total = segment_sum(words.frequency, words.bounds)[words.item]
    similarity = scaled(weighted(pairs + pairs.T, total / words.frequency), words.frequency)
    similarity.data = np.log(similarity.data).clip(min=0)
    return similarity


def reinforce(sentences: Sentences, window: int, within: float) -> tuple[Floats, Floats]:
    """The scores u of the sentences and v of `sentences.words`, each summing to 1 in an item.

    u ← a rn(U)' u + b rn(W')' v and v ← a rn(V)' v + b rn(W)' u, where a is `within`, b = 1 - a, and rn scales
    rows to sum to 1. U holds the sentences' cosines, V the words' similarities, and W each word's share of a
    sentence's TF-ISF. Each item stops on its own convergence.
    """
    words = sentences.words
    weights = weighted(words.counts, sentences.inverse_sentence_frequency)
    holds = scaled(weights, segment_sum(weights.data, weights.indptr))
    held_by, similar = holds.T.tocsr(), word_similarity(sentences, window)
    u, v = np.ones(len(sentences)), np.ones(len(words))
    to_sentences = divide(within, cosine_to_the_rest(sentences, u))
    to_words, to_holders = divide(within, similar @ v), divide(1 - within, held_by @ u)
    u, v = shares(u, sentences.bounds), shares(v, words.bounds)
    is_open = np.ones(len(sentences.corpus), bool)
    for _ in range(_MOST_ROUNDS):
        new_u = cosine_to_the_rest(sentences, u * to_sentences) + holds @ (v * to_holders)
        new_v = similar @ (v * to_words) + (1 - within) * (held_by @ u)
        new_u, new_v = shares(new_u, sentences.bounds), shares(new_v, words.bounds)
        change = np.maximum(
            segment_reduce(np.maximum, np.abs(new_u - u), sentences.bounds),
            segment_reduce(np.maximum, np.abs(new_v - v), words.bounds),
        )
        u, v = np.where(is_open[sentences.item], new_u, u), np.where(is_open[words.item], new_v, v)
        is_open &= change >= _TOLERANCE
        if not is_open.any():
            break
    return u, v
