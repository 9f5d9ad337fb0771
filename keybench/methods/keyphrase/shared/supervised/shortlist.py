"""A cheap first stage, which picks the candidates that get a row in the feature table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import (
    Flags,
    Floats,
    Ints,
    bounds_of_sizes,
    ranks_per_segment,
    segment_reduce,
    segment_sum,
)
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.supervised.memory import Memory
from keybench.methods.keyphrase.shared.supervised.views import CONTEXTS, Spans, combined
from keybench.text.corpus import Corpus

Columns = dict[str, NDArray[Any]]  # features by name, each with one value for each candidate

PLAIN_VIEWS = {"repetition": 1.0, "position": 0.5, "first_word": 0.5, "last_word": 0.5}
TAG_VIEWS = {"tags": 0.75}
_ALWAYS_LISTED = 80


def places(candidates: Ints, most: int) -> Ints:
    """How many of each document's candidates are listed: a third, but at least 80, and never over `most`."""
    return np.minimum(np.maximum(candidates // 3, _ALWAYS_LISTED), candidates.clip(max=most))


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The best candidates by promise: a weighted sum of the lifts of a few views, much as in naive Bayes."""

    everyone: Candidates
    promise: Floats  # of everyone, as are `rank` and `is_listed`
    rank: Ints
    is_listed: Flags
    memory: Memory

    @classmethod
    def of(cls, everyone: Candidates, memory: Memory, most: int, uses_tags: bool) -> "Shortlist":
        promise = np.zeros(len(everyone))
        for view, weight in (PLAIN_VIEWS | TAG_VIEWS if uses_tags else PLAIN_VIEWS).items():
            promise += weight * memory.lift_of(view, everyone)
        rank = ranks_per_segment(promise, everyone.bounds)
        return cls(
            everyone, promise, rank, rank < places(np.diff(everyone.bounds), most)[everyone.item], memory
        )

    @cached_property
    def candidates(self) -> Candidates:
        return self.everyone.only(self.is_listed)

    @property
    def corpus(self) -> Corpus:
        return self.everyone.corpus

    @cached_property
    def spans(self) -> Spans:
        """Every occurrence of the listed candidates."""
        return Spans.all_of(self.candidates)

    @cached_property
    def word_count(self) -> Ints:
        """For each token, how often its stem occurs in its item."""
        stems = self.corpus.item * len(self.corpus.vocabulary.stems) + self.corpus.stem
        _, index, counts = np.unique(stems, return_inverse=True, return_counts=True)
        return counts[index]

    @cached_property
    def _by_candidate(self) -> Ints:
        return np.argsort(self.candidates.occurrences.candidate, kind="stable")

    def over_occurrences(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """(occurrences,) to (candidates,), by a ufunc such as np.maximum."""
        return segment_reduce(operation, values[self._by_candidate], bounds_of_sizes(self.candidates.count))

    def over_words(self, name: str, values: NDArray[Any]) -> Columns:
        """(candidates' tokens,) to the lowest, mean and highest value in each candidate."""
        bounds = self.candidates.token_bounds
        return {
            f"{name}_min": segment_reduce(np.minimum, values, bounds),
            f"{name}_mean": segment_sum(values, bounds) / self.candidates.length,
            f"{name}_max": segment_reduce(np.maximum, values, bounds),
        }

    def mean(self, values: NDArray[Any]) -> Floats:
        """(occurrences,) to (candidates,)."""
        return np.bincount(self.candidates.occurrences.candidate, values) / self.candidates.count

    def variety(self, values: NDArray[Any]) -> Ints:
        """(occurrences,) to each candidate's number of distinct values."""
        candidate = self.candidates.occurrences.candidate
        first = np.unique(combined(values, candidate), return_index=True)[1]
        return np.bincount(candidate[first], minlength=len(self.candidates))

    def standing(self, values: NDArray[Any]) -> Floats:
        """ln of each candidate's rank in its item, which means the same in short and long documents."""
        return np.log1p(ranks_per_segment(values.astype(np.float64), self.candidates.bounds))

    def context_lifts(self, *views: str) -> Columns:
        """The mean and the highest lift of each context over a candidate's occurrences."""
        columns, item = {}, self.corpus.item[self.spans.first]
        for view in views:
            lift = self.memory.lift(view, item, CONTEXTS[view](self.spans))
            columns[f"{view}_lift"] = self.mean(lift)
            columns[f"{view}_best_lift"] = self.over_occurrences(np.maximum, lift)
        return columns
