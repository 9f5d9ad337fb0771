"""What scoring records about one system."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Flags, Floats
from keybench.metrics.aggregate import per_document


@dataclass(frozen=True)
class Tally:
    """One row per document."""

    counts: dict[str, Floats]  # by metric, (documents, width); zeros where the metric leaves a document out
    kept: dict[str, Flags]  # by metric, the documents that it scores
    lengths: Floats  # distinct phrases ranked, or the summary's length before any limit
    flags: Counter[str]  # for each of the metrics' notes, how many documents it holds for
    gold: int = 0  # distinct gold phrases, whichever of them the protocol keeps; 0 without the text
    gold_present: int = 0  # those of them that occur in the text

    @property
    def scored(self) -> Flags:
        """The documents that any metric scores."""
        return np.any([np.zeros(len(self.lengths), dtype=bool), *self.kept.values()], axis=0)

    def rows(self, metric: str) -> Floats:
        """What to aggregate."""
        return self.counts[metric][self.kept[metric]]

    def values(self, metric: str, aggregation: str) -> Floats:
        """Each document's score on its own, or NaN where the metric leaves it out."""
        return np.where(self.kept[metric], per_document(aggregation, self.counts[metric]), np.nan)

    @classmethod
    def concatenate(cls, tallies: Sequence["Tally"]) -> "Tally":
        return cls(
            {name: np.concatenate([tally.counts[name] for tally in tallies]) for name in tallies[0].counts},
            {name: np.concatenate([tally.kept[name] for tally in tallies]) for name in tallies[0].kept},
            np.concatenate([tally.lengths for tally in tallies]),
            sum((tally.flags for tally in tallies), Counter()),
            sum(tally.gold for tally in tallies),
            sum(tally.gold_present for tally in tallies),
        )
