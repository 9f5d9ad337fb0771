"""Carries out a plan: fit, predict and score on each data set, into a run folder."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from keybench.config.methods import Contender
from keybench.config.settings import INCIDENTAL, Settings
from keybench.data.model import PREDICTION_KEY, Document, System
from keybench.engine.analysis import Analysis
from keybench.engine.cache import Cache
from keybench.engine.comparisons import Comparison, Plan
from keybench.engine.executors import Executor, open_executor
from keybench.engine.fingerprints import digest, documents_digest, method_digest, versions
from keybench.engine.fitting import Fitter, source_name
from keybench.engine.jobs import failure_message
from keybench.engine.predicting import Entrant, Predictor
from keybench.engine.scoring import Scoreboard
from keybench.files import atomic, cache_folder
from keybench.methods.base import Oracle
from keybench.methods.batches import in_batches
from keybench.methods.model import Model
from keybench.methods.records import json_lines
from keybench.parameters import plain
from keybench.progress import progress
from keybench.runs import folder as run_folder
from keybench.runs.results import Cell, DatasetFacts, Results

MAY_DIFFER = (*INCIDENTAL, "candidates", "given")  # in one folder; `methods` spells out the last two
Lines = Iterator[tuple[Sequence[Document], dict[str, bytes]]]


def run_plan(plan: Plan, folder: Path) -> Results:
    """A run that was stopped resumes from the cache; with `cache=false`, from a cache inside its own folder."""
    start, settings, own_cache = time.perf_counter(), plan.settings, folder / ".unfinished"
    results = Results(plan.config | _held(plan), settings.seed, versions())
    cache = Cache(cache_folder() / "results" if settings.cache else own_cache)
    with open_executor(settings.executor) as executor:
        run_folder.claim(folder, results.config, MAY_DIFFER)
        for comparison in plan.comparisons:
            _DatasetRun(comparison, settings, folder, cache, executor).add_to(results)
    results.wall_seconds = time.perf_counter() - start
    run_folder.save(results, folder)
    shutil.rmtree(own_cache, ignore_errors=True)
    return results


def outline(plan: Plan) -> Results:
    """What is known of a run before any work: enough for `merge` to name its cells."""
    results = Results(plan.config, plan.settings.seed, {}, list(map(_facts, plan.comparisons)))
    for each in plan.comparisons:
        results.cells += _outside_cells(each)
        for contender in each.contenders:
            cell = _cell(each, contender)
            cell.fitted_on = cell.training_hash = source_name(each, contender.forms[each.dataset.task])
            results.cells.append(cell)
    return results


def _outside_cells(comparison: Comparison) -> list[Cell]:
    return [
        Cell(comparison.dataset.name, system.label, marks=["outside"], notes=list(outputs.notes))
        for system, outputs in comparison.outside.items()
    ]


def _cell(comparison: Comparison, contender: Contender) -> Cell:
    method = contender.forms[comparison.dataset.task]
    return Cell(
        comparison.dataset.name,
        contender.label,
        contender.name,
        plain(method),
        citations=list(method.citations),
    )


def _held(plan: Plan) -> dict[str, Any]:
    """Digests of what a Python caller passed, which tell its run from another of the same settings."""
    held = {}
    for each in plan.comparisons:
        if each.dataset.name in plan.held.datasets:
            held[f"data {each.dataset.name}"] = documents_digest(each.dataset.documents)
        for role in ("train", "background"):
            if getattr(plan.held, role) is not None and (given := getattr(each, role)) is not None:
                held[role] = documents_digest(given.documents)
        held |= {
            f"predictions {label}": digest(each.outside[System(label)].predictions)
            for label in plan.held.systems
        }
    return {"held": held} if held else {}


class _DatasetRun:
    def __init__(
        self, comparison: Comparison, settings: Settings, folder: Path, cache: Cache, executor: Executor
    ) -> None:
        self.comparison, self.dataset, self.settings = comparison, comparison.dataset, settings
        self.folder, self.cache, self.executor = folder, cache, executor
        self.facts = _facts(comparison)
        self.cells = _outside_cells(comparison)

    def add_to(self, results: Results) -> None:
        scoreboard, name = Scoreboard(self.comparison), self.dataset.name
        batches = self._with_outside(self._predictions())
        with ExitStack() as stack:
            paths = {
                cell.method: run_folder.predictions_path(self.folder, name, cell.method)
                for cell in self.cells
            }
            files = {
                label: stack.enter_context(stack.enter_context(atomic(path)).open("wb"))
                for label, path in paths.items()
            }
            advance = stack.enter_context(
                progress(f"{name}: predicting and scoring", len(self.dataset.documents))
            )
            for documents, lines in batches:
                for label, content in lines.items():
                    files[label].write(content)
                scoreboard.add(documents, {System(label): content for label, content in lines.items()})
                advance(len(documents))
        for cell in self.cells:
            if cell.failure is None:
                cell.predictions = paths[cell.method]
            else:
                paths[cell.method].unlink()
        scoreboard.finish(self.facts, self.cells, results)
        results.datasets.append(self.facts)
        results.cells += self.cells

    def _predictions(self) -> Lines:
        """Fits at once, and predicts as the result is iterated."""
        if self.comparison.analyzer is None:
            return (
                (documents, {}) for documents in in_batches(self.dataset.documents, self.settings.batch_size)
            )
        analysis = Analysis(
            self.comparison.analyzer, self.dataset.task, self.settings.batch_size, self.cache, self.executor
        )
        predictor = Predictor(self.comparison, self._fit_all(analysis), analysis, self.cache)
        analysis.forget_batches()

        def batches() -> Lines:
            yield from predictor.batches(self.executor)
            self.facts.analysis_seconds = analysis.seconds

        return batches()

    def _fit_all(self, analysis: Analysis) -> list[Entrant]:
        fitter, entrants = Fitter(self.comparison, self.settings, analysis, self.cache), []
        for contender in self.comparison.contenders:
            method = contender.forms[self.dataset.task]
            cell = _cell(self.comparison, contender)
            cell.marks = ["oracle"] if isinstance(method, Oracle) else []
            self.cells.append(cell)
            try:
                key = method_digest(method) if contender.name else None
                fitted = fitter.fit(contender.label, method, key)
            except Exception as error:
                cell.failure = failure_message(error)
                continue
            cell.fitted_on, cell.training_hash = fitted.source, fitted.source_hash
            cell.fit_seconds, cell.dropped_from_training = fitted.seconds, fitted.dropped
            cell.report = fitted.states[0].get("report", {})
            cell.marks += ["supervised"] * fitted.is_supervised + ["cross-validated"] * (
                fitted.fold is not None
            )
            if fitted.is_supervised and fitted.fold is None and contender.name is not None:
                model = Model(method, fitted.states[0], analysis.analyzer, self.comparison.budget)
                model.save(run_folder.model_path(self.folder, cell.dataset, cell.method))
            entrants.append(Entrant(cell, method, fitted, key and digest(key, fitted.key)))
        return entrants

    def _with_outside(self, batches: Lines) -> Lines:
        key, start = PREDICTION_KEY[self.dataset.task], 0
        for documents, lines in batches:
            for system, (outputs, _) in self.comparison.outside.items():
                lines[system.label] = json_lines(
                    [
                        {"id": document.id, key: outputs[index]}
                        for index, document in enumerate(documents, start)
                    ]
                )
            start += len(documents)
            yield documents, lines


def _facts(comparison: Comparison) -> DatasetFacts:
    dataset, evaluator = comparison.dataset, comparison.evaluator
    analyzer_note = comparison.analyzer.note if comparison.analyzer and dataset.task == "keyphrases" else None
    return DatasetFacts(
        dataset.name,
        dataset.task,
        dataset.language,
        documents_digest(dataset.documents),
        len(dataset.documents),
        dataset.split,
        dataset.gold,
        dataset.gold_stemmer,
        protocol=comparison.protocol,
        protocol_fields=plain(evaluator.protocol),
        metrics=list(evaluator.metrics),
        budget=str(comparison.budget) if dataset.task == "summaries" else None,
        length_unit=evaluator.length_unit,
        notes=[*dataset.notes, *filter(None, [analyzer_note])],
        bibtex=dataset.bibtex,
        columns=sorted(
            {name for document in dataset.documents for name, _ in document.columns}
            | {"category" for document in dataset.documents if document.category}
        ),
    )
