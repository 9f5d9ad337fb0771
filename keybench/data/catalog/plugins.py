"""Data sets that installed packages add, through the entry point group `keybench.datasets`."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from keybench import plugins
from keybench.data.catalog.manifest import PLUGIN_GROUP
from keybench.data.model import Dataset
from keybench.data.read.user import dataset_from_documents, documents_from_records, read_documents
from keybench.errors import InputError


def plugin_dataset(name: str, split: str | None) -> Dataset:
    """The entry point is a function of the split. It returns a Dataset, or English records, or their path."""
    load = plugins.entry_points(PLUGIN_GROUP)[name]()
    try:
        given = load() if split is None else load(split=split)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"The data set {name!r} can't be loaded: {type(error).__name__}: {error}") from error
    if not isinstance(given, Dataset):
        documents = (
            read_documents(Path(given))
            if isinstance(given, str | PathLike)
            else documents_from_records(given)
        )
        given = dataset_from_documents(name, documents, "en")
    return replace(given, name=name, split=split or given.split)
