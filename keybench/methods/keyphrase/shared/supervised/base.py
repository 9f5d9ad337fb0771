"""What the supervised methods share."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from keybench.arrays import Flags, Floats, Ints, bounds_of_sizes, segment_reduce, segment_sum
from keybench.errors import InputError
from keybench.methods.base import Learns, Training
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.examples import Examples
from keybench.methods.keyphrase.shared.supervised.external import read_lists
from keybench.methods.keyphrase.shared.supervised.features import Features, Matrix
from keybench.methods.keyphrase.shared.supervised.memory import Memory
from keybench.methods.keyphrase.shared.supervised.shortlist import Shortlist, places
from keybench.methods.state import State
from keybench.parameters import Range
from keybench.text.corpus import Corpus

_BLUR = 0.15


@dataclass(frozen=True)
class SupervisedMethod(KeyphraseMethod):
    needs_training = True

    @property
    def learns(self) -> Learns:
        return "gold"

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags


class Rows(NamedTuple):
    """The training table. Each of its documents has a gold candidate."""

    values: Matrix  # (rows, features)
    is_gold: Flags
    bounds: Ints  # each document's first row, and then the total


@dataclass(frozen=True)
class Ranker(SupervisedMethod):
    """A model over the feature table of each document's most promising candidates, `shortlist` at most."""

    candidates: CandidateSelection = CandidateSelection("inner_stop_ngrams", max_words=6)
    features: Features = Features()
    shortlist: Annotated[int, Range(2, 10_000)] = 300  # LightGBM takes no more rows for a document

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags or self.features.uses_tags

    def learn(self, rows: Rows, seed: int) -> State:
        raise NotImplementedError

    def rate(self, values: Matrix, state: State) -> Floats:
        raise NotImplementedError

    def fit(self, training: Training) -> State:
        lists = read_lists(self.features.used_lists, training.language)
        examples = Examples(training, self.candidates, self.features.views)
        state = examples.state
        state.update(lists)
        tables, labels, sizes = [], [], []
        for batch, memory in examples.rows(lambda candidates: places(candidates, self.shortlist)):
            shortlist = Shortlist.of(batch.candidates, memory, self.shortlist, self.features.syntactic)
            state["features"], values = self.features.table(shortlist)
            is_gold, bounds = batch.is_gold[shortlist.is_listed], shortlist.candidates.bounds
            has_gold = segment_sum(is_gold, bounds) > 0
            tables.append(values[has_gold[shortlist.candidates.item]])
            labels.append(is_gold[has_gold[shortlist.candidates.item]])
            sizes.append(np.diff(bounds)[has_gold])
        rows = Rows(np.concatenate(tables), np.concatenate(labels), bounds_of_sizes(np.concatenate(sizes)))
        del tables
        if rows.is_gold.all():
            raise InputError(
                "No training document has both a keyphrase and another candidate on its shortlist, so there "
                "is no order to learn. Train on more or longer documents, or raise `shortlist`."
            )
        _blur_lifts(rows.values, state["features"], training.seed)
        state.update(self.learn(rows, training.seed))
        return state

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        shortlist = Shortlist.of(candidates, Memory(state), self.shortlist, self.features.syntactic)
        rated = self.rate(self.features.table(shortlist)[1], state)
        # The others follow the shortlist, in the order of their promise.
        lowest = segment_reduce(np.minimum, rated, shortlist.candidates.bounds)
        scores = lowest[candidates.item] - (shortlist.rank + 1) / self.shortlist
        scores[shortlist.is_listed] = rated
        return scores


def _blur_lifts(values: Matrix, names: list[str], seed: int) -> None:
    """Add noise: leaving a document out lowers the lifts of its own gold, which trees learn to read."""
    random = np.random.default_rng(seed)
    for column, name in enumerate(names):
        if "lift" in name:
            values[:, column] += random.normal(0, _BLUR, len(values))
