"""What a method learns from, with nothing of the evaluated gold in it."""

import pickle
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain, starmap
from operator import attrgetter

import numpy as np

from keybench.arrays import Ints
from keybench.data.model import Dataset, Document
from keybench.data.tasks import Task
from keybench.digests import digest
from keybench.engine.fingerprints import documents_digest
from keybench.engine.overlap import Overlap
from keybench.engine.sources import Source
from keybench.errors import InputError
from keybench.methods.batches import in_batches

_CHARACTERS_IN_MEMORY = 25_000_000  # a larger training set waits in a temporary file
_fields = attrgetter(*(field.name for field in fields(Document)))  # a tuple is quicker to pickle


@dataclass(frozen=True)
class Stream:
    """Documents that can be iterated many times without being held."""

    start: Callable[[], Iterator[Document]]

    def __iter__(self) -> Iterator[Document]:
        return self.start()


class _Spool:
    """Documents in a temporary file, so that a large source is parsed and checked once for all its passes."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with this object)
        weakref.finalize(self, self._file.close)
        self._starts, self._count = [], 0
        for batch in in_batches(documents):
            self._starts.append(self._file.tell())
            self._count += len(batch)
            pickle.dump(list(map(_fields, batch)), self._file)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Document]:
        for start in self._starts:
            self._file.seek(start)
            yield from starmap(Document, pickle.load(self._file))


class Material:
    """Documents to learn from: texts without gold or, given `evaluated`, labelled ones that repeat none of those."""

    def __init__(self, source: Source, task: Task, evaluated: Sequence[Document] | None = None) -> None:
        self.source, self.task, self.evaluated = source, task, evaluated

    @cached_property
    def _all(self) -> Sequence[Document] | _Spool:
        if isinstance(self.source.documents, Sequence):
            return self.source.documents
        held, characters, documents = [], 0, iter(self.source.documents)
        for document in documents:
            held.append(document)
            characters += document.characters
            if characters > _CHARACTERS_IN_MEMORY:
                return _Spool(chain(held, documents))
        return held

    @property
    def size(self) -> int:
        """The documents, before any is left out."""
        return len(self._all)

    @cached_property
    def is_small(self) -> bool:
        """Whether a job may carry all of it."""
        documents = self._all
        return (
            isinstance(documents, Sequence)
            and sum(each.characters for each in documents) <= _CHARACTERS_IN_MEMORY
        )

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


def cross_validation(dataset: Dataset, most: int, seed: int) -> tuple[list[Material], Ints | None]:
    """Each fold's material, and each document's fold. There is none with fewer than two labelled documents."""
    documents, task = dataset.documents, dataset.task
    has_gold = np.array([bool(document.gold(task)) for document in documents])
    folds = min(most, int(has_gold.sum()))
    if folds < 2:
        return [], None
    # Dealing the labelled documents first gives every fold its share of them.
    shuffled = np.random.default_rng(seed).permutation(len(documents))
    fold = np.empty(len(documents), np.int64)
    fold[shuffled[np.argsort(~has_gold[shuffled], kind="stable")]] = np.arange(len(documents)) % folds

    def material(held_out: int) -> Material:
        rest, evaluated = (
            [documents[i] for i in np.flatnonzero(side).tolist()]
            for side in (fold != held_out, fold == held_out)
        )
        return Material(Source(f"the other folds of {folds}", rest, dataset.gold_stemmer), task, evaluated)

    return list(map(material, range(folds))), fold
