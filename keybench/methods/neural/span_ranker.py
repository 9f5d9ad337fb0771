from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from keybench.arrays import Floats, segment_reduce
from keybench.methods.base import Training
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.base import _blur_lifts
from keybench.methods.keyphrase.shared.supervised.examples import Examples
from keybench.methods.keyphrase.shared.supervised.external import read_lists
from keybench.methods.keyphrase.shared.supervised.features import Features
from keybench.methods.keyphrase.shared.supervised.memory import Memory
from keybench.methods.keyphrase.shared.supervised.shortlist import Shortlist, places
from keybench.methods.neural.fine_tuned import FineTuned
from keybench.methods.neural.windows import Choices, Table
from keybench.methods.state import State
from keybench.parameters import Positive
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class SpanRanker(FineTuned, KeyphraseMethod):
    """An encoder fine-tuned to rate each occurrence of a phrase, beside its features (Sun et al., 2021)."""

    citations = ("sun2021",)
    candidates: CandidateSelection = CandidateSelection("inner_stop_ngrams", max_words=6)
    features: Features = Features()
    shortlist: Positive = 300

    def fit(self, training: Training) -> State:
        examples = Examples(training, self.candidates, self.features.views)
        state = examples.state
        state.update(read_lists(self.features.used_lists, training.language))

        def labelled() -> Iterator[tuple[Choices, Floats]]:
            for number, (batch, memory) in enumerate(examples.rows(partial(places, most=self.shortlist))):
                shortlist = Shortlist.of(batch.candidates, memory, self.shortlist, self.features.syntactic)
                names, table = self.features.table(shortlist)
                _blur_lifts(table, names, training.seed + number)
                yield _choices(shortlist.candidates, table), 1.0 * batch.is_gold[shortlist.is_listed]

        state.update(self.fine_tune(labelled(), training))
        return state

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        shortlist = Shortlist.of(candidates, Memory(state), self.shortlist, self.features.syntactic)
        rated = self.rate(_choices(shortlist.candidates, self.features.table(shortlist)[1]), state)
        lowest = segment_reduce(np.minimum, rated, shortlist.candidates.bounds)
        scores = lowest[candidates.item] - (shortlist.rank + 1) / self.shortlist
        scores[shortlist.is_listed] = rated
        return scores


def _choices(candidates: Candidates, table: Table) -> Choices:
    spans = candidates.occurrences
    return Choices(candidates.corpus, table, spans.start, spans.start + spans.length, spans.candidate)
