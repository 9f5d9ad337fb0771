from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from keybench.arrays import Fingerprints, Floats, segment_sum
from keybench.data.model import Document
from keybench.methods.base import Batch, Portable, Training
from keybench.methods.keyphrase.shared.base import CountingMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.terms import Terms
from keybench.methods.shared.frequencies import Frequencies
from keybench.methods.shared.sampling import draw
from keybench.methods.state import State
from keybench.text.corpus import Corpus

_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 200_000, 50_000_000


@dataclass(frozen=True)
class LanguageModel(Portable, CountingMethod):
    """Phraseness plus informativeness, as divergences between language models (Tomokiyo and Hurst, 2003).

    With δ(p, q) = p log2(p / q), phraseness is δ(the phrase's share of the document, the product of its
    words' shares). Informativeness is δ(document, background), of that product (`unigram`) or of the phrase's
    own share (`ngram`). A background share is (count + 1) / (words + both sides' distinct entries).
    """

    citations = ("tomokiyo2003",)
    informativeness: Literal["unigram", "ngram"] = "unigram"

    def fit(self, training: Training) -> State:
        sizes = []

        def occurrences(documents: list[Document]) -> Iterator[Fingerprints]:
            for words, found in replace(training, documents=documents).map(self._occurrences):
                sizes.append(words)
                yield found

        sample = draw(training.documents, training.seed, _SAMPLE_CHARACTERS, _SAMPLE_DOCUMENTS)
        background = Frequencies.count(occurrences(sample.documents))
        return State(background.entries("background") | sample.report("The background is"), words=sum(sizes))

    def _occurrences(self, batch: Batch) -> tuple[int, Fingerprints]:
        """The number of words, and each occurrence of what the background counts."""
        corpus, words = batch.corpus, int(batch.corpus.is_word.sum())
        if self.informativeness == "unigram":
            return words, corpus.fingerprint[corpus.is_word]
        found = self.candidates.select(corpus)
        return words, found.fingerprint[found.occurrences.candidate]

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        """Probabilities are held as their logarithms to base 2."""
        terms, background = Terms.of(corpus, corpus.is_word), Frequencies.stored(state, "background")
        words = segment_sum(terms.count, terms.bounds)
        smoothed_words = state.get("words", 0) + len(background.counts) + np.diff(terms.bounds)
        as_phrase = np.log2(candidates.count / words[candidates.item])
        as_words = candidates.sum_of_words(terms.per_token(np.log2(terms.count / words[terms.item])))
        phraseness = np.where(candidates.length > 1, _divergence(as_phrase, as_words), 0)
        if self.informativeness == "ngram":
            usual = np.log2((background.of(candidates.fingerprint) + 1) / smoothed_words[candidates.item])
            return phraseness + _divergence(as_phrase, usual)
        usual = np.log2(
            (background.of(corpus.fingerprint[terms.first_token]) + 1) / smoothed_words[terms.item]
        )
        return phraseness + _divergence(as_words, candidates.sum_of_words(terms.per_token(usual)))


def _divergence(log_p: Floats, log_q: Floats) -> Floats:
    return np.exp2(log_p) * (log_p - log_q)
