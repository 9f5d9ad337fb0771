"""From batches of predictions to a data set's scores."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from keybench.config.plan import Comparison
from keybench.data.model import PREDICTION_KEY, Document
from keybench.metrics.aggregate import bootstrap_interval, per_document, total
from keybench.metrics.tally import Tally
from keybench.runs.results import Cell, Counts, DatasetFacts, Example, Results, Score

_EXAMPLES = 100
_EXAMPLE_CHARACTERS = 4000


class Scoreboard:
    def __init__(self, comparison: Comparison) -> None:
        self._dataset, self._evaluator = comparison.dataset, comparison.evaluator
        self._tallies: dict[str, list[Tally]] = defaultdict(list)

    def add(self, documents: Sequence[Document], lines: Mapping[str, bytes]) -> None:
        """Score exactly what the predictions files will hold."""
        key = PREDICTION_KEY[self._dataset.task]
        systems = {
            label: [json.loads(line)[key] for line in content.splitlines()]
            for label, content in lines.items()
        }
        for label, tally in self._evaluator.evaluate(documents, systems).items() if systems else ():
            self._tallies[label].append(tally)

    def finish(self, facts: DatasetFacts, cells: Sequence[Cell], results: Results) -> None:
        """Complete the facts and the cells, and add the scores to the results."""
        all_ids, values = [document.id for document in self._dataset.documents], []
        for cell in (cell for cell in cells if cell.failure is None):
            tally = Tally.concatenate(self._tallies.pop(cell.method))
            cell.scored, cell.mean_length = int(tally.scored.sum()), float(tally.lengths.mean())
            if tally.gold.any():
                facts.gold_present = float(tally.gold_present.sum() / tally.gold.sum())
            ids = all_ids if tally.scored.all() else list(compress(all_ids, tally.scored))
            mean_value = np.zeros(len(all_ids))
            for metric in self._evaluator.metrics:
                counts = Counts(ids, tally.counts[metric][tally.scored], self._evaluator.aggregation(metric))
                interval = bootstrap_interval(counts.aggregation, counts.rows, results.seed)
                value, signature = total(counts.aggregation, counts.rows), self._evaluator.signature(metric)
                results.scores.append(
                    Score(facts.name, cell.method, metric, value, *interval, len(ids), signature)
                )
                results.counts[facts.name, cell.method, metric] = counts
                mean_value[tally.scored] += per_document(counts.aggregation, counts.rows)
            values.append(mean_value)
        if values:
            disputed = np.argsort(-np.std(values, axis=0).round(12), kind="stable")[:_EXAMPLES]
            results.examples[facts.name] = [
                self._example(self._dataset.documents[index]) for index in disputed
            ]

    def _example(self, document: Document) -> Example:
        text = document.item(self._dataset.task).text
        opening = text if len(text) <= _EXAMPLE_CHARACTERS else text[:_EXAMPLE_CHARACTERS] + "…"
        gold = document.gold(self._dataset.task) or ()
        return Example(
            document.id, opening, [list(entry) if isinstance(entry, tuple) else entry for entry in gold]
        )
