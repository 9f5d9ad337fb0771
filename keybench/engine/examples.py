"""The documents that a run keeps for its report."""

from collections.abc import Sequence

import numpy as np

from keybench.arrays import Floats
from keybench.data.model import Dataset, Document, Task
from keybench.runs.examples import Example

_EXAMPLES = 100
_EXAMPLE_CHARACTERS = 4000


def examples_of(dataset: Dataset, values: Sequence[Floats]) -> list[Example]:
    """`values` has each system's score for each document."""
    disputed = np.argsort(-np.std(values, axis=0).round(12), kind="stable")[:_EXAMPLES]
    return [_example(dataset.documents[index], dataset.task) for index in disputed]


def _example(document: Document, task: Task) -> Example:
    text = document.item(task).text
    opening = text if len(text) <= _EXAMPLE_CHARACTERS else text[:_EXAMPLE_CHARACTERS] + "…"
    gold = document.gold(task) or ()
    return Example(
        document.id, opening, [list(entry) if isinstance(entry, tuple) else entry for entry in gold]
    )
