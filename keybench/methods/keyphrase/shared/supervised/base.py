"""What the supervised methods share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from keybench.arrays import Flags, Floats, Ints, bounds_of_sizes, segment_reduce, segment_sum
from keybench.errors import InputError
from keybench.methods.base import Learns, Training
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.supervised.examples import MOST_ROWS, Examples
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


class Listed(NamedTuple):
    """A batch's shortlisted candidates, with their features."""

    candidates: Candidates
    names: list[str]
    values: Matrix  # (candidates, features)


@dataclass(frozen=True)
class ShortlistMethod(SupervisedMethod):
    """A method that rates each document's most promising candidates, `shortlist` at most, by their features."""

    candidates: CandidateSelection = CandidateSelection("inner_stop_ngrams", max_words=6)
    features: Features = Features()
    shortlist: Annotated[int, Range(2, 10_000)] = 300  # LightGBM takes no more rows for a document

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags or self.features.uses_tags

    def rate_listed(self, listed: Listed, state: State) -> Floats:
        raise NotImplementedError

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        shortlist, listed = self._listed(candidates, Memory(state))
        rated = self.rate_listed(listed, state)
        # The others follow the shortlist, in the order of their promise.
        lowest = segment_reduce(np.minimum, rated, shortlist.candidates.bounds)
        scores = lowest[candidates.item] - (shortlist.rank + 1) / self.shortlist
        scores[shortlist.is_listed] = rated
        return scores

    def examples(self, training: Training, most_rows: int) -> tuple[State, Iterator[tuple[Listed, Flags]]]:
        """The counts that the features need; and batches to learn from, with which candidates are gold."""
        lists = read_lists(self.features.used_lists, training.language)
        examples = Examples(training, self.candidates, self.features.views)
        examples.state.update(lists)

        def batches() -> Iterator[tuple[Listed, Flags]]:
            for batch, memory in examples.rows(lambda count: places(count, self.shortlist), most_rows):
                shortlist, listed = self._listed(batch.candidates, memory)
                examples.state["features"] = listed.names
                yield listed, batch.is_gold[shortlist.is_listed]

        return examples.state, batches()

    def _listed(self, candidates: Candidates, memory: Memory) -> tuple[Shortlist, Listed]:
        shortlist = Shortlist.of(candidates, memory, self.shortlist, self.features.syntactic)
        return shortlist, Listed(shortlist.candidates, *self.features.table(shortlist))


@dataclass(frozen=True)
class Ranker(ShortlistMethod):
    """A model over the feature table alone."""

    def learn(self, rows: Rows, seed: int) -> State:
        raise NotImplementedError

    def rate(self, values: Matrix, state: State) -> Floats:
        raise NotImplementedError

    def rate_listed(self, listed: Listed, state: State) -> Floats:
        return self.rate(listed.values, state)

    def fit(self, training: Training) -> State:
        state, batches = self.examples(training, MOST_ROWS)
        tables, labels, sizes = [], [], []
        for (candidates, _, values), is_gold in batches:
            has_gold = segment_sum(is_gold, candidates.bounds) > 0
            tables.append(values[has_gold[candidates.item]])
            labels.append(is_gold[has_gold[candidates.item]])
            sizes.append(np.diff(candidates.bounds)[has_gold])
        rows = Rows(np.concatenate(tables), np.concatenate(labels), bounds_of_sizes(np.concatenate(sizes)))
        del tables
        if rows.is_gold.all():
            raise InputError(
                "No training document has both a keyphrase and another candidate on its shortlist, so there "
                "is no order to learn. Train on more or longer documents, or raise `shortlist`."
            )
        blur_lifts(rows.values, state["features"], np.random.default_rng(training.seed))
        state.update(self.learn(rows, training.seed))
        return state


def blur_lifts(values: Matrix, names: list[str], random: np.random.Generator) -> None:
    """Add noise: leaving a document out lowers the lifts of its own gold, which trees learn to read."""
    for column, name in enumerate(names):
        if "lift" in name:
            values[:, column] += random.normal(0, _BLUR, len(values))
