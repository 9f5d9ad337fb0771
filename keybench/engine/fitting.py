"""Fitting a method once, from the cache if it can be: for a run, `train` and `extract` alike."""

import shutil
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from keybench.config.settings import PHRASES_KEPT
from keybench.data.model import Budget, Document
from keybench.digests import digest
from keybench.engine.analysis import Analysis
from keybench.engine.cache import Cache, Entry
from keybench.engine.fingerprints import method_key
from keybench.engine.material import Material
from keybench.engine.stopwatch import Stopwatch
from keybench.errors import InputError
from keybench.methods.base import Batch, Method, Training
from keybench.methods.state import State
from keybench.methods.text import TextMethod


class Fit(NamedTuple):
    state: State
    key: str = ""  # of the state's content, where it is cached
    seconds: float = 0.0  # of CPU time, without the tagging
    wall_seconds: float = 0.0
    dropped: int = 0  # items that repeat an evaluated one


def fit_method(method: Method, material: Material, analysis: Analysis, budget: Budget, seed: int) -> Fit:
    budget = PHRASES_KEPT if method.task == "keyphrases" else budget
    cache, answers = analysis.resources.results, analysis.resources.answers
    if isinstance(method, TextMethod):
        cache = Cache(answers and answers / "states")
    if cache.folder is None or (own_key := method_key(method)) is None:
        return _fresh_fit(method, material, analysis, budget, seed, None)
    key = digest("fit", own_key, method.task, analysis.key, material.key, budget, seed)
    if (entry := cache.get(key)) is None:
        workspace = cache.workspace(key)
        fit = _fresh_fit(method, material, analysis, budget, seed, workspace)
        entry = Entry({name: getattr(fit, name) for name in Fit._fields[2:]}, state_bytes(fit.state))
        cache.put(key, entry)
        if workspace is not None:
            shutil.rmtree(workspace, ignore_errors=True)
    # From its bytes even when fresh, so that a later run has exactly the same.
    return Fit(State.from_bytes(entry.content), sha256(entry.content).hexdigest(), **entry.facts)


def state_bytes(state: State) -> bytes:
    try:
        return state.to_bytes()
    except (TypeError, ValueError) as error:
        raise InputError(
            f"What `fit` returns is cached, so it can hold only NumPy arrays and JSON values ({error}). "
            "Save a model to a folder and return its path, or leave the version out."
        ) from error


def _fresh_fit(
    method: Method, material: Material, analysis: Analysis, budget: Budget, seed: int, workspace: Path | None
) -> Fit:
    clock = Stopwatch()

    def analyze(documents: Iterable[Document]) -> Iterator[Batch]:
        """Tags only what the method asks for, which may be a small sample."""
        if method.uses_tags and not isinstance(documents, Iterator):
            with clock.paused():
                analysis.tag_ahead(documents)
        return analysis.batches(documents)

    with clock.paused():
        documents = material.documents
    language, stemmer = analysis.analyzer.language, material.source.gold_stemmer
    state = State(method.fit(Training(documents, analyze, language, budget, seed, stemmer, workspace)) or {})
    return Fit(state, "", *clock.lap(), len(material.repeats))
