"""A user's own documents: from files, folders, data frames or records."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from keybench.collector import collector_paused
from keybench.data.model import Dataset, Document
from keybench.data.read.columns import INDEX, ReadOptions, Row
from keybench.data.read.decisions import Decisions
from keybench.data.read.decoding import decode, read_text
from keybench.data.read.formats import read_rows, rows_in
from keybench.data.read.json_rows import by_column
from keybench.data.read.lines import check_one_document
from keybench.data.read.reading import Reading
from keybench.data.read.records import documents_from_rows
from keybench.data.tasks import TASKS, Task
from keybench.errors import InputError

__all__ = [
    "ReadOptions",
    "dataset_from_documents",
    "decode",
    "documents_from_records",
    "is_columns",
    "read_documents",
    "read_text",
    "read_texts",
]

_DEFAULTS = ReadOptions()


# Reading makes millions of objects and no cycles. Searching them for cycles would double its time.
@collector_paused()
def read_documents(
    path: Path, options: ReadOptions = _DEFAULTS, decisions: Decisions | None = None, task: Task | None = None
) -> list[Document]:
    """The documents in a file, a folder or an archive. A file that is just text is one document."""
    rows = read_rows(path, options.roles(), "text", options, decisions)
    if isinstance(rows, str):
        check_one_document(rows, str(path), options, is_scored=True)
        rows = [Row(str(path), {"id": path.stem, "text": rows})] if rows.strip() else []
        if decisions is not None:
            decisions.state("The whole file is one document.")
    return documents_from_rows(rows, str(path), options, decisions, task)


@collector_paused()
def read_texts(
    path: Path, options: ReadOptions, decisions: Decisions, content: bytes | None = None
) -> list[Document]:
    """To apply a method to. Gold isn't read, and a text stays as it is. `content` stands in for the file's."""
    options = replace(options, keyphrases=options.keyphrases or "", summaries=options.summaries or "")
    if content is None:
        rows = read_rows(path, options.roles(), "text", options, decisions)
    else:
        rows = rows_in(content, str(path), Reading(options.roles(), "text", options, decisions))
    if not isinstance(rows, str):
        return documents_from_rows(rows, str(path), options, decisions)
    check_one_document(rows, str(path), options, is_scored=False)
    return [Document(path.stem, (rows,))]


@collector_paused()
def documents_from_records(
    records: Iterable[Any],
    options: ReadOptions = _DEFAULTS,
    decisions: Decisions | None = None,
    task: Task | None = None,
) -> list[Document]:
    """From a DataFrame, or an iterable of dicts, of texts, or of clusters as lists of texts."""
    records = by_column(dict(records)) or [] if is_columns(records) else table_records(records)
    if isinstance(records, str | bytes | Mapping) or not isinstance(records, Iterable):
        raise InputError(
            f"Documents must be a DataFrame, or a list of dicts or texts, not a {type(records).__name__}. "
            "If it holds several splits, pass one of them."
        )
    rows = [
        Row(f"Record {number}", record if isinstance(record, Mapping) else {options.text or "text": record})
        for number, record in enumerate(records, 1)
    ]
    return documents_from_rows(rows, "The data", options, decisions, task)


def is_columns(value: Any) -> bool:
    """Whether it is {column: cells} with a text column, as a slice of a Hugging Face data set is."""
    return (
        isinstance(value, Mapping)
        and bool(_DEFAULTS.roles().candidates("text", value))
        and all(isinstance(cells, list) for cells in value.values())
        and len({len(cells) for cells in value.values()}) == 1
    )


def table_records(table: Any) -> Any:
    """The rows of a pandas, Arrow or Polars table, which iterate by column. Anything else as it is."""
    if not hasattr(table, "itertuples"):
        as_dicts = getattr(table, "to_pylist", None) or getattr(table, "to_dicts", None)
        return as_dicts() if as_dicts else table
    if not table.columns.is_unique:
        raise InputError(f"The DataFrame repeats a column name: {list(table.columns)}. Rename or drop one.")
    index = INDEX if table.index.name is None else table.index.name
    labels = table.index if table.index.nlevels == 1 else range(len(table))
    return [{index: label, **row} for label, row in zip(labels, table.to_dict("records"), strict=False)]


def dataset_from_documents(
    name: str, documents: Sequence[Document], language: str, task: Task | None = None
) -> Dataset:
    """The task follows from the gold, unless the documents have both kinds or none."""
    with_gold = [kind for kind in TASKS if any(document.gold(kind) for document in documents)]
    if task is None and len(with_gold) > 1:
        raise InputError(
            f"{name} has both keyphrases and summaries, or gold that could be either. "
            "Choose with task=keyphrases|summaries."
        )
    if task is None and not with_gold:
        raise InputError(
            f"{name} has no keyphrases or summaries to score against. If a column holds them, name it with "
            "--column keyphrases=NAME or --column summaries=NAME. For predictions without scores, add "
            "task=keyphrases|summaries."
        )
    task = task or with_gold[0]
    unlabelled = sum(not document.gold(task) for document in documents)
    note = f"{unlabelled:,} of the {len(documents):,} documents in {name} have no gold {task}."
    notes = (note,) if 0 < unlabelled < len(documents) else ()
    return Dataset(name, documents, task, language, notes=notes)
