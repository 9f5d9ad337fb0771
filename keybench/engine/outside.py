"""Outside systems' predictions for each data set of a run."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from keybench.config.settings import Settings
from keybench.data.model import Dataset, System
from keybench.data.predictions.files import held_predictions, read_predictions
from keybench.engine.sources import name_of_file


class Outputs(NamedTuple):
    predictions: Sequence[Any]  # one for each document
    notes: Sequence[str] = ()  # what was decided in reading them


def outside_systems(
    settings: Settings, dataset: Dataset, held: Mapping[str, Iterable[Any]]
) -> dict[System, Outputs]:
    """`held` are outputs that a Python caller passed, by label."""
    shared = dataset.documents, dataset.task, settings.read
    return {
        System(label): Outputs(
            held_predictions(label, outputs, *shared, allow_missing=settings.allow_missing)
        )
        for label, outputs in held.items()
    } | {
        System(name_of_file(path)): Outputs(
            read_predictions(path, *shared, allow_missing=settings.allow_missing)
        )
        for path in settings.predictions
    }
