"""From batches of predictions to a data set's scores."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from keybench.data.model import PREDICTION_KEY, Document, System
from keybench.engine.comparisons import Comparison
from keybench.engine.examples import examples_of
from keybench.metrics.aggregate import bootstrap_interval, per_document, total
from keybench.metrics.tally import Tally
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Counts, Score


class Scoreboard:
    def __init__(self, comparison: Comparison) -> None:
        self._dataset, self._evaluator = comparison.dataset, comparison.evaluator
        self._tallies: dict[str, list[Tally]] = defaultdict(list)

    def add(self, documents: Sequence[Document], lines: Mapping[System, bytes]) -> None:
        """Score exactly what the predictions files will hold."""
        key = PREDICTION_KEY[self._dataset.task]
        systems = {
            system.label: [json.loads(line)[key] for line in content.splitlines()]
            for system, content in lines.items()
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
            results.examples[facts.name] = examples_of(self._dataset, values)
