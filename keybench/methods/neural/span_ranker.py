from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keybench.arrays import Floats
from keybench.methods.base import Training
from keybench.methods.keyphrase.shared.supervised.base import Listed, ShortlistMethod, blur_lifts
from keybench.methods.neural.fine_tuned import FineTuned
from keybench.methods.neural.windows import Choices
from keybench.methods.state import State

_MOST_ROWS = 2_000_000  # of the feature table: under 1 GB


@dataclass(frozen=True)
class SpanRanker(FineTuned, ShortlistMethod):
    """An encoder fine-tuned to rate each occurrence of a phrase, beside its features (Sun et al., 2021)."""

    citations: ClassVar[tuple[str, ...]] = ("sun2021",)
    tuned_on: ClassVar[tuple[str, ...]] = ("inspec", "semeval2010", "kpcrowd", "kp20k_sample")

    def fit(self, training: Training) -> State:
        state, batches = self.examples(training, _MOST_ROWS)
        random = np.random.default_rng(training.seed)

        def labelled() -> Iterator[tuple[Choices, Floats]]:
            for listed, is_gold in batches:
                # By document, so that the noise doesn't depend on the batches.
                for values in np.split(listed.values, listed.candidates.bounds[1:-1]):
                    blur_lifts(values, listed.names, random)
                yield _choices(listed), is_gold.astype(np.float64)

        return self.fine_tune(state, labelled(), training)

    def rate_listed(self, listed: Listed, state: State) -> Floats:
        return self.log_odds(_choices(listed), state)


def _choices(listed: Listed) -> Choices:
    spans = listed.candidates.occurrences
    return Choices(
        listed.candidates.corpus, listed.values, spans.start, spans.start + spans.length, spans.candidate
    )
