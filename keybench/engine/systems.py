"""A data set's systems: each method with what it has learned, once for each seed that makes a difference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256

from keybench.arrays import Ints
from keybench.config.methods import LabelledMethod
from keybench.config.settings import Settings
from keybench.data.model import System
from keybench.digests import digest
from keybench.engine.analysis import Analysis
from keybench.engine.comparisons import Comparison
from keybench.engine.fingerprints import method_key
from keybench.engine.fitting import Fit, fit_method, state_bytes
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
    fits: Sequence[Fit] = field(default_factory=lambda: [Fit(State())])  # one for each fold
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


class Fitter:
    """Fits methods for one data set. Materials are prepared once, and read only if a method isn't cached."""

    def __init__(self, comparison: Comparison, settings: Settings, analysis: Analysis) -> None:
        self._comparison, self._dataset, self._analysis = comparison, comparison.dataset, analysis
        self._seeds = settings.seeds or (settings.seed,)
        self._material: dict[str, Material] = {}  # by what is learned from it
        self._folds = cache(lambda seed: cross_validation(comparison.dataset, settings.folds, seed))

    def systems(self, labelled: LabelledMethod) -> list[FittedSystem]:
        task = self._dataset.task
        is_seeded = task in labelled.follows_seed
        seeds = self._seeds if is_seeded or labelled.forms[task].learns != "nothing" else self._seeds[:1]
        systems = [self._fitted(System(labelled.label, seed), labelled.form(task, seed)) for seed in seeds]
        if len(systems) == 1 or not (is_seeded or _differ(systems)):
            systems[0].system = System(labelled.label)
            return systems[:1]
        return systems

    def _fitted(self, system: System, method: Method) -> FittedSystem:
        materials, fold = self._materials(method, system.seed or 0)
        if not materials:
            if method.needs_training:
                raise InputError(
                    "Cross-validation needs at least two labelled documents. Give more, or use --train."
                )
            return FittedSystem(system, method)
        if fold is not None and method.uses_tags:
            self._analysis.tag_ahead(self._dataset.documents)
        fits, label = [], f"{self._dataset.name}: fitting {system.label}"
        with progress(label, None if fold is None else len(materials)) as advance:
            for material in materials:
                fits.append(
                    fit_method(method, material, self._analysis, self._comparison.budget, system.seed or 0)
                )
                self._analysis.release()
                advance(1)
        return FittedSystem(system, method, fits, fold, materials)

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


def _differ(systems: Sequence[FittedSystem]) -> bool:
    """Whether the seed changed what was learned, or which fit predicts which document."""
    try:
        return len({digest(each.state_keys, each.fold is None or each.fold.tolist()) for each in systems}) > 1
    except InputError:  # a state that can't be compared
        return True
