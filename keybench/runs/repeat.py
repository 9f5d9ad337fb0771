"""Repeating a run from its folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from keybench.config.methods import IDENTIFYING, contender, default_methods
from keybench.config.overrides import merged
from keybench.config.settings import SAMPLES, settings_from
from keybench.data.catalog.named_sets import manifest
from keybench.errors import InputError
from keybench.runs.folder import load, read_config
from keybench.runs.results import Results


def saved_values(folder: Path, config_dir: Path | None) -> dict[str, Any]:
    """A run's configuration, without what it takes trust to follow: code to import, or a cluster to join."""
    values = {name: value for name, value in read_config(folder).items() if name != "executor"}
    if "held" in values:
        raise InputError(f"The run in {folder} was given its data in Python. Repeat it with the same script.")
    if "sweep" in values or "merged" in values:
        runs = job_folders(folder) or values.get("merged") or [folder]
        raise InputError(f"{folder} joins several runs. Give --from one of them, such as {runs[0]}.")
    methods = values.get("methods")
    for label, entry in methods.items() if isinstance(methods, dict) else ():
        if (
            isinstance(entry, dict)
            and "_target_" in entry
            and not _targets(entry) <= _declared_targets(config_dir)
        ):
            raise InputError(
                f"The method {label!r} of {folder} is a user's own, and a run folder never brings code. "
                "Give the --config-dir that names its class; a Python function is repeated by its own script."
            )
    given = values.pop("given", None) or {"tasks": [facts.task for facts in load(folder).datasets]}
    try:
        return _as_given(values, given)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"`given` in {folder / 'config.yaml'} is damaged. Undo the edit, or delete it."
        ) from error


def _as_given(saved: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Without the defaults that were spelled out, so that overrides act as they would have on the first command.

    What the defaults no longer give stays: an edit to the file, or the default of an earlier version.
    """
    settings, tasks, methods = settings_from(saved), given["tasks"], {}
    has_defaults = given.get("default_methods", False) and list(settings.methods) == default_methods(tasks)
    for label, spelled in settings.methods.items():
        which = {key: spelled[key] for key in IDENTIFYING if key in spelled}
        has_defaults &= which == {"method": label}
        parameters = given.get("parameters", {}).get(label, {})
        entry = {name: value for name, value in parameters.items() if name not in IDENTIFYING}  # never code
        again = contender(label, which | entry, tasks, settings).as_config() if which else {}
        methods[label] = which | merged(entry, _changes(again, spelled))
    if has_defaults:
        methods = {label: entry for label, entry in methods.items() if entry.pop("method") and entry}
    samples = {name: {"dataset": name} for name in SAMPLES if manifest(name).task in tasks}
    has_samples = given.get("default_datasets") and settings.datasets == samples
    return {**saved, "methods": methods, "datasets": {} if has_samples else settings.datasets}


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    changes = {}
    for name, value in after.items():
        if isinstance(value, Mapping) and isinstance(before.get(name), Mapping):
            if inner := _changes(before[name], value):
                changes[name] = inner
        elif name not in before or before[name] != value:
            changes[name] = value
    return changes


def _targets(entry: Any) -> set[str]:
    targets = entry.get("_target_", []) if isinstance(entry, dict) else []
    return set(map(str, targets if isinstance(targets, list) else [targets]))


def _declared_targets(config_dir: Path | None) -> set[str]:
    files = (config_dir / "methods").glob("*.yaml") if config_dir else ()
    return {target for file in files for target in _targets(yaml.safe_load(file.read_bytes()))}


def differences(earlier: Results, later: Results) -> list[str]:
    """What a repeated run didn't share with the first, in versions and data."""
    found = [
        f"{name} was {earlier.versions.get(name, 'absent')}, and is now {later.versions.get(name, 'absent')}."
        for name in sorted({*earlier.versions, *later.versions})
        if earlier.versions.get(name) != later.versions.get(name)
    ]
    hashes = {facts.name: facts.hash for facts in earlier.datasets}
    found += [
        f"The data of {facts.name} has changed."
        for facts in later.datasets
        if hashes.get(facts.name, facts.hash) != facts.hash
    ]
    trained = {(cell.dataset, cell.method): cell.training_hash for cell in earlier.cells}
    return found + [
        f"The data that {cell.method} learns from for {cell.dataset} has changed."
        for cell in later.cells
        if trained.get((cell.dataset, cell.method), cell.training_hash) != cell.training_hash
    ]


def job_folders(folder: Path) -> list[Path]:
    """The runs that a sweep's folder holds; none for a plain run."""
    jobs = read_config(folder).get("sweep")
    return [folder / str(number) for number in range(jobs)] if isinstance(jobs, int) else []
