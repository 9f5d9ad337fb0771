"""The standard collections, the bundled samples and the sets that packages add, by name."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice

from keybench.data.catalog.hub_named import NamedHubSplit
from keybench.data.catalog.manifest import Manifest, builtin_names, dataset_names, is_named, plugin_names
from keybench.data.catalog.manifest import manifest as builtin_manifest
from keybench.data.catalog.plugins import plugin_dataset
from keybench.data.catalog.storage import MissingFiles
from keybench.data.model import Dataset, Document
from keybench.errors import InputError, unknown_name

__all__ = [
    "Manifest",
    "Split",
    "builtin_names",
    "dataset_names",
    "dataset_of",
    "is_named",
    "load_dataset",
    "load_documents",
    "manifest",
    "plugin_names",
    "training_documents",
]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Split:
    """One split's documents, read afresh each time they are iterated."""

    dataset: str
    name: str
    gold: str | None

    def __iter__(self) -> Iterator[Document]:
        facts = builtin_manifest(self.dataset)
        if facts.hub:
            return iter(NamedHubSplit.find(facts.hub, self.name, facts.download_notice))
        module, function = facts.reader.split(".")
        read = getattr(import_module(f"keybench.data.catalog.collections.{module}"), function)
        return iter(read(facts, self.name, self.gold))


def manifest(name: str) -> Manifest:
    """A package's set has to be loaded to learn its facts."""
    if not _is_plugin(name):
        return builtin_manifest(name)
    dataset = plugin_dataset(name, None)
    splits: dict[str, int | None] = {dataset.split or "test": len(dataset.documents)}
    return Manifest(name, "", dataset.task, dataset.language, splits, "", "", budget=dataset.budget)


def load_documents(name: str, split: str | None = None, gold: str | None = None) -> Split:
    """Any split of a built-in set. By default the test split, or the only one, with the usual gold."""
    facts = builtin_manifest(name)
    if split is not None and split not in facts.splits:
        raise unknown_name(f"split of {name}", split, facts.splits)
    _check_gold(name, gold, facts.gold)
    return Split(name, split or facts.default_split, gold or next(iter(facts.gold), None))


def load_dataset(
    name: str, split: str | None = None, gold: str | None = None, limit: int | None = None
) -> Dataset:
    """The hub's sets are large, so of those only `limit` documents are read, and one that shows there are more."""
    if _is_plugin(name):
        _check_gold(name, gold, ())
        return plugin_dataset(name, split)
    chosen, facts = load_documents(name, split, gold), _scorable(name)
    if not facts.hub:
        return _counted(dataset_of(chosen, tuple(chosen)), facts.splits[chosen.name])
    source = NamedHubSplit.find(facts.hub, chosen.name, facts.download_notice)
    dataset = dataset_of(chosen, tuple(islice(source, limit and limit + 1)))
    train = source.sibling("train") if dataset.train else None  # at the same commit
    dataset = replace(
        dataset,
        train=train,
        train_name=dataset.train_name if train else None,
        notes=(*dataset.notes, f"{name} is {source.split}."),
    )
    is_whole = limit is None or len(dataset.documents) <= limit
    return _counted(dataset, facts.splits[chosen.name]) if is_whole else dataset


def dataset_of(split: Split, documents: Sequence[Document]) -> Dataset:
    """The documents, with all that the manifest says about scoring that split."""
    facts = _scorable(split.dataset)
    train = _training_split(facts, split)
    return Dataset(
        facts.name,
        documents,
        "summaries" if facts.task == "summaries" else "keyphrases",
        language=facts.language,
        split=split.name,
        gold=split.gold,
        gold_stemmer=facts.stemmed_gold.get(split.name),
        protocol=facts.protocol,
        metrics=facts.metrics,
        budget=facts.budget,
        train=train,
        train_name=f"{train.dataset}/{train.name}" if train else None,
        bibtex=facts.bibtex,
        notes=facts.notes,
        trains_statistics=not facts.hub,
    )


def training_documents(name: str) -> tuple[Iterable[Document], str | None]:
    """What `train=NAME` trains on, its training split or else its only one, and that gold's stemmer."""
    if _is_plugin(name):
        dataset = plugin_dataset(name, None)
        return (dataset.documents, dataset.gold_stemmer) if dataset.train is None else (dataset.train, None)
    facts = builtin_manifest(name)
    split = load_documents(name, facts.train if facts.train in facts.splits else None)
    return split, facts.stemmed_gold.get(split.name)


def _is_plugin(name: str) -> bool:
    return name not in builtin_names() and name in plugin_names()


def _scorable(name: str) -> Manifest:
    facts = builtin_manifest(name)
    if facts.task == "categories":
        raise InputError(
            f"{name} has categories but no keyphrases or summaries to score against: it only trains and "
            "tests the category classifier. `keybench list datasets` shows the others."
        )
    return facts


def _check_gold(name: str, gold: str | None, choices: Sequence[str]) -> None:
    if gold is not None and not choices:
        raise InputError(f"{name} has only one gold set, so {gold!r} can't be chosen. Leave `gold` out.")
    if gold is not None and gold not in choices:
        raise unknown_name(f"gold set of {name}", gold, choices)


def _counted(dataset: Dataset, published: int | None) -> Dataset:
    count = len(dataset.documents)
    if not count:
        raise InputError(f"This copy of {dataset.name} has no {dataset.split} items. Check its files.")
    if published in (None, count):
        return dataset
    note = (
        f"This copy of {dataset.name} has {count:,} {dataset.split} items where the published one has "
        f"{published:,}, so its scores are not comparable with published ones."
    )
    logger.warning(note)
    return replace(dataset, notes=(*dataset.notes, note))


def _training_split(facts: Manifest, evaluated: Split) -> Split | None:
    if facts.train in (None, evaluated.name):
        return None
    other, _, name = str(facts.train).rpartition("/")
    train = load_documents(other, name) if other else load_documents(facts.name, name, evaluated.gold)
    if builtin_manifest(train.dataset).restricted:
        try:
            iter(train)  # the readers of restricted sets look for their files before they read any
        except MissingFiles:
            return None
    return train
