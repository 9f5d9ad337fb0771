from dataclasses import dataclass
from typing import Literal

import numpy as np

from keybench.arrays import Floats, Ints
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.reference import Reference
from keybench.methods.keyphrase.shared.relatedness import ClusteringMethod
from keybench.methods.keyphrase.shared.terms import content_words, kept_or_all
from keybench.methods.state import State
from keybench.parameters import Adjustable, Fraction
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class KeyCluster(Portable, ClusteringMethod):
    """Phrases that hold the exemplars of clusters of related words (Liu et al., 2009).

    A phrase scores its number of exemplars. Those without any are left out, as are single words that are in
    more than one reference document and more than `common_share` of them, unless that leaves no phrase.
    """

    citations = ("liu2009",)
    clustering: Adjustable[Literal["spectral", "hierarchical", "affinity_propagation"]] = "spectral"
    cluster_share: Adjustable[Fraction] = 2 / 3  # clusters for each word
    common_share: Adjustable[Fraction] = 0.01

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def terms(self, corpus: Corpus) -> Candidates:
        return content_words(corpus)

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        import scipy.linalg  # noqa: F401  # threadpool_limits reaches only the libraries that are loaded
        from threadpoolctl import threadpool_limits

        words, reference = self.terms(corpus), state.derived(Reference.stored)
        is_exemplar = np.zeros(len(words))
        with threadpool_limits(1):  # eigenvectors of equal eigenvalues turn on the last bit of a sum
            for chosen, related in self.related(words, reference):
                is_exemplar[chosen[self._exemplars(related)]] = 1
        marks = np.zeros(len(corpus.word))
        marks[words.occurrences.start] = is_exemplar[words.occurrences.candidate]
        exemplars = candidates.sum_of_words(marks)
        most_documents = max(self.common_share * reference.documents, 1)
        is_common = (candidates.length == 1) & (
            reference.documents_with(candidates.fingerprint) > most_documents
        )
        return np.where(kept_or_all((exemplars > 0) & ~is_common, candidates), exemplars, -np.inf)

    def _exemplars(self, related: Floats) -> Ints:
        from keybench.methods.keyphrase.shared import exemplars

        clusters = max(round(self.cluster_share * len(related)), 1)
        if not related.any():  # each word is a cluster of its own
            return np.arange(len(related))
        if self.clustering == "affinity_propagation":
            return exemplars.affinity_propagation(related)
        find = exemplars.spectral if self.clustering == "spectral" else exemplars.hierarchical
        return find(related, clusters)
