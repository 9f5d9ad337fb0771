"""What a run records of each data set and each system."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from keybench.config.methods import LabelledMethod
from keybench.config.settings import Settings
from keybench.data.tasks import TASK_FACTS
from keybench.digests import digest, storable
from keybench.engine.comparisons import Comparison, Experiment
from keybench.engine.fingerprints import documents_digest
from keybench.engine.systems import FittedSystem
from keybench.methods.base import Oracle
from keybench.methods.text import TextMethod
from keybench.parameters import decisive, parameter_names, plain
from keybench.redaction import redacted
from keybench.runs.results import Cell, DatasetFacts, Results

_WHOLE_NUMBERS = ("calls", "input_tokens", "output_tokens", "batches", "cached_batches")


def outline(experiment: Experiment) -> Results:
    """What is known of a run before any work: enough for `merge` to name its rows."""
    settings, comparisons = experiment.plan.settings, experiment.comparisons
    results = Results(experiment.config, settings.seed, {}, list(map(dataset_facts, comparisons)))
    for comparison in comparisons:
        results.cells += outside_cells(comparison)
        for labelled, method in zip(comparison.methods, comparison.forms, strict=True):
            cell, source = method_cell(comparison, labelled, settings), comparison.source_for(method)
            cell.fitted_on = cell.training_hash = source.name if source else None
            results.cells.append(cell)
    return results


def outside_cells(comparison: Comparison) -> list[Cell]:
    """A note that holds for all of a system's seeds is given once."""
    cells: dict[str, Cell] = {}
    for system, outputs in comparison.outside.items():
        of_seeds = [own.notes for other, own in comparison.outside.items() if other.label == system.label]
        fresh = Cell(comparison.dataset.name, system.label, marks=["outside"], identity={"method": "outside"})
        cell = cells.setdefault(system.label, fresh)
        cell.seeds += [] if system.seed is None else [system.seed]
        notes = [
            note if all(note in each for each in of_seeds) else f"Seed {system.seed}: {note}"
            for note in outputs.notes
        ]
        cell.notes += [note for note in notes if note not in cell.notes]
    return list(cells.values())


def method_cell(comparison: Comparison, labelled: LabelledMethod, settings: Settings) -> Cell:
    method = labelled.forms[comparison.dataset.task]
    identity: dict[str, Any] = {
        "method": labelled.name or "custom",
        "seed": list(settings.seeds) or settings.seed,
    }
    if method.version is not None and method.placement == "main":  # the others' is keybench's own
        identity["version"] = method.version
    if not isinstance(method, TextMethod):
        identity |= {"analyzer": settings.analyzer.model or settings.analyzer.name, "top": settings.top}
    if method.learns == "gold":
        identity["folds"] = settings.folds
    return Cell(
        comparison.dataset.name,
        labelled.label,
        labelled.name,
        redacted(storable(decisive(method))),
        marks=["oracle"] if isinstance(method, Oracle) else [],
        citations=list(method.cited()),
        identity=identity,
        notes=[f"Tuned on the training or dev splits of {', '.join(method.tuned_on)}."]
        if method.tuned_on
        else [],
    )


def record_work(cell: Cell, systems: Sequence[FittedSystem]) -> None:
    """What the method learned from, and what one of its seeds took on average."""
    first = systems[0]
    cell.failure = next((each.failure for each in systems if each.failure is not None), None)
    cell.seeds = [each.system.seed for each in systems if each.system.seed is not None]
    for name in {name for each in systems for name in each.usage}:
        mean = fmean(each.usage[name] for each in systems)
        setattr(cell, name, round(mean) if name in _WHOLE_NUMBERS else mean)
    for flag in sorted({flag for each in systems for flag in each.flags}):
        cell.flags[flag] = math.ceil(fmean(each.flags[flag] for each in systems))
    cell.fit_seconds = fmean(sum(fit.seconds for fit in each.fits) for each in systems)
    fitting = fmean(sum(fit.wall_seconds for fit in each.fits) for each in systems)
    cell.wall_seconds = (cell.wall_seconds or 0.0) + fitting
    if cell.failure is None and (inputs := first.method.outside_inputs()) is not None:
        cell.identity["inputs"] = redacted(plain(inputs))
    if first.materials:
        source = first.materials[0].source
        cell.fitted_on, cell.training_hash = source.name, digest([each.hash for each in first.materials])
        cell.dropped_from_training = sum(fit.dropped for fit in first.fits)
        cell.report = first.fits[0].state.get("report", {})
        cell.notes += getattr(source, "notes", ())
        cell.marks += ["supervised"] if first.method.learns == "gold" else []
        cell.marks += [] if first.fold is None else ["cross-validated"]


def dataset_facts(comparison: Comparison) -> DatasetFacts:
    dataset, evaluator = comparison.dataset, comparison.evaluator
    has_candidates = any("candidates" in parameter_names(method) for method in comparison.forms)
    analyzer_note = comparison.analyzer.note if comparison.analyzer and has_candidates else None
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
        budget=str(comparison.budget) if TASK_FACTS[dataset.task].has_length_limit else None,
        length_unit=evaluator.length_unit,
        notes=[*dataset.notes, *filter(None, [analyzer_note])],
        bibtex=dataset.bibtex,
        limit=len(dataset.documents) if dataset.cut_from else None,
        columns=sorted(
            {name for document in dataset.documents for name, _ in document.columns}
            | {"category" for document in dataset.documents if document.category}
        ),
    )
