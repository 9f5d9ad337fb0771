"""The pass before any prediction: what each method learns from, with nothing of the evaluated gold in it."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from keybench.arrays import Ints
from keybench.config.settings import PHRASES_KEPT, Settings
from keybench.data.model import Document, Task
from keybench.engine.analysis import Analysis
from keybench.engine.cache import Cache, Entry
from keybench.engine.comparisons import Comparison
from keybench.engine.fingerprints import digest, documents_digest
from keybench.engine.overlap import Overlap
from keybench.engine.sources import Source
from keybench.errors import InputError
from keybench.methods.base import Batch, Method, Training
from keybench.methods.state import State
from keybench.progress import progress

_CHARACTERS_IN_MEMORY = 100_000_000  # larger training sets are read again on each pass


@dataclass(frozen=True)
class Stream:
    """Documents that can be iterated many times without being held."""

    start: Callable[[], Iterator[Document]]

    def __iter__(self) -> Iterator[Document]:
        return self.start()


@dataclass(frozen=True)
class Fitted:
    states: Sequence[State] = field(default_factory=lambda: [State()])  # one for each fold
    key: str = ""  # of the states' contents
    fold: Ints | None = None  # of each evaluated document, under cross-validation
    source: str | None = None
    source_hash: str | None = None
    dropped: int = 0
    seconds: float = 0.0
    is_supervised: bool = False


class Material:
    """Documents to learn from: texts without gold or, given `evaluated`, labelled ones that repeat none of those."""

    def __init__(self, source: Source, task: Task, evaluated: Sequence[Document] | None = None) -> None:
        self.source, self.task, self.evaluated = source, task, evaluated

    @cached_property
    def _all(self) -> Iterable[Document]:
        if isinstance(self.source.documents, Sequence):
            return self.source.documents
        held, characters = [], 0
        for document in self.source.documents:
            held.append(document)
            characters += document.characters
            if characters > _CHARACTERS_IN_MEMORY:
                return self.source.documents
        return held

    @cached_property
    def hash(self) -> str:
        return documents_digest(
            self._all if self.evaluated is not None else map(Document.without_gold, self._all)
        )

    @cached_property
    def key(self) -> str:
        return digest(
            self.hash, self.source.gold_stemmer, self.evaluated and documents_digest(self.evaluated)
        )

    @cached_property
    def repeats(self) -> frozenset[int]:
        if not self.evaluated:
            return frozenset()
        overlap = Overlap(self.evaluated, self.task)
        return frozenset(number for number, document in enumerate(self._all) if overlap.repeats(document))

    @cached_property
    def documents(self) -> Iterable[Document]:
        if self.evaluated is None:
            return Stream(lambda: map(Document.without_gold, self._all))
        kept = Stream(
            lambda: (
                each
                for number, each in enumerate(self._all)
                if number not in self.repeats and each.gold(self.task)
            )
        )
        if next(iter(kept), None) is None:
            cause = (
                "all its labelled items repeat evaluated ones"
                if self.repeats
                else f"it has no gold {self.task}"
            )
            raise InputError(
                f"There is nothing to train on in {self.source.name}: {cause}. Give other data with --train."
            )
        return kept


def source_name(comparison: Comparison, method: Method) -> str | None:
    """Of the data apart from the evaluated that a method will learn from."""
    sources = {"texts": comparison.background or comparison.train, "gold": comparison.train}
    source = sources.get(method.learns)
    return None if source is None else source.name


class Fitter:
    """Fits methods for one data set. Materials are prepared once, and only if a method isn't cached."""

    def __init__(self, comparison: Comparison, settings: Settings, analysis: Analysis, cache: Cache) -> None:
        self._comparison, self._dataset, self._settings = comparison, comparison.dataset, settings
        self._analysis, self._cache = analysis, cache
        self._tagged: list[Iterable[Document]] = []

    def fit(self, label: str, method: Method, method_key: str | None) -> Fitted:
        """Without a key for the method, nothing is cached."""
        if method.learns == "nothing":
            return Fitted()
        materials, fold = ([self._texts], None) if method.learns == "texts" else self._labelled
        if not materials:
            if method.needs_training:
                raise InputError(
                    "Cross-validation needs at least two labelled documents. Give more, or use --train."
                )
            return Fitted()
        with progress(
            f"{self._dataset.name}: fitting {label}", len(materials) if fold is not None else None
        ) as advance:
            fits = []
            for material in materials:
                fits.append(self._fit(method, material, method_key, is_fold=fold is not None))
                advance(1)
        states, facts = zip(*fits, strict=True)
        return Fitted(
            states,
            digest([each["key"] for each in facts]),
            fold,
            materials[0].source.name,
            digest([material.hash for material in materials]),
            sum(each["dropped"] for each in facts),
            sum(each["seconds"] for each in facts),
            method.learns == "gold",
        )

    @cached_property
    def _texts(self) -> Material:
        own = Source("the evaluated texts", self._dataset.documents)
        return Material(self._comparison.background or self._comparison.train or own, self._dataset.task)

    @cached_property
    def _labelled(self) -> tuple[list[Material], Ints | None]:
        documents, task = self._dataset.documents, self._dataset.task
        if self._comparison.train is not None:
            return [Material(self._comparison.train, task, documents)], None
        has_gold = np.array([bool(document.gold(task)) for document in documents])
        folds = min(self._settings.folds, int(has_gold.sum()))
        if folds < 2:
            return [], None
        # Dealing the labelled documents first gives every fold its share of them.
        shuffled = np.random.default_rng(self._settings.seed).permutation(len(documents))
        fold = np.empty(len(documents), np.int64)
        fold[shuffled[np.argsort(~has_gold[shuffled], kind="stable")]] = np.arange(len(documents)) % folds

        def material(held_out: int) -> Material:
            rest, evaluated = (
                [documents[i] for i in np.flatnonzero(side).tolist()]
                for side in (fold != held_out, fold == held_out)
            )
            return Material(
                Source(f"the other folds of {folds}", rest, self._dataset.gold_stemmer), task, evaluated
            )

        return list(map(material, range(folds))), fold

    def _fit(
        self, method: Method, material: Material, method_key: str | None, is_fold: bool
    ) -> tuple[State, dict[str, Any]]:
        budget = PHRASES_KEPT if method.task == "keyphrases" else self._comparison.budget
        seed, is_cached = self._settings.seed, method_key is not None
        key = digest("fit", method_key, self._analysis.key, material.key, budget, seed)
        if is_cached and (entry := self._cache.get(key)) is not None:
            return State.from_bytes(entry.content), entry.facts
        tagging = 0.0

        def analyze(documents: Iterable[Document]) -> Iterator[Batch]:
            """Tags only what the method asks for, which may be a small sample."""
            nonlocal tagging
            if method.uses_tags and not isinstance(documents, Iterator):
                before = time.process_time()
                self._tag_ahead(self._dataset.documents if is_fold else documents)
                tagging += time.process_time() - before
            return self._analysis.batches(documents)

        workspace = self._cache.workspace(key) if is_cached else None
        training = Training(
            material.documents,
            analyze,
            self._dataset.language,
            budget,
            seed,
            material.source.gold_stemmer,
            workspace,
        )
        start = time.process_time()
        state = State(method.fit(training))
        facts = {
            "seconds": time.process_time() - start - tagging,
            "dropped": len(material.repeats),
            "key": "",
        }
        if not is_cached:
            return state, facts
        content = state.to_bytes()
        facts["key"] = sha256(content).hexdigest()
        self._cache.put(key, Entry(facts, content))
        if workspace is not None:
            shutil.rmtree(workspace, ignore_errors=True)
        return State.from_bytes(content), facts  # exactly what a later run will load

    def _tag_ahead(self, documents: Iterable[Document]) -> None:
        if not any(documents is tagged for tagged in self._tagged):
            self._tagged.append(documents)
            with progress(f"{self._dataset.name}: tagging", sum(1 for _ in documents)) as advance:
                self._analysis.tag_ahead(documents, advance)
