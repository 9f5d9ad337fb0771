"""A named set that was exported with its gold, and comes back as a user's file."""

from collections.abc import Sequence
from dataclasses import replace

from keybench.data.catalog.manifest import builtin_names
from keybench.data.catalog.named_sets import Split, dataset_of, load_documents, manifest
from keybench.data.model import Dataset, Document
from keybench.errors import InputError

EXPORTED_FROM = "exported_from"  # a column: NAME/SPLIT, or NAME/SPLIT/GOLD


def export_mark(split: Split) -> str:
    return "/".join(filter(None, (split.dataset, split.name, split.gold)))


def exported_dataset(label: str, documents: Sequence[Document]) -> Dataset | None:
    """With what a file can't hold: the set's language, protocol, budget, stemmer and training data."""
    marks = {dict(document.columns).get(EXPORTED_FROM, "") for document in documents}
    names = {mark.partition("/")[0] for mark in marks}
    if names.isdisjoint(builtin_names()):
        return None
    if len(marks) > 1:
        raise InputError(
            f"{label} mixes documents that were exported from {', '.join(sorted(filter(None, marks)))} with "
            f"others, which may be scored differently. Keep one set to a file, or remove {EXPORTED_FROM!r}."
        )
    (mark,) = marks
    split = load_documents(*mark.split("/")[:3])
    by_lines = manifest(split.dataset).one_sentence_per_line
    dataset = dataset_of(split, [replace(document, one_sentence_per_line=by_lines) for document in documents])
    note = (
        f"{label} was exported from {mark}, and takes that set's protocol, metrics, budget and training data."
    )
    return replace(dataset, name=label, notes=(*dataset.notes, note))
