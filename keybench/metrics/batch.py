"""What metrics are given, and the means by which they share their work."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any, TypeVar

from keybench.data.model import Document, System
from keybench.data.tasks import Budget, Task
from keybench.metrics.protocols import Protocol, task_of

T = TypeVar("T")


@dataclass(eq=False)
class _Shared:
    _done: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(self, *arguments)`, done for the first metric that asks and kept for the others."""
        if (work, arguments) not in self._done:
            self._done[work, arguments] = work(self, *arguments)
        return self._done[work, arguments]


@dataclass(eq=False)
class Setup(_Shared):
    """One data set, and how it is scored."""

    protocol: Protocol
    language: str
    gold_stemmer: str | None = None
    budget: Budget | None = None
    cache: Path | None = None  # the folder for costly values; None if nothing may be kept
    metrics: Sequence[Any] = ()  # all that score the data set
    name: str = "the data"
    documents: Sequence[Document] = ()
    has_gold: bool = True
    has_source: bool = True

    @property
    def task(self) -> Task:
        return task_of(self.protocol)


@dataclass(eq=False)
class Batch(_Shared):
    """Some documents, with every system's predictions for them."""

    setup: Setup
    documents: Sequence[Document]
    systems: Sequence[System]
    predictions: Sequence[Sequence[Any]]  # by system and document: a ranked list of phrases, or a summary
    flagged: set[tuple[str, int, str]] = field(default_factory=set)  # (note, system, document's id)

    def flag(self, note: str, system: int, document: Document) -> None:
        """Have the run say for how many of a system's documents the note holds, such as that a text was cut."""
        self.flagged.add((note, system, document.id))

    def where(self, kept: tuple[bool, ...]) -> "Batch":
        if all(kept):
            return self
        return replace(
            self,
            documents=list(compress(self.documents, kept)),
            predictions=[list(compress(own, kept)) for own in self.predictions],
        )
