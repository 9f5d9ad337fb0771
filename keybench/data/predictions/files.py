"""Another system's predictions, from a file or from a Python caller, in the documents' order."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from keybench.data.catalog.collections.cleaning import lines_of
from keybench.data.model import PREDICTION_KEY, TASKS, Document, Task
from keybench.data.predictions.alignment import aligned, check_complete, column_of_ids
from keybench.data.predictions.answers import parse_answers, raised
from keybench.data.read.cells import is_list, is_missing
from keybench.data.read.columns import DOCUMENT_ALIASES, ReadOptions, Roles, Row, folded
from keybench.data.read.formats import read_rows
from keybench.data.read.records import cell
from keybench.data.read.user import table_records
from keybench.errors import InputError, name_some

Predictions = list[list[str]] | list[str]

_ROLE = "predictions"
_DEFAULTS = ReadOptions()
_PLAIN_NAMES = {
    "keyphrases": ("keyphrases keyphrase keywords keyword phrases",),
    "summaries": ("summary summarytext", "summaries"),
}
# Names that say "predicted" come first: a file that has one often holds the gold under the plain name.
_PREDICTED_NAMES = {
    task: " ".join(
        mark + name
        for mark in ("predicted", "pred", "generated", "model", "system")
        for name in " ".join(names).split()
    )
    for task, names in _PLAIN_NAMES.items()
}
_NEUTRAL_NAMES = (
    "predictions prediction predicted predict pred preds hypothesis generated generatedtext modeloutput",
    "output response completion",
)
_OWN_COLUMNS = ("scores", "spans")


def predicted_task(path: Path, options: ReadOptions = _DEFAULTS) -> Task | None:
    """The task that the file's keys show. None for plain text, or for keys that fit both or neither."""
    names = {task: " ".join([_PREDICTED_NAMES[task], *_PLAIN_NAMES[task]]) for task in TASKS}
    roles = Roles({"id": DOCUMENT_ALIASES["id"], _ROLE: tuple(names.values())}, {}, are_hints=True)
    rows = read_rows(path, roles, _ROLE, options.as_hints())
    columns = set() if isinstance(rows, str) else {folded(column) for row in rows for column in row.values}
    tasks = [task for task in TASKS if columns.intersection(names[task].split())]
    return tasks[0] if len(tasks) == 1 else None


def read_predictions(
    path: Path,
    documents: Sequence[Document],
    task: Task,
    options: ReadOptions = _DEFAULTS,
    *,
    allow_missing: bool = False,
) -> Predictions:
    """One prediction for each document: its phrases, best first, or its summary. `options` are the data's."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the prediction files themselves.")
    rows = read_rows(path, _roles(task, options), _ROLE, options.as_hints())
    if isinstance(rows, str):
        lines = lines_of(rows) if rows else []
        while len(lines) > len(documents) and not lines[-1].strip():
            lines.pop()
        rows = [Row(f"{path}, line {number}", {_ROLE: line}) for number, line in enumerate(lines, 1)]
    return _from_rows(rows, str(path), documents, task, options, allow_missing)


def held_predictions(
    label: str,
    given: Any,
    documents: Sequence[Document],
    task: Task,
    options: ReadOptions = _DEFAULTS,
    *,
    allow_missing: bool = False,
) -> Predictions:
    """From a list in the documents' order, a dict by id, records, a DataFrame or a Series."""
    if isinstance(given, Mapping):
        given = [{"id": key, _ROLE: output} for key, output in given.items()]
    elif hasattr(given, "to_frame"):
        given = given.to_frame(_ROLE)
    place, outputs = f"The system {label!r}", table_records(given)
    if isinstance(outputs, str | bytes) or not isinstance(outputs, Iterable):
        raise InputError(f"{place} must be a list with a prediction for each document, or a dict by id.")
    rows = [
        Row(f"{place}, prediction {number}", output if isinstance(output, Mapping) else {_ROLE: output})
        for number, output in enumerate(outputs, 1)
    ]
    for row in rows:
        if isinstance(row.values.get(_ROLE), Set):
            raise InputError(f"{row.place} is a set, which has no order. Give a list, best first.")
    return _from_rows(rows, place, documents, task, options, allow_missing)


