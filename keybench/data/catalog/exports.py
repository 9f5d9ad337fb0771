"""A named set that was exported with its gold, and comes back as a user's file."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from keybench.data.catalog.manifest import builtin_names
from keybench.data.catalog.named_sets import Split, dataset_of, load_documents, manifest
from keybench.data.keyword_lines import without_keyword_line
from keybench.data.model import Dataset, Document
from keybench.errors import InputError

EXPORTED_FROM = "exported_from"  # a column: NAME/SPLIT, or NAME/SPLIT/GOLD
_ORIGINAL = (
    "exported_original"  # a column, as JSON: the parts of a text that has lost its headings or its keywords
)


def export_mark(split: Split) -> str:
    return "/".join(filter(None, (split.dataset, split.name, split.gold)))


def original_column(document: Document, exported: Document) -> dict[str, str]:
    """What it takes to get the document back from the one text that is exported for it."""
    if exported is document and not document.sections:
        return {}
    return {_ORIGINAL: json.dumps([document.sources, document.sections], ensure_ascii=False)}


def _restored(document: Document) -> Document:
    """A text that was edited since the export stays as it is."""
    columns = dict(document.columns)
    saved = columns.pop(_ORIGINAL, "")
    document = replace(document, columns=tuple(columns.items()))
    with suppress(ValueError, TypeError, RecursionError):
        sources, sections = json.loads(saved)
        parts = tuple((str(heading), str(text)) for heading, text in sections)
        original = replace(document, sources=tuple(map(str, sources)), sections=parts)
        if without_keyword_line(original).text.split() == document.text.split():
            return original
    return document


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
    dataset = dataset_of(
        split, [replace(_restored(each), one_sentence_per_line=by_lines) for each in documents]
    )
    note = (
        f"{label} was exported from {mark}, and takes that set's protocol, metrics, budget and training data."
    )
    return replace(dataset, name=label, notes=(*dataset.notes, note))
