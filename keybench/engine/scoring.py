"""From batches of predictions to a data set's scores."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress

import numpy as np

from keybench.collector import collector_paused
from keybench.data.model import Document, System
from keybench.data.tasks import TASK_FACTS
from keybench.engine.comparisons import Comparison
from keybench.engine.examples import examples_of
from keybench.engine.executors import Executor
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.scorers import OVER_BUDGET
from keybench.metrics.tally import Tally
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Counts, Score

Predicted = tuple[Sequence[Document], Mapping[System, bytes]]  # a batch, with each system's lines


def _tallies(
    evaluator: Evaluator, documents: Sequence[Document], lines: Mapping[System, bytes]
) -> dict[System, Tally]:
    """Score exactly what the predictions files will hold."""
    key = TASK_FACTS[evaluator.task].prediction_key
    with collector_paused():
        systems = {
            system: [json.loads(line)[key] for line in content.splitlines()]
            for system, content in lines.items()
        }
    return evaluator.evaluate(documents, systems)


class Scoreboard:
    def __init__(self, comparison: Comparison) -> None:
        self._dataset, self._evaluator = comparison.dataset, comparison.evaluator
        self._ids = [document.id for document in self._dataset.documents]
        # By label and seed, one for each batch.
        self._tallies: dict[str, dict[int | None, list[Tally]]] = defaultdict(lambda: defaultdict(list))

    def scoring(self, batches: Iterable[Predicted], executor: Executor) -> Iterator[Predicted]:
        """Hands on each batch once it is scored. Costly and users' metrics stay in this process."""
        jobs = ((batch, partial(_tallies, self._evaluator, *batch)) for batch in batches)
        for batch, tallies in (executor if self._evaluator.is_portable else Executor()).map(jobs):
            for system, tally in tallies.items():
                self._tallies[system.label][system.seed].append(tally)
            yield batch

    def finish(self, facts: DatasetFacts, cells: Sequence[Cell], results: Results) -> None:
        """Complete the facts and the cells, and add the scores to the results."""
        evaluator = self._evaluator
        facts.metric_facts = {metric: evaluator.facts(metric)._asdict() for metric in evaluator.metrics}
        for cell in (cell for cell in cells if cell.failure is None):
            by_seed = self._tallies.pop(cell.method)
            seeds = tuple(sorted(seed for seed in by_seed if seed is not None))
            runs = [Tally.concatenate(by_seed[seed]) for seed in seeds or [None]]
            _describe(cell, runs)
            if runs[0].gold:
                facts.gold_present = runs[0].gold_present / runs[0].gold
            for metric in evaluator.metrics:
                key = facts.name, cell.method, metric
                counts = results.counts[key] = self._counts(metric, runs, seeds)
                value, interval = counts.value(), counts.interval(results.seed)
                signature = evaluator.signature(metric)
                results.scores.append(
                    Score(*key, value, *interval, len(counts.ids), signature, counts.sd(), len(runs))
                )
            if facts.name not in results.examples:
                results.examples[facts.name] = examples_of(self._dataset)

    def _counts(self, metric: str, runs: Sequence[Tally], seeds: tuple[int, ...]) -> Counts:
        kept = runs[0].kept[metric]
        ids = self._ids if kept.all() else list(compress(self._ids, kept))
        rows = np.stack([tally.rows(metric) for tally in runs])
        return Counts(ids, rows if seeds else rows[0], self._evaluator.aggregation(metric), seeds)


def _describe(cell: Cell, runs: Sequence[Tally]) -> None:
    cell.scored = int(runs[0].scored.sum())
    cell.mean_length = float(np.mean([tally.lengths for tally in runs]))
    for note, count in sum((tally.flags for tally in runs), Counter[str]()).items():
        documents = math.ceil(count / len(runs))
        if note == OVER_BUDGET:
            cell.flags[note] = documents
        else:
            cell.notes.append(f"{note}: {documents:,} of {len(runs[0].lengths):,} documents.")
