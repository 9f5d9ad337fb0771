"""The standard collections and the bundled samples, by name."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module

from keybench.data.catalog.manifest import Manifest, dataset_names, manifest
from keybench.data.catalog.storage import MissingFiles
from keybench.data.model import Dataset, Document
from keybench.errors import InputError, unknown_name

__all__ = ["Manifest", "dataset_names", "load_dataset", "load_documents", "manifest", "training_documents"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Split:
    """One split's documents, read afresh each time they are iterated."""

    dataset: str
    name: str
    gold: str | None

    def __iter__(self) -> Iterator[Document]:
        facts = manifest(self.dataset)
        module, function = facts.reader.split(".")
        read = getattr(import_module(f"keybench.data.catalog.collections.{module}"), function)
        return iter(read(facts, self.name, self.gold))


def load_documents(name: str, split: str | None = None, gold: str | None = None) -> Split:
    """Any split of any data set. By default the test split, or the only one, with the usual gold."""
    facts = manifest(name)
    if split is not None and split not in facts.splits:
        raise unknown_name(f"split of {name}", split, facts.splits)
    if gold is not None and not facts.gold:
        raise InputError(f"{name} has only one gold set, so {gold!r} can't be chosen. Leave `gold` out.")
    if gold is not None and gold not in facts.gold:
        raise unknown_name(f"gold set of {name}", gold, facts.gold)
    return Split(name, split or facts.default_split, gold or next(iter(facts.gold), None))


def load_dataset(name: str, split: str | None = None, gold: str | None = None) -> Dataset:
    facts = manifest(name)
    if facts.task == "categories":
        raise InputError(
            f"{name} has categories but no keyphrases or summaries to score against: it only trains and "
            "tests the category classifier. `keybench list datasets` shows the others."
        )
    chosen = load_documents(name, split, gold)
    documents = tuple(chosen)
    notes = facts.notes
    if (expected := facts.splits[chosen.name]) not in (None, len(documents)):
        notes += (
            f"This copy of {name} has {len(documents):,} {chosen.name} items where the published one has "
            f"{expected:,}, so its scores are not comparable with published ones.",
        )
        logger.warning(notes[-1])
    train = _training_split(facts, chosen)
    return Dataset(
        name,
        documents,
        facts.task,
        language=facts.language,
        split=chosen.name,
        gold=chosen.gold,
        gold_stemmer=facts.stemmed_gold.get(chosen.name),
        protocol=facts.protocol,
        metrics=facts.metrics,
        budget=facts.budget,
        train=train,
        train_name=f"{train.dataset}/{train.name}" if train else None,
        bibtex=facts.bibtex,
        notes=notes,
    )


def training_documents(name: str) -> tuple[Iterable[Document], str | None]:
    """What `train=NAME` trains on, its training split or else its only one, and that gold's stemmer."""
    facts = manifest(name)
    split = load_documents(name, facts.train if facts.train in facts.splits else None)
    return split, facts.stemmed_gold.get(split.name)


def _training_split(facts: Manifest, evaluated: Split) -> Split | None:
    if facts.train in (None, evaluated.name):
        return None
    other, _, name = str(facts.train).rpartition("/")
    train = load_documents(other, name) if other else load_documents(facts.name, name, evaluated.gold)
    if manifest(train.dataset).restricted:
        try:
            iter(train)  # the readers of restricted sets look for their files before they read any
        except MissingFiles:
            return None
    return train
