"""Fitting a method once, from the cache if it can be: for a run, `train` and `extract` alike.

Where there are many fits on little material, each is a job. Any other fit stays in this process, and its passes
over the batches are jobs.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from keybench.data.model import Document
from keybench.data.tasks import TASK_FACTS, Budget
from keybench.digests import contents_digest, digest
from keybench.engine.analysis import Analysis
from keybench.engine.cache import Cache, Entry
from keybench.engine.executors import Job
from keybench.engine.fingerprints import method_key
from keybench.engine.jobs import failure_message
from keybench.engine.material import Material
from keybench.engine.stopwatch import Stopwatch
from keybench.errors import InputError
from keybench.methods.base import Batch, Method, Training
from keybench.methods.registry import name_of
from keybench.methods.state import State
from keybench.methods.text import TextMethod
from keybench.progress import progress


class Fit(NamedTuple):
    state: State
    key: str = ""  # of the state's content, where it is cached
    seconds: float = 0.0  # of CPU time, without the tagging
    wall_seconds: float = 0.0
    dropped: int = 0  # items that repeat an evaluated one


def fit_method(method: Method, material: Material, analysis: Analysis, budget: Budget, seed: int) -> Fit:
    return Fitting(method, material, analysis, budget, seed).finish()


class Fitting:
    """A fit that is due. `finish` takes it from the cache or from its job's outcome, or else does it here."""

    def __init__(
        self, method: Method, material: Material, analysis: Analysis, budget: Budget, seed: int
    ) -> None:
        budget = TASK_FACTS[method.task].training_budget(budget)
        self._recipe = _Recipe(method, budget, seed, material.source.gold_stemmer)
        self._material, self._analysis, self._cache = material, analysis, analysis.resources.results
        if isinstance(method, TextMethod):
            answers = analysis.resources.answers
            self._cache = Cache(answers and answers / "states")

    @cached_property
    def _key(self) -> str | None:
        method, budget, seed = self._recipe.method, self._recipe.budget, self._recipe.seed
        if self._cache.folder is None or (own_key := method_key(method)) is None:
            return None
        return digest("fit", own_key, method.task, self._analysis.key, self._material.key, budget, seed)

    def job(self) -> Job | None:
        """The whole fit, if it isn't cached and a worker can do it."""
        method = self._recipe.method
        if method.placement != "anywhere" or (self._key and self._key in self._cache):
            return None
        if not self._material.is_small:
            return None
        if method.uses_tags:
            self._analysis.tag_ahead(self._material.documents)
        documents = list(self._material.documents)
        return partial(self._recipe.attempt, documents, self._analysis.for_job(documents))

    def finish(self, outcome: Fit | str | None = None) -> Fit:
        if isinstance(outcome, str):
            raise InputError(outcome)
        if self._key is None:
            return self._fresh(outcome, None)
        if outcome is not None or (entry := self._cache.get(self._key)) is None:
            workspace = None if outcome else self._cache.workspace(self._key)
            entry = _entry(self._fresh(outcome, workspace))
            self._cache.put(self._key, entry)
            if workspace is not None:
                shutil.rmtree(workspace, ignore_errors=True)
        # From its bytes even when fresh, so that a later run has exactly the same.
        return Fit(State.from_bytes(entry.content), sha256(entry.content).hexdigest(), **entry.facts)

    def _fresh(self, outcome: Fit | None, workspace: Path | None) -> Fit:
        material = self._material
        fit = outcome or self._recipe.fit(material.documents, material.size, self._analysis, workspace)
        return fit._replace(dropped=len(material.repeats))


def _learned(method: Method, training: Training) -> State:
    """One object serves all folds, seeds and runs, so what it kept of one fold's gold would answer for another."""
    held = name_of(method) or contents_digest(vars(method))
    state = method.fit(training)
    keeps_it = not state and held != (name_of(method) or contents_digest(vars(method)))
    if keeps_it or not isinstance(state, Mapping | None):
        raise InputError(
            "its `fit` must return what it learns, as in `return kb.State(counts=counts)`, and not keep it on "
            "`self`, which all folds share. `answer` finds it in `context.state`."
        )
    return State(state or {})


def _entry(fit: Fit) -> Entry:
    return Entry({name: getattr(fit, name) for name in Fit._fields[2:]}, state_bytes(fit.state))


def state_bytes(state: State) -> bytes:
    try:
        return state.to_bytes()
    except (TypeError, ValueError) as error:
        raise InputError(
            f"What `fit` returns is cached, so it can hold only NumPy arrays and JSON values ({error}). "
            "Save a model to a folder and return its path, or leave the version out."
        ) from error


@dataclass(frozen=True)
class _Recipe:
    method: Method
    budget: Budget
    seed: int
    gold_stemmer: str | None

    def attempt(self, documents: list[Document], analysis: Analysis) -> Fit | str:
        """The fit, or why it failed."""
        try:
            return self.fit(documents, len(documents), analysis, None)
        except Exception as error:
            return failure_message(error)
        finally:
            analysis.release()

    def fit(
        self, documents: Iterable[Document], size: int, analysis: Analysis, workspace: Path | None
    ) -> Fit:
        method, clock = self.method, Stopwatch()

        def analyze(chosen: Iterable[Document]) -> Iterator[Batch]:
            """Tags only what the method asks for, which may be a small sample."""
            if method.uses_tags and not isinstance(chosen, Iterator):
                with clock.paused():
                    analysis.tag_ahead(chosen)
            return analysis.batches(chosen)

        def spread(work: Callable[[Batch], Any], chosen: Iterable[Document]) -> Iterator[Any]:
            """Counts the jobs' own time, wherever they run, in place of the wait for them."""
            results = analysis.map(work, chosen, method.uses_tags)
            with progress("Counting", size) as advance:
                while True:
                    with clock.paused():
                        worked = next(results, None)
                    if worked is None:
                        return
                    clock.add(worked.seconds, worked.wall_seconds)
                    advance(worked.documents)
                    yield worked.result

        language, shared = analysis.analyzer.language, spread if analysis.resources.executor else None
        training = Training(
            documents, analyze, language, self.budget, self.seed, self.gold_stemmer, workspace, shared
        )
        return Fit(_learned(method, training), "", *clock.lap())
