"""Topics by latent Dirichlet allocation, for the methods that bias PageRank with them."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from scipy import sparse

from keybench.arrays import Fingerprints, Floats
from keybench.methods.base import Learns, Training
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.reference import Reference, rows_of
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.terms import content_words
from keybench.methods.shared.sampling import draw
from keybench.methods.state import State
from keybench.parameters import Adjustable, Positive, Range
from keybench.text.corpus import Corpus

_SAMPLE_CHARACTERS = 20_000_000
_STEPS_PER_DOCUMENT = 20  # a fixed number, so that a document's topics never depend on its batch


class TopicModel(NamedTuple):
    """Tables have a row for each of the sorted `fingerprints`, and then one for unknown words."""

    fingerprints: Fingerprints
    word_given_topic: Floats  # 0 for unknown words
    topic_given_word: Floats  # uniform for unknown words

    @classmethod
    def stored(cls, state: State) -> "TopicModel":
        """One topic without words if the method was not fitted."""
        counts = state.get("word_topic_counts", np.zeros((0, 1))).astype(np.float64)
        unknown = np.ones((1, counts.shape[1]))
        return cls(
            state.get("fingerprints", np.zeros(0, np.uint64)),
            np.vstack([counts / counts.sum(0), 0 * unknown]),
            np.vstack([counts / counts.sum(1, keepdims=True), unknown / unknown.size]),
        )

    def topic_given_item(self, corpus: Corpus) -> Floats:
        """(items, topics), by variational inference with the topics held fixed and a prior of 1 / topics.

        A step shares each word among the topics as P(w|z) exp ψ(γ_z), and sets γ to the prior plus these.
        """
        from scipy.special import digamma

        words = content_words(corpus)
        words = words.only(rows_of(self.fingerprints, words.fingerprint) < len(self.fingerprints))
        likelihood = self.word_given_topic[rows_of(self.fingerprints, words.fingerprint)]
        topics, sizes = likelihood.shape[1], np.diff(words.bounds)
        shares = sparse.csr_array(
            (np.ones(len(words)), np.arange(len(words)), words.bounds), shape=(len(corpus), len(words))
        )
        gamma = np.ones((len(corpus), topics))
        for _ in range(_STEPS_PER_DOCUMENT):
            weight = np.exp(digamma(gamma))
            shares.data = words.count / np.einsum("wz,wz->w", likelihood, np.repeat(weight, sizes, axis=0))
            gamma = 1 / topics + weight * (shares @ likelihood)
        return gamma / gamma.sum(1, keepdims=True)


@dataclass(frozen=True)
class TopicalMethod(KeyphraseMethod):
    """A method that fits LDA on the most widespread stems of a sample of the training texts."""

    candidates: Adjustable[CandidateSelection] = CandidateSelection()
    topics: Annotated[int, Range(1, 1500)] = 50
    vocabulary: Positive = 20_000
    passes: Positive = 10
    sample: Positive = 5_000  # documents

    @property
    def learns(self) -> Learns:
        return "texts"

    def fit(self, training: Training) -> State:
        sample = draw(training.documents, training.seed, _SAMPLE_CHARACTERS, self.sample)
        reference = Reference.of(training.analyze(sample.documents), content_words)
        by_spread = np.argsort(-reference.documents_with(reference.fingerprints), kind="stable")
        kept = np.sort(by_spread[: self.vocabulary])
        if not len(kept):
            return State()
        from sklearn.decomposition import LatentDirichletAllocation
        from threadpoolctl import threadpool_limits

        lda = LatentDirichletAllocation(
            self.topics,
            doc_topic_prior=1 / self.topics,
            topic_word_prior=1 / self.topics,
            max_iter=self.passes,
            max_doc_update_iter=_STEPS_PER_DOCUMENT,
            random_state=np.random.RandomState(np.random.MT19937(training.seed)),
        )
        with threadpool_limits(1):  # sums round differently with the number of threads
            lda.fit(reference.counts[kept].T)
        counts = np.ascontiguousarray(lda.components_.T, np.float32)
        return State(
            sample.report("The topics were fitted on"),
            fingerprints=reference.fingerprints[kept],
            word_topic_counts=counts,
        )
