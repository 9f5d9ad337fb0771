"""The documents that a run keeps for its report."""

from keybench.data.model import Dataset, Document
from keybench.data.tasks import Task
from keybench.runs.examples import Example, Examples


def examples_of(dataset: Dataset, _values: object = None) -> Examples:
    return Examples.of(_example(document, dataset.task) for document in dataset.documents)


def _example(document: Document, task: Task) -> Example:
    category = {} if document.category is None else {"category": document.category}
    gold = list(document.gold(task) or ())
    return Example(document.id, document.item(task).text, gold, category | dict(document.columns))
