"""Made-up runs for the tests of reports, merging and the gate."""

import numpy as np

from keybench.metrics.aggregate import bootstrap_interval, total
from keybench.report.comparison import report_of
from keybench.report.options import ReportOptions
from keybench.runs import folder
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Counts, Score

SIGNATURE = "lang:en|stem:porter|match:exact|prec:returned|avg:documents|gold:all|nogold:skip"


def run_of(values, *, metrics=("F1@10",), signature=SIGNATURE, config=None, seed=0, cells=None, **facts):
    """A run from {data set: {method: its value on each document, or the message that it failed with}}.

    `cells` holds fields of Cell by method, and `facts` those of every data set.
    """
    results = Results(config or {}, seed, {"keybench": "0"})
    task = "summaries" if metrics and metrics[0].startswith("ROUGE") else "keyphrases"
    for dataset, methods in values.items():
        size = max((len(row) for row in methods.values() if not isinstance(row, str)), default=0)
        usual = {"hash": f"hash-of-{dataset}", "documents": size, "protocol": "standard", "language": "en"}
        results.datasets.append(DatasetFacts(dataset, task, metrics=list(metrics), **usual | facts))
        ids = [f"d{number}" for number in range(size)]
        for number, (method, row) in enumerate(methods.items(), 1):
            fields = (cells or {}).get(method, {})
            if isinstance(row, str):
                results.cells.append(Cell(dataset, method, failure=row, **fields))
                continue
            usual = {"scored": size, "mean_length": 9.5, "predict_seconds": 0.1 * number}
            results.cells.append(Cell(dataset, method, **usual | fields))
            rows = np.array(row, dtype=float).reshape(-1, 1)
            for metric in metrics:
                interval = bootstrap_interval("mean", rows, seed, 200)
                results.scores.append(
                    Score(dataset, method, metric, total("mean", rows), *interval, size, signature)
                )
                results.counts[dataset, method, metric] = Counts(ids, rows, "mean")
    return results


def reported(results, **options):
    return report_of(results, ReportOptions(**options))


def noisy(mean, seed, size=60):
    return np.clip(np.random.default_rng(seed).normal(mean, 0.08, size), 0, 1)


def saved(results, path):
    folder.claim(path, results.config, ())
    folder.save(results, path)
    return path
