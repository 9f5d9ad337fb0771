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
from keybench.data.read.records import documents_from_rows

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

    def __iter__(self) -> Iterator[Document]:
        rows, count = self.split.rows(self.options), 0
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            for document in documents_from_rows(some, str(self.split), self.options):
                count += 1
                yield replace(document, id=f"{self.split.name}-{count}")


@collector_paused()
def hub_data(address: str, options: ReadOptions, limit: int | None = None) -> HubData:
    """The split to evaluate, and the training split beside it.

    Only `limit` documents are read, and one that shows there are more.
    """
    split = _split_at(address, "test")
    rows = list(islice(split.rows(options), limit and limit + 1))
    train = split.sibling("train")
    train = None if train == split else train
    return HubData(
        _name(split),
        documents_from_rows(rows, str(split), options),
        train and _Stream(train, options),
        train and f"{_name(train)}/{train.name}",
        (f"The data is {split}.",),
    )


def hub_training(address: str, options: ReadOptions) -> tuple[str, Iterable[Document]]:
    """A name and the documents, by default of the training split."""
    split = _split_at(address, "train")
    return str(split), _Stream(split, options)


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
