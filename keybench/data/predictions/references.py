"""Gold without source texts, as a data set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from keybench.collector import collector_paused
from keybench.data.model import Dataset, Document
from keybench.data.predictions.columns import task_of
from keybench.data.predictions.lines import KEY_COLUMN, line_rows
from keybench.data.read.columns import DOCUMENT_ALIASES, ReadOptions, Row
from keybench.data.read.decisions import Decisions
from keybench.data.read.formats import read_rows
from keybench.data.read.records import cell, documents_from_rows
from keybench.data.read.user import dataset_from_documents
from keybench.data.tasks import Task
from keybench.errors import InputError, name_some

_ROLE = "references"
_NEUTRAL_NAMES = "references reference ref refs gold targets target tgt labels label"


@collector_paused()
def references_dataset(
    name: str, paths: Sequence[Path], options: ReadOptions, task: Task | None, language: str
) -> Dataset:
    """The first file gives the documents. Each further one adds to their gold, by id or else line by line."""
    task, decisions = task or _task(paths[0], options), Decisions()
    documents, has_ids = _read(paths[0], task, options, decisions, ())
    for path in paths[1:]:
        more, are_keyed = _read(path, task, options, decisions, [len(documents)])
        if not (has_ids and are_keyed):
            if len(more) != len(documents):
                raise InputError(
                    f"{path} has {len(more):,} references, and {paths[0]} has {len(documents):,}. Give each "
                    "file a line for every document, blank where it has no reference, or give both ids."
                )
            more = [replace(extra, id=document.id) for extra, document in zip(more, documents, strict=True)]
        documents = _joined(documents, more)
    if not any(document.gold(task) for document in documents):
        raise InputError(f"{paths[0]} holds no {task}.")
    used = (decisions.used - DOCUMENT_ALIASES.keys()) | {task, *["id"] * has_ids}
    dataset = dataset_from_documents(name, documents, language, task)
    return replace(dataset, notes=(*dataset.notes, *decisions.notes(name)), options_used=frozenset(used))


def _task(path: Path, options: ReadOptions) -> Task:
    rows = read_rows(
        path, options.as_hints().roles({_ROLE: (_NEUTRAL_NAMES,), **DOCUMENT_ALIASES}), _ROLE, options
    )
    if isinstance(rows, str) or (task := task_of(rows)) is None:
        raise InputError(
            f"{path} could hold keyphrases or summaries. Say which, with task=keyphrases|summaries."
        )
    return task


def _read(
    path: Path, task: Task, options: ReadOptions, decisions: Decisions, counts: Sequence[int]
) -> tuple[list[Document], bool]:
    """The file's documents, and whether it gives their ids. Gold is read as that of any data file is."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. --references takes a file, and can be repeated.")
    roles = options.as_hints().roles(
        {"id": (*DOCUMENT_ALIASES["id"], KEY_COLUMN), task: (*DOCUMENT_ALIASES[task], _NEUTRAL_NAMES)}
    )
    rows = read_rows(path, roles, task, options, decisions)
    if isinstance(rows, str):
        rows = line_rows(rows, path, task, counts)
    columns = roles.assign(rows, str(path))
    if not columns[task]:
        raise InputError(
            f"{path} has no {task} among {name_some(rows[0].values if rows else ()) or 'its rows'}. "
            f"Name their column with --column {task}=NAME."
        )
    if len(rows[0].values) > 1 + bool(columns["id"]):
        decisions.state(f"The gold of {path.name} is read from {name_some(columns[task])}.")
    plain = []
    for number, row in enumerate(rows, 1):
        key = cell(row, columns["id"]) if columns["id"] else number
        gold = {f"{task}{place}": row.values.get(column) for place, column in enumerate(columns[task])}
        plain.append(Row(row.place, {"id": key, "text": "none", **gold}))  # a document must have a text
    documents = documents_from_rows(plain, str(path), ReadOptions(separator=options.separator), decisions)
    return [replace(document, sources=()) for document in documents], bool(columns["id"])


def _joined(documents: Sequence[Document], more: Sequence[Document]) -> list[Document]:
    by_id = {document.id: document for document in documents}
    if unknown := [extra.id for extra in more if extra.id not in by_id]:
        raise InputError(
            f"The first file of references lacks the ids {name_some(unknown)}, which a later one has."
        )
    for extra in more:
        first = by_id[extra.id]
        by_id[extra.id] = replace(
            first,
            keyphrases=(*(first.keyphrases or ()), *(extra.keyphrases or ())) or None,
            summaries=(*(first.summaries or ()), *(extra.summaries or ())) or None,
        )
    return list(by_id.values())
