"""Faithfulness by natural language inference: SummaC-ZS (Laban et al., 2022)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from keybench.arrays import Floats
from keybench.errors import InputError, name_some
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.semantic.base import Job, SourceMetric, flag_each, one_line
from keybench.parameters import Count, Positive
from keybench.text.sentences import split_sentences

_VERSION = 1
_ENTAILMENT = ("entailment", "entail", "entails", "supports")
_CONTRADICTION = ("contradiction", "contradict", "contradicts", "refutes")


@dataclass(frozen=True)
class Nli(SourceMetric):
    """A summary's sentence scores its highest entailment by a sentence of the source, less its highest contradiction.

    The summary scores the mean of its sentences, from -1 to 1. An empty one has -1, since many real ones are below 0.
    """

    name: str = "NLI"
    min_characters: Count = 11  # shorter sentences are dropped, unless the text has no others
    source_sentences: Positive | None = 100  # None: all
    labels: tuple[str, ...] | None = None  # the model's outputs in order, if it doesn't name them

    family = "nli"
    citations = ("laban2022summac",)
    default_model = "tals/albert-xlarge-vitaminc-mnli"

    def options(self, setup: Setup) -> dict[str, str]:
        return {
            "lang": setup.language,
            "min-chars": str(self.min_characters),
            "sents": str(self.source_sentences or "all"),
            **({"labels": ",".join(self.labels)} if self.labels else {}),
            **super().options(setup),
        }

    def rows(self, batch: Batch) -> Floats:
        language, most = batch.setup.language, self.source_sentences
        texts = self.texts(batch)
        premises = [self._sentences(source, language) for source, _ in texts]
        claims = [[self._sentences(summary, language) for summary in summaries] for _, summaries in texts]
        # Sentences are the unit of work, since systems often share one.
        jobs = [
            Job(source[:most] or [""], [sentence for summary in summaries for sentence in summary])
            for source, summaries in zip(premises, claims, strict=True)
        ]
        found = self.cached(batch.setup, [_VERSION, self.labels], jobs, self._support)
        known = [dict(zip(job.outputs, values, strict=True)) for job, values in zip(jobs, found, strict=True)]
        support = [
            [[own[sentence] for sentence in summary] for summary in summaries]
            for own, summaries in zip(known, claims, strict=True)
        ]
        too_long = ([len(source) > (most or len(source))] * len(batch.systems) for source in premises)
        flag_each(batch, f"NLI read only the source's first {most} sentences", too_long)
        cuts = ([any(is_cut for _, is_cut in summary) for summary in document] for document in support)
        flag_each(batch, "NLI cut a pair of sentences at its model's window", cuts)
        empty = ([not summary for summary in document] for document in claims)
        flag_each(batch, "NLI gave an empty summary the lowest score", empty)
        return np.array(
            [[fmean([score for score, _ in summary] or [-1]) for summary in own] for own in support]
        ).T

    def _sentences(self, text: str, language: str) -> list[str]:
        sentences = list(map(one_line, split_sentences(text, language)))
        return [each for each in sentences if len(each) >= self.min_characters] or sentences

    def _support(self, jobs: list[Job]) -> Iterator[list[tuple[float, bool]]]:
        """For each sentence: its score, and whether a pair was cut."""
        model = self.transformer("classifier", self.default_model)
        entailment, contradiction = self._outputs(model.network.config.id2label)
        for premises, claims in jobs:
            pairs = [(premise, claim) for claim in claims for premise in premises]
            probabilities, are_cut = model.label_probabilities(pairs)
            highest = np.reshape(probabilities, (len(claims), len(premises), -1)).max(axis=1)
            scores = highest[:, entailment] - highest[:, contradiction]
            was_cut = map(any, np.reshape(are_cut, (len(claims), -1)))
            yield list(zip(scores.tolist(), was_cut, strict=True))

    def _outputs(self, own_labels: Mapping[int, str]) -> list[int]:
        """The places of entailment and contradiction, which differ between models."""
        labels = self.labels or [own_labels[place] for place in sorted(own_labels)]
        found = [
            [place for place, label in enumerate(labels) if label.lower() in names]
            for names in (_ENTAILMENT, _CONTRADICTION)
        ]
        if len(labels) != len(own_labels) or any(len(places) != 1 for places in found):
            raise InputError(
                f"It needs an output for entailment and one for contradiction. The model has {len(own_labels)}, "
                f"and the labels are {name_some(labels)}. Name them in the model's order, as in "
                "metric.nli.labels=[entailment,neutral,contradiction], or choose another model."
            )
        return [place for (place,) in found]
