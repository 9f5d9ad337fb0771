from dataclasses import dataclass

import numpy as np

from keybench.arrays import Fingerprints, Floats, bounds_of_sizes, divide, ranks_per_segment, segment_sum
from keybench.methods.base import Batch, Portable, Training
from keybench.methods.keyphrase.shared.base import CountingMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.terms import count_outside
from keybench.methods.shared.frequencies import Frequencies, fit_document_frequencies
from keybench.methods.state import State
from keybench.parameters import Adjustable, Count, Positive, Weight
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class KpMiner(Portable, CountingMethod):
    """TF-IDF of frequent, early n-grams, with a boost for compounds (El-Beltagy and Rafea, 2009).

    A phrase is eligible if it occurs `least_count` times, first within `cutoff` words. It weighs count * idf.
    A compound counts as seen in one document, and is boosted by min(sigma, eligible / (alpha * compounds)).
    Occurrences inside one of the `refined` best phrases are then discounted.
    The other phrases follow, scoring -1 / (1 + weight), so that a short text has some too.
    """

    citations = ("elbeltagy2009",)
    candidates: CandidateSelection = CandidateSelection("ngrams", max_words=5, min_characters=3)
    least_count: Adjustable[Positive] = 3
    cutoff: Adjustable[Positive] = 400
    alpha: Adjustable[Weight] = 2.3
    sigma: Adjustable[Weight] = 3.0
    refined: Adjustable[Count] = 10

    def fit(self, training: Training) -> State:
        return fit_document_frequencies(training.map(self._words))

    def _words(self, batch: Batch) -> tuple[int, Fingerprints]:
        found = self.candidates.select(batch.corpus)
        return len(batch.corpus), found.fingerprint[found.length == 1]

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        count, item, bounds = candidates.count, candidates.item, candidates.bounds
        words_before = bounds_of_sizes(corpus.is_word)
        place = words_before[candidates.start] - words_before[corpus.item_bounds[item]]
        is_eligible, is_compound = (count >= self.least_count) & (place < self.cutoff), candidates.length > 1

        eligible = segment_sum(count * is_eligible, bounds)
        compounds = self.alpha * segment_sum(count * (is_eligible & is_compound), bounds)
        boost = np.where(compounds > 0, np.minimum(divide(eligible, compounds), self.sigma), self.sigma)
        seen_in = Frequencies.stored(state, "documents_with").of(candidates.fingerprint) * ~is_compound
        rarity = np.log((max(state.get("documents", 0), 1) + 2) / (np.maximum(seen_in, 1) + 1))
        rarity[is_compound] *= boost[item[is_compound]]

        def ranked(weight: Floats) -> Floats:
            return np.where(is_eligible, weight, -1 / (1 + weight))

        is_best = ranks_per_segment(ranked(count * rarity), bounds) < self.refined
        return ranked(count_outside(candidates, is_best & is_eligible) * rarity)
