"""Outside systems' predictions for each data set of a run."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from keybench.config.settings import Settings
from keybench.data.catalog.named_sets import dataset_names, is_named
from keybench.data.model import Dataset, System
from keybench.data.predictions.files import Outputs, PredictionReader
from keybench.data.predictions.folders import SystemFile, system_files
from keybench.errors import InputError, name_some, unknown_name

__all__ = ["Outputs", "outside_systems", "with_datasets"]


def with_datasets(
    settings: Settings, held_datasets: Collection[str], held_systems: Collection[str]
) -> Settings:
    """With the data sets that a folder of predictions names, if the settings name none. No data is read."""
    files = system_files(settings.predictions)
    count = len(settings.datasets) + len(held_datasets) + (settings.data is not None)
    if settings.references:
        _check_references_stand_alone(settings, count, bool(files or held_systems))
        count = 1
    folders = list(dict.fromkeys(file.dataset for file in files if file.dataset is not None))
    if folders and not count:
        if unknown := [name for name in folders if not is_named(name)]:
            raise InputError(
                f"{unknown_name('data set', unknown[0], dataset_names())} A folder of predictions is laid out "
                "as FOLDER/DATASET/SYSTEM.EXT. Rename that sub-folder, or give its data with --data."
            )
        settings, count = (
            replace(settings, datasets={name: {"dataset": name} for name in folders}),
            len(folders),
        )
    if not count and (files or held_systems):
        raise InputError(
            "Say what the predictions are for: datasets=[NAME], --data PATH or --references PATH."
        )
    if count > 1 and (held_systems or any(file.dataset is None for file in files)):
        raise InputError(
            "A system's predictions are for one data set. For several, lay the files out as "
            "FOLDER/DATASET/SYSTEM.EXT, and give FOLDER."
        )
    return settings


def outside_systems(
    settings: Settings, dataset: Dataset, held: Mapping[str, Iterable[Any]]
) -> dict[System, Outputs]:
    """`held` are outputs that a Python caller passed, by label."""
    reader = PredictionReader(dataset, settings.read, settings.allow_missing, settings.limit)
    return {System(label): reader.from_values(label, outputs) for label, outputs in held.items()} | {
        file.system: reader.from_file(file.path)
        for file in _files_for(dataset, system_files(settings.predictions))
    }


def _files_for(dataset: Dataset, files: list[SystemFile]) -> list[SystemFile]:
    chosen = [file for file in files if file.dataset in (None, dataset.name)]
    if files and not chosen:
        raise InputError(
            f"The predictions have no sub-folder {dataset.name!r}, only "
            f"{name_some(dict.fromkeys(file.dataset for file in files))}. Rename one, or give that sub-folder itself."
        )
    if len({file.system for file in chosen}) < len(chosen):
        raise InputError(
            f"Two files hold one system's predictions for {dataset.name}. Rename or leave out one."
        )
    return chosen


def _check_references_stand_alone(settings: Settings, datasets: int, has_predictions: bool) -> None:
    if datasets:
        raise InputError(
            "--references stands in for a data set. Leave it out, or leave out datasets= and --data."
        )
    by = settings.report.get("by", ())
    for name in {"length", "presence"}.intersection([by] if isinstance(by, str) else by):
        raise InputError(f"report.by={name} needs the texts, and --references has none. Give --data.")
    if not has_predictions or settings.methods:
        raise InputError(
            "--references has no texts for a method to read, and only scores predictions. "
            "To run methods, give the texts with their gold as --data."
        )
