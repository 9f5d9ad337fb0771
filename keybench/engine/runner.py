"""Carries out an experiment: fit, predict and score on each data set, into a run folder."""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import accumulate, chain, pairwise, repeat
from pathlib import Path
from typing import Any

from keybench.config.settings import INCIDENTAL, Settings
from keybench.data.model import Document, System
from keybench.data.tasks import TASK_FACTS
from keybench.engine.analysis import Analysis
from keybench.engine.answering import answer_all
from keybench.engine.comparisons import Comparison, Experiment
from keybench.engine.executors import Executor
from keybench.engine.fingerprints import versions
from keybench.engine.jobs import failure_message
from keybench.engine.predicting import BatchPredictions
from keybench.engine.recording import dataset_facts, method_cell, outside_cells, record_work
from keybench.engine.resources import Resources, open_resources
from keybench.engine.scoring import Scoreboard
from keybench.engine.systems import FittedSystem, Fitter
from keybench.files import atomic
from keybench.methods.batches import in_batches
from keybench.methods.model import Model
from keybench.methods.records import json_lines, prediction_record
from keybench.methods.registry import name_of
from keybench.progress import progress
from keybench.runs import folder as run_folder
from keybench.runs.results import Cell, Results

MAY_DIFFER = (*INCIDENTAL, "candidates", "given", "allow_missing")  # in one folder
Records = Mapping[System, Sequence[Mapping[str, Any]]]  # each system's lines for a whole data set
_CHARACTERS_A_SECOND = 4_000_000  # that a quick method predicts and is scored on


def run_experiment(experiment: Experiment, folder: Path) -> Results:
    """A run that was stopped resumes from the cache; with `cache=false`, from a cache inside its own folder."""
    start, settings, own_cache = time.perf_counter(), experiment.plan.settings, folder / ".unfinished"
    results = Results(experiment.config, settings.seed, versions())
    with open_resources(settings, own_cache) as resources:
        run_folder.claim(folder, results.config, MAY_DIFFER)
        if resources.executor is not None:
            resources.executor.expect(sum(map(_rough_seconds, experiment.comparisons)))
        runs = (_DatasetRun(each, settings, folder, resources) for each in experiment.comparisons)
        # One ahead, so that workers fit the next data set's methods while this one waits for its slowest.
        for run, _ in pairwise(chain(runs, [None])):
            assert run is not None
            run.add_to(results)
    results.wall_seconds = time.perf_counter() - start
    run_folder.save(results, folder)
    if not results.failures:
        shutil.rmtree(own_cache, ignore_errors=True)
    return results


def _rough_seconds(comparison: Comparison) -> float:
    portable = sum(method.placement == "anywhere" for method in comparison.forms)
    return portable * sum(each.characters for each in comparison.dataset.documents) / _CHARACTERS_A_SECOND


class _DatasetRun:
    def __init__(
        self, comparison: Comparison, settings: Settings, folder: Path, resources: Resources
    ) -> None:
        self.comparison, self.dataset, self.settings, self.folder = (
            comparison,
            comparison.dataset,
            settings,
            folder,
        )
        self.batches = list(in_batches(self.dataset.documents, settings.batch_size))
        self.analysis = (
            Analysis(comparison.analyzer, self.dataset.task, resources) if comparison.analyzer else None
        )
        self.executor = resources.executor or Executor()
        self.fitter = Fitter(comparison, settings, self.analysis) if self.analysis else None

    def add_to(self, results: Results) -> None:
        facts, scoreboard = dataset_facts(self.comparison), Scoreboard(self.comparison)
        cells = {
            each.label: method_cell(self.comparison, each, self.settings) for each in self.comparison.methods
        }
        systems, records = self._fit(cells), self._outside_records()
        records |= self._costly_records([each for each in systems if each.method.batch])
        batched = [each for each in systems if not each.method.batch]
        paths = {
            system: run_folder.predictions_path(self.folder, facts.name, str(system))
            for system in (*records, *(each.system for each in batched))
        }
        with ExitStack() as stack:
            files = {
                system: stack.enter_context(stack.enter_context(atomic(path)).open("wb"))
                for system, path in paths.items()
            }
            advance = stack.enter_context(progress(f"{facts.name}: predicting and scoring", facts.documents))
            for documents, lines in scoreboard.scoring(self._lines(records, batched), self.executor):
                for system, content in lines.items():
                    files[system].write(content)
                advance(len(documents))

        for label, cell in cells.items():
            if own := [each for each in systems if each.system.label == label]:
                record_work(cell, own)
        all_cells = [*outside_cells(self.comparison), *cells.values()]
        for cell in all_cells:
            run_folder.attach_predictions(cell, self.folder, remove_failed=True)
        facts.analysis_seconds = self.analysis.seconds if self.analysis else 0.0
        scoreboard.finish(facts, all_cells, results)
        results.datasets.append(facts)
        results.cells += all_cells

    def _fit(self, cells: Mapping[str, Cell]) -> list[FittedSystem]:
        if self.analysis is None or self.fitter is None:
            return []
        systems = self.fitter.systems()
        for label, failure in self.fitter.failures.items():
            cells[label].failure = failure
        self.fitter = None  # which holds every fit
        self.analysis.forget_batches()
        for each in systems:
            if each.method.learns == "gold" and len(each.materials) == 1 and name_of(each.method):
                model = Model(each.method, each.fits[0].state, self.analysis.analyzer, self.comparison.budget)
                model.save(run_folder.model_path(self.folder, self.dataset.name, str(each.system)))
        return systems

    def _outside_records(self) -> dict[System, Sequence[Mapping[str, Any]]]:
        key, documents = TASK_FACTS[self.dataset.task].prediction_key, self.dataset.documents
        return {
            system: [
                {"id": each.id, key: output}
                | ({"raw": outputs.raw[each.id]} if each.id in outputs.raw else {})
                for each, output in zip(documents, outputs.predictions, strict=True)
            ]
            for system, outputs in self.comparison.outside.items()
        }

    def _costly_records(self, systems: Sequence[FittedSystem]) -> Records:
        records, failed, documents = {}, set(), self.dataset.documents
        for each in (each for each in systems if each.system.label not in failed):
            assert self.analysis is not None
            try:
                found = answer_all(
                    each, documents, self.analysis, self.comparison.budget, self.settings.allow_missing
                )
            except Exception as error:
                each.failure = failure_message(error)
                failed.add(each.system.label)
                continue
            records[each.system] = [
                prediction_record(document.id, prediction) | ({} if raw is None else {"raw": raw})
                for document, (prediction, raw) in zip(documents, found, strict=True)
            ]
        return records

    def _lines(
        self, records: Records, batched: Sequence[FittedSystem]
    ) -> Iterator[tuple[Sequence[Document], dict[System, bytes]]]:
        """Each batch, with the lines of each system that hasn't failed."""
        predicted: Iterator[dict[System, bytes]] = repeat({}, len(self.batches))
        if self.analysis is not None and batched:
            predictions = BatchPredictions(
                self.comparison, batched, self.analysis, self.settings.allow_missing
            )
            predicted = predictions.lines(self.batches)
        bounds = pairwise(accumulate(map(len, self.batches), initial=0))
        for documents, (start, end), lines in zip(self.batches, bounds, predicted, strict=True):
            yield documents, lines | {system: json_lines(each[start:end]) for system, each in records.items()}
