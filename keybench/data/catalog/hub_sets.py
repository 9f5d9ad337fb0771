"""Any data set on the hub, by its address. Its columns are found as those of a user's file are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from keybench.collector import collector_paused
from keybench.data.catalog.hub import Address, Snapshot, snapshot
from keybench.data.catalog.hub_layout import DEFAULT
from keybench.data.catalog.hub_rows import HubSplit, hub_split
from keybench.data.model import Document
from keybench.data.read.columns import ReadOptions
from keybench.data.read.decisions import Decisions
from keybench.data.read.records import documents_from_rows
from keybench.data.tasks import Task

_ROWS_AT_ONCE = 2000


class HubData(NamedTuple):
    name: str
    documents: list[Document]
    train: Iterable[Document] | None
    train_name: str | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Stream:
    """A training split, read afresh each time it is iterated, and never held whole."""

    split: HubSplit
    options: ReadOptions
    task: Task | None

    def __iter__(self) -> Iterator[Document]:
        rows, count = self.split.rows(self.options), 0
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            for document in documents_from_rows(some, str(self.split), self.options, task=self.task):
                count += 1
                yield replace(document, id=f"{self.split.name}-{count}")


@collector_paused()
def hub_data(
    address: str,
    options: ReadOptions,
    limit: int | None = None,
    decisions: Decisions | None = None,
    task: Task | None = None,
) -> HubData:
    """The split to evaluate, and the training split beside it.

    Only `limit` documents are read, and one that shows there are more.
    """
    split = _split_at(address, "test")
    stream = split.rows(options)
    rows = list(islice(stream, limit and limit + 1))
    documents = documents_from_rows(rows, str(split), options, decisions, task)
    if len(documents) < len(rows) and (later := list(stream)):  # a document's gold is spread over rows
        documents = documents_from_rows(rows + later, str(split), options, decisions, task)
    train = split.sibling("train")
    train = None if train == split else train
    return HubData(
        _name(split),
        documents,
        _Stream(train, options, task) if train else None,
        f"{_name(train)}/{train.name}" if train else None,
        (f"The data is {split}.",),
    )


def hub_training(
    address: str, options: ReadOptions, decisions: Decisions | None = None, task: Task | None = None
) -> tuple[str, Iterable[Document]]:
    """A name and the documents, by default of the training split. The first rows show what was decided."""
    split = _split_at(address, "train")
    documents_from_rows(
        list(islice(split.rows(options), _ROWS_AT_ONCE)), str(split), options, decisions, task
    )
    return str(split), _Stream(split, options, task)


def _name(split: HubSplit) -> str:
    return split.snapshot.repository.rpartition("/")[2]


def _split_at(text: str, usual: str) -> HubSplit:
    address = Address.parse(text)
    found, path = snapshot(address.repository, address.revision), "/".join(address.rest)
    if not path or path in found.layout:
        return hub_split(found, path or None, None, usual)
    if any(path in files for splits in found.layout.values() for files in splits.values()):
        return HubSplit(Snapshot(found.repository, found.commit, {DEFAULT: {path: [path]}}), DEFAULT, path)
    return hub_split(found, "/".join(address.rest[:-1]) or None, address.rest[-1], usual)
