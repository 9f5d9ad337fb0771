"""Every method's predictions for a data set, batch by batch, from the cache or from an executor."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from keybench.data.model import Document
from keybench.engine.analysis import Analysis, Texts
from keybench.engine.cache import Cache, Entry
from keybench.engine.comparisons import Comparison
from keybench.engine.executors import Executor, Job
from keybench.engine.fingerprints import digest, documents_digest
from keybench.engine.fitting import Fitted
from keybench.engine.jobs import Order, Outcome, PredictionJob
from keybench.methods.base import Method, Oracle
from keybench.methods.batches import in_batches
from keybench.runs.results import Cell


@dataclass(frozen=True)
class Entrant:
    cell: Cell  # is updated with each batch
    method: Method
    fitted: Fitted
    key: str | None  # None for a user's code, which may depend on anything: it is never cached, and runs here


class _Batch(NamedTuple):
    documents: Sequence[Document]
    texts: Texts
    keys: Mapping[str, str]
    cached: Mapping[str, Entry]
    own_job: Job | None


class Predictor:
    def __init__(
        self, comparison: Comparison, entrants: Sequence[Entrant], analysis: Analysis, cache: Cache
    ) -> None:
        self._comparison, self._analysis, self._cache = comparison, analysis, cache
        self._entrants = {entrant.cell.method: entrant for entrant in entrants}

    def batches(self, executor: Executor) -> Iterator[tuple[Sequence[Document], dict[str, bytes]]]:
        """Each batch, with the prediction lines of each method that hasn't failed."""
        batches = list(in_batches(self._comparison.dataset.documents, self._analysis.batch_size))
        for batch, outcome in executor.map(self._jobs(batches), len(batches)):
            entries = dict(batch.cached)
            for finished in filter(None, [outcome, batch.own_job and batch.own_job()]):
                self._keep(batch, finished)
                entries |= finished.entries
            for label, entry in entries.items():
                cell = self._entrants[label].cell
                cell.batches += 1
                cell.cached_batches += label in batch.cached
                cell.predict_seconds += entry.facts["seconds"]
                cell.flags = dict(Counter(cell.flags) + Counter(entry.facts["flags"]))
            yield batch.documents, {label: entries[label].content for label in self._unfailed()}

    def _unfailed(self) -> dict[str, Entrant]:
        return {label: entrant for label, entrant in self._entrants.items() if entrant.cell.failure is None}

    def _keep(self, batch: _Batch, outcome: Outcome) -> None:
        self._analysis.store(batch.texts, outcome.tagged)
        for label in outcome.entries.keys() & batch.keys.keys():
            self._cache.put(batch.keys[label], outcome.entries[label])
        for label, failure in outcome.failures.items():
            cell = self._entrants[label].cell
            cell.failure = cell.failure or failure

    def _jobs(self, batches: Sequence[Sequence[Document]]) -> Iterator[tuple[_Batch, Job | None]]:
        dataset, budget, start = self._comparison.dataset, self._comparison.budget, 0
        for documents in batches:
            texts, ids = self._analysis.texts(documents), [document.id for document in documents]
            batch_key = digest(texts.key, ids, budget)
            keys, cached = {}, {}
            built_in: dict[str, Order] = {}
            own: dict[str, Order] = {}
            for label, entrant in self._unfailed().items():
                fold = None if entrant.fitted.fold is None else entrant.fitted.fold[start : start + len(ids)]
                if entrant.key is not None:
                    gold = isinstance(entrant.method, Oracle) and [
                        documents_digest(documents),
                        dataset.gold_stemmer,
                    ]
                    keys[label] = digest(
                        "predict", entrant.key, batch_key, gold, fold is None or fold.tolist()
                    )
                    if (entry := self._cache.get(keys[label])) is not None:
                        cached[label] = entry
                        continue
                (own if entrant.key is None else built_in)[label] = Order(
                    entrant.method, entrant.fitted.states, fold
                )
            job = PredictionJob(
                ids, texts.items, self._analysis.analyzer, self._analysis.known_tags(texts), budget, {}
            )
            yield (
                _Batch(documents, texts, keys, cached, self._with(job, own, documents)),
                self._with(job, built_in, documents),
            )
            start += len(ids)

    def _with(
        self, job: PredictionJob, orders: Mapping[str, Order], documents: Sequence[Document]
    ) -> Job | None:
        if any(isinstance(order.method, Oracle) for order in orders.values()):
            job = replace(job, gold=documents, gold_stemmer=self._comparison.dataset.gold_stemmer)
        return replace(job, orders=orders) if orders else None
