"""Ranked phrases against gold phrases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keybench.arrays import Floats, Ints, divide
from keybench.metrics.aggregate import f_measure
from keybench.metrics.base import Metric
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.matching import golds, matcher_of, normalizer_of, rankings
from keybench.metrics.names import cutoff_of
from keybench.metrics.near_miss import closeness
from keybench.metrics.protocols import KeyphraseProtocol


@dataclass(frozen=True)
class Hits:
    """A system's correct phrases over a batch, in order of document and rank. Ranks start at 1."""

    document: Ints
    rank: Ints
    returned: Ints  # by document, as is `gold`
    gold: Ints

    @cached_property
    def found_so_far(self) -> Ints:
        """1 for a document's first hit, 2 for its second."""
        return np.arange(len(self.rank)) - np.searchsorted(self.document, self.document) + 1

    def cutoff(self, k: str) -> Ints:
        if k.isdigit():
            return np.full(len(self.gold), int(k))
        return self.gold if k == "O" else self.returned

    def sum_within(self, k: str, worth: Floats | float = 1.0) -> Floats:
        """By document, the worth of its hits among the first k phrases."""
        counted = worth * (self.rank <= self.cutoff(k)[self.document])
        return np.bincount(self.document, counted, len(self.gold)).astype(float)


def _hits(batch: Batch) -> list[Hits]:
    """By system."""
    matches, gold = matcher_of(batch.setup).matches, batch.once(golds)
    sizes = np.array([len(each.phrases) for each in gold], dtype=np.int64)
    systems = []
    for own in batch.once(rankings):
        found = list(map(matches, own, gold))
        document = np.arange(len(found)).repeat(list(map(len, found)))
        ranks = np.array([rank for each in found for rank in each.values()], dtype=np.int64)
        systems.append(Hits(document, ranks, np.array(list(map(len, own)), dtype=np.int64), sizes))
    return systems


@dataclass(frozen=True)
class MatchMetric(Metric):
    """A metric of the phrases that match the gold."""

    name: str

    task = "keyphrases"
    scale = 100
    needs = ("gold",)
    placement = "anywhere"

    @property
    def k(self) -> str:
        return cutoff_of(self.name)

    def choices(self, setup: Setup) -> dict[str, str]:
        matcher = matcher_of(setup)
        protocol = matcher.protocol
        rules = {"match": protocol.match, "prec": protocol.precision_over, "avg": protocol.average}
        return matcher.choices() | rules

    def rows(self, batch: Batch) -> Floats:
        protocol = matcher_of(batch.setup).protocol
        return np.array([np.column_stack(self.columns(hits, protocol)) for hits in batch.once(_hits)])

    def columns(self, hits: Hits, protocol: KeyphraseProtocol) -> list[Floats | Ints]:
        """One system's rows, as columns."""
        raise NotImplementedError


class _Share(MatchMetric):
    """A quotient of counts, which the protocol may pool over the documents."""

    def aggregation_under(self, setup: Setup) -> str:
        return "ratio" if matcher_of(setup).protocol.average == "pooled" else "mean"

    def columns(self, hits: Hits, protocol: KeyphraseProtocol) -> list[Floats | Ints]:
        correct, whole = hits.sum_within(self.k), self.whole(hits, protocol)
        return [correct, whole] if protocol.average == "pooled" else [divide(correct, whole)]

    def whole(self, hits: Hits, protocol: KeyphraseProtocol) -> Ints:
        raise NotImplementedError


def _attempts(hits: Hits, k: str, protocol: KeyphraseProtocol) -> Ints:
    """What precision divides by."""
    return hits.cutoff(k) if protocol.precision_over == "k" else np.minimum(hits.cutoff(k), hits.returned)


class Precision(_Share):
    """Hits among the first k phrases / those phrases."""

    def whole(self, hits: Hits, protocol: KeyphraseProtocol) -> Ints:
        return _attempts(hits, self.k, protocol)


class Recall(_Share):
    """Hits among the first k phrases / gold phrases. With k = O it is R-precision."""

    def whole(self, hits: Hits, protocol: KeyphraseProtocol) -> Ints:
        return hits.gold


class F1(MatchMetric):
    """2 P R / (P + R)."""

    def aggregation_under(self, setup: Setup) -> str:
        average = matcher_of(setup).protocol.average
        return {"documents": "mean", "f-of-means": "f-of-means", "pooled": "ratio"}[average]

    def columns(self, hits: Hits, protocol: KeyphraseProtocol) -> list[Floats | Ints]:
        correct, attempts = hits.sum_within(self.k), _attempts(hits, self.k, protocol)
        if protocol.average == "pooled":
            return [2 * correct, attempts + hits.gold]
        precision, recall = divide(correct, attempts), divide(correct, hits.gold)
        return [precision, recall] if protocol.average == "f-of-means" else [f_measure(precision, recall)]


class AveragePrecision(MatchMetric):
    """The sum of the precisions at the hits / gold phrases."""

    def columns(self, hits: Hits, protocol: KeyphraseProtocol) -> list[Floats | Ints]:
        precision_at_hit = hits.found_so_far / hits.rank
        return [divide(hits.sum_within("M", precision_at_hit), hits.gold)]


class ReciprocalRank(MatchMetric):
    """1 / the first hit's rank."""

    def columns(self, hits: Hits, protocol: KeyphraseProtocol) -> list[Floats | Ints]:
        is_first = hits.found_so_far == 1
        return [hits.sum_within("M", is_first / hits.rank)]


class Ndcg(MatchMetric):
    """The sum of 1 / log2(rank + 1) over the hits among the first k, divided by that of a perfect list."""

    def columns(self, hits: Hits, protocol: KeyphraseProtocol) -> list[Floats | Ints]:
        gain = hits.sum_within(self.k, 1 / np.log2(hits.rank + 1))
        perfect_gains = np.cumsum(np.r_[0, 1 / np.log2(np.arange(hits.gold.max(initial=0)) + 2)])
        return [divide(gain, perfect_gains[np.minimum(hits.cutoff(self.k), hits.gold)])]


class NearMiss(MatchMetric):
    """The mean, over the gold phrases, of the best pair score among the first k (Kim et al., 2010)."""

    citations = ("kim2010ngram",)

    def rows(self, batch: Batch) -> Floats:
        pair_score, normalizer = self.name.partition("@")[0], normalizer_of(batch.setup)
        return np.array(
            [
                [
                    closeness(pair_score, ranking[:k], gold.phrases, normalizer)
                    for ranking, k, gold in zip(own, hits.cutoff(self.k), batch.once(golds), strict=True)
                ]
                for own, hits in zip(batch.once(rankings), batch.once(_hits), strict=True)
            ]
        )


class NearMissNist(NearMiss):
    scale = 1

    def digits(self, setup: Setup) -> int:
        return 2
