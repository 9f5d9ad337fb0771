"""The predictions of methods that take whole batches, from the cache or from an executor."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from keybench.arrays import Ints
from keybench.data.model import Document, System
from keybench.digests import digest
from keybench.engine.analysis import Analysis, Texts
from keybench.engine.cache import Entry
from keybench.engine.comparisons import Comparison
from keybench.engine.executors import Job
from keybench.engine.fingerprints import documents_digest
from keybench.engine.jobs import Outcome, PredictionJob, Predictor
from keybench.engine.systems import FittedSystem
from keybench.methods.base import NO_ANSWER, Oracle


class _Key(NamedTuple):
    """All that a batch's predictions depend on, beside the versions that name the cache's folder."""

    method: str
    states: list[str]
    folds: list[int] | None
    texts: str
    ids: list[str]
    budget: Sequence[object]
    task: str
    gold: tuple[str, str | None] | None  # for an oracle


class _Batch(NamedTuple):
    texts: Texts
    keys: Mapping[System, str]
    cached: Mapping[System, Entry]
    local_job: Job | None  # of the methods that must stay in this process


class BatchPredictions:
    def __init__(
        self, comparison: Comparison, systems: Sequence[FittedSystem], analysis: Analysis, allow_missing: bool
    ) -> None:
        self._comparison, self._analysis, self._allow_missing = comparison, analysis, allow_missing
        self._systems, self._cache = {each.system: each for each in systems}, analysis.resources.results

    def lines(self, batches: Sequence[Sequence[Document]]) -> Iterator[dict[System, bytes]]:
        """For each batch, the prediction lines of each system that hasn't failed."""
        for batch, outcome in self._analysis.executor.map(self._jobs(batches), len(batches)):
            entries = dict(batch.cached)
            for finished in filter(None, [outcome, batch.local_job and batch.local_job()]):
                self._keep(batch, finished)
                entries |= finished.entries
            for system, entry in entries.items():
                fitted = self._systems[system]
                fitted.usage.update(
                    entry.facts["usage"], batches=1, cached_batches=int(system in batch.cached)
                )
                fitted.flags.update(entry.facts["flags"])
            yield {system: entries[system].content for system in self._unfailed()}

    def _unfailed(self) -> dict[System, FittedSystem]:
        return {system: each for system, each in self._systems.items() if each.failure is None}

    def _keep(self, batch: _Batch, outcome: Outcome) -> None:
        self._analysis.store(batch.texts, outcome.tagged)
        for system, entry in outcome.entries.items():
            if system in batch.keys and NO_ANSWER not in entry.facts["flags"]:
                self._cache.put(batch.keys[system], entry)
        for system, failure in outcome.failures.items():
            self._systems[system].failure = self._systems[system].failure or failure

    def _jobs(self, batches: Sequence[Sequence[Document]]) -> Iterator[tuple[_Batch, Job | None]]:
        analysis, start = self._analysis, 0
        for documents in batches:
            texts, ids = analysis.texts(documents), [document.id for document in documents]
            keys, cached = {}, {}
            predictors: dict[str, dict[System, Predictor]] = {"main": {}, "anywhere": {}}
            for system, each in self._unfailed().items():
                fold = None if each.fold is None else each.fold[start : start + len(ids)]
                if each.key is not None:
                    keys[system] = digest(self._key(each, fold, texts, documents))
                    if (entry := self._cache.get(keys[system])) is not None:
                        cached[system] = entry
                        continue
                states = [fit.state for fit in each.fits]
                predictors[each.method.placement][system] = Predictor(each.method, states, fold)
            tags, budget = analysis.known_tags(texts), self._comparison.budget
            job = PredictionJob(ids, texts.items, analysis.analyzer, tags, budget, self._allow_missing, {})
            local_job, portable_job = (self._with(job, placed, documents) for placed in predictors.values())
            yield _Batch(texts, keys, cached, local_job), portable_job
            start += len(ids)

    def _key(
        self, each: FittedSystem, fold: Ints | None, texts: Texts, documents: Sequence[Document]
    ) -> _Key:
        dataset = self._comparison.dataset
        return _Key(
            method=str(each.key),
            states=each.state_keys,
            folds=None if fold is None else fold.tolist(),
            texts=texts.key,
            ids=[document.id for document in documents],
            budget=self._comparison.budget,
            task=dataset.task,
            gold=(documents_digest(documents), dataset.gold_stemmer)
            if isinstance(each.method, Oracle)
            else None,
        )

    def _with(
        self, job: PredictionJob, predictors: Mapping[System, Predictor], documents: Sequence[Document]
    ) -> Job | None:
        if any(isinstance(predictor.method, Oracle) for predictor in predictors.values()):
            job = replace(job, gold=documents, gold_stemmer=self._comparison.dataset.gold_stemmer)
        return replace(job, predictors=predictors) if predictors else None