def _roles(task: Task, options: ReadOptions) -> Roles:
    names = (_PREDICTED_NAMES[task], *_NEUTRAL_NAMES, *_PLAIN_NAMES[task])
    return (
        replace(options, id=options.id or None).as_hints().roles({"id": DOCUMENT_ALIASES["id"], _ROLE: names})
    )


def _from_rows(
    rows: list[Row],
    place: str,
    documents: Sequence[Document],
    task: Task,
    options: ReadOptions,
    allow_missing: bool,
) -> Predictions:
    assigned = _roles(task, options).assign(rows, place)
    columns = assigned[_ROLE]
    for row in rows:
        if not any(column in row.values for column in columns):
            raise InputError(
                f"{row.place} has no {options.predictions or PREDICTION_KEY[task]!r}, only "
                f"{name_some(row.values, 8)}. Add it, or name the column with --column predictions=NAME."
            )
    others = [name for name in (rows[0].values if rows else ()) if name not in (*columns, *_OWN_COLUMNS)]
    ids = assigned["id"] or column_of_ids(rows, others, documents)
    rows = aligned(rows, ids, documents, place)
    check_complete(rows, columns, documents, place, allow_missing)
    found: Predictions
    if task == "summaries":
        if len(columns) > 1 and any(len(row.values.keys() & columns) > 1 for row in rows):
            raise InputError(
                f"{place} has several summaries a row: {name_some(columns)}. Choose with --column predictions=NAME."
            )
        found = _parsed([cell(row, columns) for row in rows], rows, documents, task, options)
    else:
        by_column = [
            _parsed([row.values.get(column) for row in rows], rows, documents, task, options)
            for column in columns
        ]
        found = [[phrase for lists in by_column for phrase in lists[number]] for number in range(len(rows))]
    is_named = any(folded(column) == folded(options.predictions) for column in columns)
    rivals = (
        [] if is_named else _could_be_predictions([name for name in others if name not in ids], rows, options)
    )
    if rivals and _is_the_gold(found, documents, task):
        raise InputError(
            f"{place}: {columns[0]!r} holds the gold, so the predictions may be in {name_some(rivals)}. "
            "Name their column with --column predictions=NAME."
        )
    return found


def _could_be_predictions(columns: list[Any], rows: Sequence[Row], options: ReadOptions) -> list[Any]:
    """The columns that are no part of a document, and hold texts or lists that differ between rows."""
    roles = options.as_hints().roles()
    known = {
        name
        for role in ("id", "title", "text", "category", "sections")
        for name in roles.candidates(role, columns)
    }

    def varies(column: Any) -> bool:
        values = (row.values.get(column) for row in rows)
        texts = {str(value) for value in values if isinstance(value, str) or is_list(value)}
        return sum(any(map(str.isalpha, text)) for text in texts) > 1

    return [column for column in columns if column not in known and varies(column)]


def _is_the_gold(predictions: Predictions, documents: Sequence[Document], task: Task) -> bool:
    def repeats_gold(prediction: Any, document: Document) -> bool:
        if task == "keyphrases":
            return {forms[0] for forms in document.keyphrases or ()} == set(prediction)
        references = document.references()
        return prediction.split() in [text.split() for text in (*references, " ".join(references))]

    pairs = [pair for pair in zip(predictions, documents, strict=True) if pair[1].gold(task)]
    return 2 * sum(repeats_gold(*pair) for pair in pairs) > len(pairs)


def _parsed(
    outputs: list[Any], rows: Sequence[Row], documents: Sequence[Document], task: Task, options: ReadOptions
) -> list[Any]:
    outputs = ["" if is_missing(output) else output for output in outputs]
    texts, places = [document.text for document in documents], [row.place for row in rows]
    return [raised(each).value for each in parse_answers(outputs, texts, task, places, options.separator)]
