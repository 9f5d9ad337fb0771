"""Which column of another system's file holds its predictions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from keybench.data.model import Document
from keybench.data.read.cells import is_list
from keybench.data.read.columns import DOCUMENT_ALIASES, ReadOptions, Roles, Row, folded
from keybench.data.tasks import TASK_FACTS, TASKS, Task
from keybench.errors import InputError, name_some

ROLE = "predictions"
OWN_COLUMNS = ("scores", "spans", "raw")  # of keybench's own files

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
_NAMES_OF_TASK = {task: " ".join([_PREDICTED_NAMES[task], *_PLAIN_NAMES[task]]) for task in TASKS}
_CHOOSE = "--column predictions=NAME"


def prediction_roles(task: Task | None, options: ReadOptions) -> Roles:
    """The options are the data's, so each holds only where it fits."""
    names = (
        (_PREDICTED_NAMES[task], *_NEUTRAL_NAMES, *_PLAIN_NAMES[task]) if task else _NAMES_OF_TASK.values()
    )
    aliases = {"id": DOCUMENT_ALIASES["id"], ROLE: tuple(names)}
    return replace(options, id=options.id or None).as_hints().roles(aliases)


def task_of(rows: Sequence[Row]) -> Task | None:
    """The task that the columns' names show. None if they fit both or neither."""
    columns = {folded(column) for row in rows for column in row.values}
    tasks = [task for task in TASKS if columns.intersection(_NAMES_OF_TASK[task].split())]
    return tasks[0] if len(tasks) == 1 else None


def check_present(rows: Sequence[Row], columns: Sequence[Any], task: Task, options: ReadOptions) -> None:
    for row in rows:
        if not any(column in row.values for column in columns):
            raise InputError(
                f"{row.place} has no {options.predictions or TASK_FACTS[task].prediction_key!r}, only "
                f"{name_some(row.values, 8)}. Add it, or name the column with {_CHOOSE}."
            )


def several_systems(columns: Sequence[Any], place: str) -> InputError:
    return InputError(
        f"{place}: {name_some(columns)} could be parts of one prediction, or those of several systems. "
        f"Join them, or choose with {_CHOOSE}."
    )


def check_not_the_gold(
    predictions: Sequence[Any], documents: Sequence[Document], rivals: Sequence[Any], where: str
) -> None:
    """A perfect system is scored, unless another column could hold what was meant."""
    pairs = [pair for pair in zip(predictions, documents, strict=True) if pair[0]] if rivals else []
    if 2 * sum(_repeats_gold(*pair) for pair in pairs) > len(pairs):
        raise InputError(
            f"{where} holds the gold, so the predictions may be in {name_some(rivals)}. "
            f"Name their column with {_CHOOSE}."
        )


def could_be_predictions(columns: Sequence[Any], rows: Sequence[Row], options: ReadOptions) -> list[Any]:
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
        return sum(any(map(str.isalpha, text)) for text in texts) > min(1, len(rows) - 1)

    return [column for column in columns if column not in known and varies(column)]


def _repeats_gold(prediction: list[str] | str, document: Document) -> bool:
    if isinstance(prediction, list):
        return {forms[0].casefold() for forms in document.keyphrases or ()} == set(
            map(str.casefold, prediction)
        )
    references = document.references()
    return prediction.split() in [text.split() for text in (*references, " ".join(references))]
