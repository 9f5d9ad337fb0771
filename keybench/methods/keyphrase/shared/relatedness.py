"""How related a document's words or phrases are, for the methods that cluster them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from scipy import sparse

from keybench.arrays import Floats, Ints, divide, ranges
from keybench.methods.base import Learns, Training
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.reference import Reference, rows_of
from keybench.methods.shared.graph import Window
from keybench.methods.shared.sampling import draw
from keybench.methods.state import State
from keybench.parameters import Adjustable, Range
from keybench.text.corpus import Corpus

_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 20_000, 20_000_000


@dataclass(frozen=True)
class ClusteringMethod(KeyphraseMethod):
    """A method that clusters each item's `max_terms` most frequent terms, which bounds its time and memory.

    `cooccurrence` counts a pair's occurrences in the item that are fewer than `window` tokens apart.
    The other measures are over the N documents of the reference corpus, of which n(a) hold the term a:
    `cosine` of the TF-IDF vectors; `pmi`, log2(N n(a, b) / (n(a) n(b))) or 0 if less; `ngd`, exp(-distance).
    """

    relatedness: Adjustable[Literal["cooccurrence", "cosine", "pmi", "ngd"]] = "cooccurrence"
    window: Adjustable[Window] = 10
    max_terms: Adjustable[Annotated[int, Range(1, 2000)]] = 200

    @property
    def learns(self) -> Learns:
        return "texts"

    def terms(self, corpus: Corpus) -> Candidates:
        """What is clustered."""
        raise NotImplementedError

    def fit(self, training: Training) -> State:
        sample = draw(training.documents, training.seed, _SAMPLE_CHARACTERS, _SAMPLE_DOCUMENTS)
        reference = Reference.of(training.analyze(sample.documents), self.terms)
        return State(reference.entries() | sample.report("Terms were counted in"))

    def related(self, terms: Candidates, reference: Reference) -> Iterator[tuple[Ints, Floats]]:
        """For each item with terms: those to cluster, most frequent first, and a square of relatedness."""
        occurrences = terms.occurrences
        spans = np.searchsorted(occurrences.start, terms.corpus.item_bounds).tolist()
        row = rows_of(reference.fingerprints, terms.fingerprint)
        for (first, after), (start, end) in zip(
            pairwise(terms.bounds.tolist()), pairwise(spans), strict=True
        ):
            if first == after:
                continue
            chosen = np.argsort(-terms.count[first:after], kind="stable")[: self.max_terms]
            if self.relatedness == "cooccurrence":
                number = np.full(after - first, -1)
                number[chosen] = np.arange(len(chosen))
                term = number[occurrences.candidate[start:end] - first]
                square = _cooccurrence(term[term >= 0], occurrences.start[start:end][term >= 0], self.window)
            else:
                square = _OVER_REFERENCE[self.relatedness](reference.counts[row[first + chosen]])
            np.fill_diagonal(square, 0)
            yield first + chosen, square


def _cooccurrence(term: Ints, offset: Ints, window: int) -> Floats:
    """From each occurrence's term, and its sorted offset."""
    size, following = term.max() + 1, np.arange(1, len(term) + 1)
    counts = np.zeros(size * size)
    near = np.searchsorted(offset, offset + window) - following
    for part in np.array_split(np.arange(len(term)), near.sum() // 5_000_000 + 1):  # bounds the memory
        pairs = np.repeat(term[part], near[part]) * size + term[ranges(following[part], near[part])]
        counts += np.bincount(pairs, minlength=size * size)
    square = counts.reshape(size, size)
    return square + square.T


def _products(rows: sparse.csr_array) -> Floats:
    rows = rows.astype(np.float64)
    return (rows @ rows.T).toarray()


def _cosine(counts: sparse.csr_array) -> Floats:
    """A term's IDF scales its whole vector, and so cancels."""
    products = _products(counts)
    return divide(products, np.sqrt(np.outer(products.diagonal(), products.diagonal())))


def _pmi(counts: sparse.csr_array) -> Floats:
    both = _products(counts.sign())
    return np.log2(divide(counts.shape[1] * both, np.outer(both.diagonal(), both.diagonal())).clip(min=1))


def _ngd(counts: sparse.csr_array) -> Floats:
    """The distance is (ln max(n(a), n(b)) - ln n(a, b)) / (ln N - ln min(n(a), n(b)))."""
    both = _products(counts.sign())
    log_both = np.log(both.clip(min=1))
    each = log_both.diagonal()
    distance = divide(
        np.maximum.outer(each, each) - log_both,
        np.log(max(counts.shape[1], 1)) - np.minimum.outer(each, each),
    )
    return np.exp(-distance) * (both > 0)


_OVER_REFERENCE = {"cosine": _cosine, "pmi": _pmi, "ngd": _ngd}
