"""A data set's systems: each method with what it has learned, once for each seed that makes a difference."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from keybench.arrays import Ints
from keybench.config.methods import LabelledMethod
from keybench.config.settings import Settings
from keybench.data.model import System
from keybench.digests import digest
from keybench.engine.analysis import Analysis
from keybench.engine.comparisons import Comparison
from keybench.engine.executors import Job
from keybench.engine.fingerprints import method_key
from keybench.engine.fitting import Fit, Fitting, state_bytes
from keybench.engine.jobs import failure_message
from keybench.engine.material import Material, cross_validation
from keybench.engine.sources import Source
from keybench.errors import InputError
from keybench.methods.base import Method
from keybench.methods.state import State
from keybench.progress import progress


@dataclass
class FittedSystem:
    """A method that is ready to predict, and what its predictions have taken so far."""

    system: System
    method: Method
    fits: list[Fit] = field(default_factory=lambda: [Fit(State())])  # one for each fold
    fold: Ints | None = None  # of each evaluated document, under cross-validation
    materials: Sequence[Material] = ()
    usage: Counter[str] = field(default_factory=Counter)  # by the names of a result's fields
    flags: Counter[str] = field(default_factory=Counter)
    failure: str | None = None

    @cached_property
    def key(self) -> str | None:
        return method_key(self.method)

    @cached_property
    def state_keys(self) -> list[str]:
        return [fit.key or sha256(state_bytes(fit.state)).hexdigest() for fit in self.fits]

    def fold_of(self, document: int) -> int:
        return 0 if self.fold is None else int(self.fold[document])


class _Planned(NamedTuple):
    system: FittedSystem  # but for its fits
    fittings: list[Fitting]


class Fitter:
    """Fits methods for one data set. Materials are prepared once, and read only if a method isn't cached.

    Where there are workers, they begin at once, so a run can make the next data set's Fitter ahead of its turn.
    """

    def __init__(self, comparison: Comparison, settings: Settings, analysis: Analysis) -> None:
        self._comparison, self._dataset, self._analysis = comparison, comparison.dataset, analysis
        self._seeds = settings.seeds or (settings.seed,)
        self._material: dict[str, Material] = {}  # by what is learned from it
        self._folds = cache(lambda seed: cross_validation(comparison.dataset, settings.folds, seed))
        self.failures: dict[str, str] = {}  # by label
        self._plans: dict[str, list[_Planned]] = {}
        for labelled in comparison.methods:
            with self._failing_alone(labelled.label):
                self._plans[labelled.label] = self._plan(labelled)
        self._outcomes = analysis.executor.map(self._jobs(), eager=True)

    def systems(self) -> list[FittedSystem]:
        """Of the methods that haven't failed."""
        count = sum(len(planned.fittings) for plan in self._plans.values() for planned in plan)
        with progress(f"{self._dataset.name}: fitting", count) as advance:
            for (system, fitting), outcome in self._outcomes:
                if system.system.label not in self.failures:
                    with self._failing_alone(system.system.label):
                        system.fits.append(fitting.finish(outcome))
                        _check_kept_apart(system.fits)
                self._analysis.release()
                advance(1)
        return [
            system
            for labelled in self._comparison.methods
            if labelled.label not in self.failures
            for system in self._distinct(
                labelled, [planned.system for planned in self._plans[labelled.label]]
            )
        ]

    @contextmanager
    def _failing_alone(self, label: str) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor:
            raise
        except Exception as error:
            self.failures[label] = failure_message(error)

    def _plan(self, labelled: LabelledMethod) -> list[_Planned]:
        task, plan = self._dataset.task, []
        may_differ = task in labelled.follows_seed or labelled.forms[task].learns != "nothing"
        for seed in self._seeds if may_differ else self._seeds[:1]:
            method = labelled.form(task, seed)
            materials, fold = self._materials(method, seed)
            if method.needs_training and not materials:
                raise InputError(
                    "Cross-validation needs at least two labelled documents. Give more, or use --train."
                )
            fits = [] if materials else [Fit(State())]
            system = FittedSystem(System(labelled.label, seed), method, fits, fold, materials)
            budget = self._comparison.budget
            plan.append(
                _Planned(system, [Fitting(method, each, self._analysis, budget, seed) for each in materials])
            )
        return plan

    def _jobs(self) -> Iterator[tuple[tuple[FittedSystem, Fitting], Job | None]]:
        for label, plan in self._plans.items():
            for system, fittings in plan:
                for fitting in (each for each in fittings if label not in self.failures):
                    job = None
                    with self._failing_alone(label):
                        if system.fold is not None and system.method.uses_tags:
                            self._analysis.tag_ahead(self._dataset.documents)
                        job = fitting.job()
                    yield (system, fitting), job

    def _distinct(self, labelled: LabelledMethod, systems: list[FittedSystem]) -> list[FittedSystem]:
        if len(systems) > 1 and (self._dataset.task in labelled.follows_seed or _differ(systems)):
            return systems
        systems[0].system = System(labelled.label)
        return systems[:1]

    def _materials(self, method: Method, seed: int) -> tuple[list[Material], Ints | None]:
        source, dataset = self._comparison.source_for(method), self._dataset
        if method.learns == "nothing":
            return [], None
        if method.learns == "gold" and source is None:
            return self._folds(seed)
        if method.learns not in self._material:
            source = source or Source("the evaluated texts", dataset.documents)
            evaluated = dataset.documents if method.learns == "gold" else None
            self._material[method.learns] = Material(source, dataset.task, evaluated)
        return [self._material[method.learns]], None


def _check_kept_apart(fits: Sequence[Fit]) -> None:
    """A fold that saves its model over another's would answer documents that it was trained on."""
    first, last = fits[0].state, fits[-1].state
    if len(fits) > 1 and all(isinstance(each, str | Path) for each in [*first.values(), *last.values()]):
        for path in filter(os.path.exists, first.values() if first == last else ()):
            raise InputError(f"its `fit` saves every fold's model to {path}. Save each to a new folder.")


def _differ(systems: Sequence[FittedSystem]) -> bool:
    """Whether the seed changed what was learned, or which fit predicts which document."""
    try:
        return len({digest(each.state_keys, each.fold is None or each.fold.tolist()) for each in systems}) > 1
    except InputError:  # a state that can't be compared
        return True
