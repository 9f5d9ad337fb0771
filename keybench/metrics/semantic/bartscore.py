"""BARTScore (Yuan et al., 2021)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats
from keybench.metrics.batch import Batch
from keybench.metrics.semantic.base import Job, SourceMetric, flag_each, one_line

_VERSION = 1


@dataclass(frozen=True)
class BartScore(SourceMetric):
    """The mean log-probability of the summary's tokens, with its start and end, given the source."""

    name: str = "BARTScore"

    family = "bartscore"
    citations = ("yuan2021bartscore",)
    default_model = "facebook/bart-large-cnn"

    def rows(self, batch: Batch) -> Floats:
        jobs = [Job(source, list(map(one_line, summaries))) for source, summaries in self.texts(batch)]
        found = np.array(self.cached(batch.setup, [_VERSION], jobs, self._likelihoods))
        scores, source_is_cut, summary_is_cut = np.moveaxis(found, -1, 0)
        flag_each(batch, "BARTScore cut the source at its model's window", source_is_cut)
        flag_each(batch, "BARTScore cut the summary at its model's window", summary_is_cut)
        return scores.T

    def _likelihoods(self, jobs: list[Job]) -> Iterator[list[tuple[float, bool, bool]]]:
        from keybench.models.likelihood import log_probabilities

        model = self.transformer("seq2seq", self.default_model)
        for source, summaries in jobs:
            (source_ids, *summary_ids), (source_is_cut, *are_cut) = model.encode([source, *summaries])
            found = log_probabilities(model, model.token_states([source_ids])[0], summary_ids)
            yield [
                (float(each.mean()), source_is_cut, is_cut)
                for each, is_cut in zip(found, are_cut, strict=True)
            ]
