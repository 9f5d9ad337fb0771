"""Keyphrases by their meaning, and how varied a list of them is, after KPEval (Wu et al., 2024)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from keybench.arrays import Floats
from keybench.metrics.aggregate import f_measure
from keybench.metrics.base import Metric
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.matching import golds, matcher_of
from keybench.metrics.names import cutoff_of
from keybench.metrics.semantic.base import Job, ModelMetric, flag_each, in_groups, readable

_VERSION = 1
_PHRASES_AT_ONCE = 2000
Embed = Callable[[Sequence[str]], Floats]


def _lists(batch: Batch, name: str, distinct: bool) -> list[list[list[str]]]:
    """By document and system: the phrases that the metric looks at. Repeats are told by their stems."""
    key, cutoff = matcher_of(batch.setup).key, cutoff_of(name)

    def kept(phrases: Sequence[str], gold: int) -> list[str]:
        first: dict[object, str] = {}
        for place, phrase in enumerate(filter(key, phrases)):
            first.setdefault(key(phrase) if distinct else place, phrase)
        return list(first.values())[: None if cutoff == "M" else gold if cutoff == "O" else int(cutoff)]

    return [
        [kept(phrases, len(gold.phrases)) for phrases in lists]
        for gold, *lists in zip(batch.once(golds), *batch.predictions, strict=True)
    ]


def _plain(phrase: str) -> str:
    return " ".join(readable(phrase).lower().split())


@dataclass(frozen=True)
class _Embedded(ModelMetric):
    task = "keyphrases"
    family = "sem"
    scale = 100
    citations = ("wu2024kpeval",)
    default_model = "uclanlp/keyphrase-mpnet-v1"

    def _in_groups(
        self, jobs: list[Job], phrases_of: Callable[[Job], list[str]]
    ) -> Iterator[tuple[Job, Embed]]:
        """Each job, with a look-up of its phrases' unit vectors. Many documents' phrases are embedded together."""
        encoder = self.sentence_encoder(self.default_model)
        for group in in_groups(jobs, lambda job: len(phrases_of(job)), _PHRASES_AT_ONCE):
            phrases = list(dict.fromkeys(phrase for job in group for phrase in phrases_of(job)))
            vectors = dict(zip(phrases, encoder.embed(phrases) if phrases else (), strict=True))
            yield from ((job, partial(_stacked, vectors)) for job in group)


def _stacked(vectors: dict[str, Floats], phrases: Sequence[str]) -> Floats:
    return np.array([vectors[phrase] for phrase in phrases])


@dataclass(frozen=True)
class SemanticMatch(_Embedded):
    """Each phrase scores its highest cosine with the other side: never below 0, and 1 where the stems match.

    SemP is the mean over the predictions, SemR that over the gold, and SemF1 their harmonic mean in each document.
    """

    name: str = "SemF1"

    needs = ("gold",)

    def options(self, setup: Setup) -> dict[str, str]:
        return matcher_of(setup).choices()

    def rows(self, batch: Batch) -> Floats:
        matcher, jobs = matcher_of(batch.setup), []
        lists = _lists(batch, self.name, distinct=True)
        for document, gold, own in zip(batch.documents, batch.once(golds), lists, strict=True):
            forms: dict[str, str] = {}
            for form in (form for phrase in document.keyphrases or () for form in phrase):
                forms.setdefault(matcher.gold_key(form), _plain(form))
            # A prediction is its text, and the number of the gold phrase that has its stems.
            predicted = [
                [(_plain(each), gold.phrase_of.get(matcher.key(each))) for each in phrases] for phrases in own
            ]
            jobs.append(Job([[forms[key] for key in keys] for keys in gold.phrases], predicted))
        if batch.setup.gold_stemmer:
            everywhere = [[True] * len(batch.systems)] * len(jobs)
            flag_each(batch, "Semantic matching embedded stems, since the gold has no other form", everywhere)
        precision, recall = np.array(self.cached(batch.setup, [_VERSION, "match"], jobs, self._matches)).T
        sides = {"SemP": precision, "SemR": recall, "SemF1": f_measure(precision, recall)}
        return sides[self.name.partition("@")[0]]

    def _matches(self, jobs: list[Job]) -> Iterator[list[tuple[float, float]]]:
        def phrases_of(job: Job) -> list[str]:
            predicted = (text for phrases in job.outputs for text, _ in phrases)
            return [*predicted, *(form for forms in job.context for form in forms)]

        for (gold, lists), embed in self._in_groups(jobs, phrases_of):
            yield [_precision_and_recall(phrases, gold, embed) for phrases in lists]


def _precision_and_recall(
    predicted: Sequence[tuple[str, int | None]], gold: Sequence[Sequence[str]], embed: Embed
) -> tuple[float, float]:
    """A gold phrase with alternatives is as near as the nearest of them."""
    if not predicted or not gold:
        return 0.0, 0.0
    vectors = embed([text for text, _ in predicted])
    similarity = np.column_stack([(vectors @ embed(forms).T).max(axis=1) for forms in gold]).clip(0, 1)
    for row, (_, same_stems) in enumerate(predicted):
        if same_stems is not None:
            similarity[row, same_stems] = 1
    return float(similarity.max(axis=1).mean()), float(similarity.max(axis=0).mean())


@dataclass(frozen=True)
class PhraseSimilarity(_Embedded):
    """The mean cosine over the pairs of a list's phrases, repeats included."""

    name: str = "phrase-similarity"

    direction = "lower"
    needs = ()

    def rows(self, batch: Batch) -> Floats:
        lists = _lists(batch, self.name, distinct=False)
        too_short = ([len(phrases) < 2 for phrases in own] for own in lists)
        flag_each(batch, f"{self.name} gave 0 to a list of fewer than two phrases", too_short)
        jobs = [
            Job(document.id, [list(map(_plain, each)) for each in own])
            for document, own in zip(batch.documents, lists, strict=True)
        ]
        return np.array(self.cached(batch.setup, [_VERSION, "pairs"], jobs, self._mean_cosines)).T

    def _mean_cosines(self, jobs: list[Job]) -> Iterator[list[float]]:
        for (_, lists), embed in self._in_groups(
            jobs, lambda job: [text for each in job.outputs for text in each]
        ):
            yield [_mean_cosine(embed(phrases)) if len(phrases) > 1 else 0.0 for phrases in lists]


def _mean_cosine(vectors: Floats) -> float:
    """The square of the vectors' sum holds each pair twice, and each vector with itself."""
    total, count = vectors.sum(axis=0), len(vectors)
    return float((total @ total - (vectors**2).sum()) / (count * (count - 1)))


@dataclass(frozen=True)
class DuplicateTokens(Metric):
    """1 - distinct stems / all stems, over the words of a list's phrases, repeats included."""

    name: str = "duplicate-tokens"

    task = "keyphrases"
    family = "duplicate-tokens"
    direction = "lower"
    scale = 100
    needs = ()
    citations = ("wu2024kpeval",)

    def choices(self, setup: Setup) -> dict[str, str]:
        return matcher_of(setup).choices()

    def rows(self, batch: Batch) -> Floats:
        matcher, lists = matcher_of(batch.setup), _lists(batch, self.name, distinct=False)

        def share(phrases: Sequence[str]) -> float:
            stems = [stem for phrase in phrases for stem in matcher.normalizer.words(matcher.key(phrase))]
            return 1 - len(set(stems)) / len(stems) if stems else 0.0

        flag_each(
            batch, f"{self.name} gave 0 to an empty list", ([not each for each in own] for own in lists)
        )
        return np.array([list(map(share, own)) for own in lists]).T
