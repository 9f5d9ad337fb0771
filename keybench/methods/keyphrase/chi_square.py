from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from keybench.arrays import Flags, Floats, Ints, divide, segment_reduce
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.state import State
from keybench.parameters import Fraction, Positive
from keybench.text.corpus import Corpus

MOST_FREQUENT_TERMS = 100  # clustering is cubic in these
_TERMS_AT_ONCE = 20_000  # bounds the memory


@dataclass(frozen=True)
class ChiSquare(Portable, KeyphraseMethod):
    """Terms whose co-occurrence with the frequent terms is most biased (Matsuo and Ishizuka, 2004).

    A term w scores Σ_c (f(w, c) - n(w) p(c))² / (n(w) p(c)) over the clusters c of frequent terms, where f
    counts the sentences that they share. With `sentence_length`, n(w) is the number of terms in w's sentences
    and p(c) the share of all terms in c's. Without it, n(w) = Σ_c f(w, c) and p(c) is c's share of the
    frequent terms' occurrences. `robust` leaves the largest summand out.
    """

    citations = ("matsuo2004",)
    candidates: CandidateSelection = CandidateSelection(max_words=4)
    least_phrase_count: Positive = 1  # lowered for an item in which no phrase of several words reaches it
    frequent_share: Fraction = 0.3
    sentence_length: bool = True
    robust: bool = True
    cluster: bool = True

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        is_word = candidates.length == 1
        most = segment_reduce(np.maximum, candidates.count * ~is_word, candidates.bounds)
        is_term = is_word | (candidates.count >= np.minimum(most, self.least_phrase_count)[candidates.item])
        terms = candidates.only(is_term)
        places = terms.occurrences.candidate, corpus.sentence[terms.occurrences.start]
        counts = sparse.csr_array(
            (np.ones(len(places[0])), places), shape=(len(terms), len(corpus.sentence_bounds) - 1)
        )
        items = zip(pairwise(terms.bounds.tolist()), pairwise(corpus.item_sentences.tolist()), strict=True)
        scores = np.full(len(candidates), -np.inf)
        scores[is_term] = np.concatenate(
            [
                self._score_item(counts[first:after, start:end], terms.count[first:after])
                for (first, after), (start, end) in items
                if after > first
            ]
        )
        return scores

    def _score_item(self, counts: sparse.csr_array, count: Ints) -> Floats:
        """`counts` is (terms, sentences), and `count` its row sums."""
        by_count = np.argsort(-count, kind="stable")
        needed = np.searchsorted(np.cumsum(count[by_count]), self.frequent_share * count.sum()) + 1
        if len(count) < self.robust + 2:  # too few terms to measure a bias
            return count.astype(np.float64)
        frequent = by_count[: np.clip(needed, self.robust + 2, MOST_FREQUENT_TERMS)]
        sentence_length, holds = np.bincount(counts.indices, counts.data, counts.shape[1]), counts.sign()
        held = holds[frequent].toarray()
        cluster = _clusters(held) if self.cluster else np.arange(len(frequent))
        if cluster.max() < self.robust + 1:  # too few clusters to be biased toward some of them
            cluster = np.arange(len(frequent))
        members = (cluster == np.arange(cluster.max() + 1)[:, None]) @ held  # (clusters, sentences)
        is_present = members > 0
        shared = holds @ sparse.csr_array(is_present.T.astype(np.float64))
        if self.sentence_length:
            share = is_present @ sentence_length / count.sum()
        else:
            share = np.bincount(cluster, count[frequent]) / count[frequent].sum()
        own_cluster, alone = np.full(len(count), -1), np.zeros(len(count))
        own_cluster[frequent], alone[frequent] = cluster, (held * (members[cluster] == 1)).sum(1)
        has_peers, context = np.bincount(cluster) > 1, holds @ sentence_length

        scores = []
        for first in range(0, len(count), _TERMS_AT_ONCE):
            rows = slice(first, first + _TERMS_AT_ONCE)
            is_own = own_cluster[rows, None] == np.arange(len(share))
            observed = shared[rows].toarray() - is_own * alone[rows, None]  # no term co-occurs with itself
            expected = np.outer(context[rows] if self.sentence_length else observed.sum(1), share)
            summands = divide((observed - expected) ** 2, expected) * (has_peers | ~is_own)
            scores.append(np.sort(summands)[:, :-1].sum(1) if self.robust else summands.sum(1))
        return np.concatenate(scores)


def _clusters(held: Floats) -> Ints:
    """From (frequent terms, sentences): groups in which every two terms occur alike, or together.

    Each term joins the first group that will have it. Chains of such pairs would join all of a paper's terms.
    """
    together = held @ held.T
    sentences = together.diagonal().copy()
    np.fill_diagonal(together, 0)
    attract = held.shape[1] * together > 2 * np.outer(sentences, sentences)  # mutual information above ln 2
    is_apart = ~(attract | _are_alike(together))
    cluster = np.zeros(len(held), np.int64)
    for term in range(1, len(held)):
        objections = np.bincount(cluster[:term], is_apart[term, :term], minlength=cluster.max() + 2)
        cluster[term] = objections.argmin()
    return cluster


def _are_alike(together: Floats) -> Flags:
    """Whether the Jensen-Shannon divergence of two terms' co-occurrences is below 0.05 ln 2."""
    from scipy.special import entr

    rows = divide(together, together.sum(1, keepdims=True))
    entropy, has_any = entr(rows).sum(1), rows.any(1)
    divergence = entr((rows[:, None] + rows) / 2).sum(2) - (entropy[:, None] + entropy) / 2
    return (divergence < 0.05 * np.log(2)) & np.outer(has_any, has_any)
