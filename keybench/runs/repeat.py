"""Repeating a run from its folder."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from keybench.config.methods import IDENTIFYING, default_methods, labelled_method
from keybench.config.overrides import merged, on_top_of, override_values
from keybench.config.scoring import require_trusted
from keybench.config.settings import sample_datasets, settings_from
from keybench.errors import InputError
from keybench.parameters import marked
from keybench.runs.folder import load, read_config
from keybench.runs.results import Results
from keybench.runs.trust import foreign_code, named_by_user, require_named


def repeated_values(folder: Path, overrides: Sequence[str], config_dir: Path | None) -> dict[str, Any]:
    """A run's configuration with further overrides. What takes trust to follow must be among those."""
    saved = {name: value for name, value in read_config(folder).items() if name != "executor"}
    if "held" in saved:
        raise InputError(f"The run in {folder} was given its data in Python. Repeat it with the same script.")
    if "sweep" in saved or "merged" in saved:
        runs = job_folders(folder) or saved.get("merged") or [folder]
        raise InputError(f"{folder} joins several runs. Give --from one of them, such as {runs[0]}.")
    given = saved.pop("given", None) or {"tasks": [facts.task for facts in load(folder).datasets]}
    named = named_by_user(overrides, config_dir)
    try:
        chosen, trusted = _as_given(saved, given, named)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"`given` in {folder / 'config.yaml'} is damaged. Undo the edit, or delete it."
        ) from error
    values = on_top_of(chosen, overrides, config_dir)
    require_named(settings_from(values).methods, named, trusted, folder)
    again = override_values(overrides)
    scoring = {
        family: {
            name: value for name, value in own.items() if name not in again.get("metric", {}).get(family, {})
        }
        for family, own in (saved.get("metric") or {}).items()
    }
    require_trusted(
        {"metrics": None if "metrics" in again else saved.get("metrics"), "metric": scoring}, folder
    )
    return values


def _as_given(
    saved: dict[str, Any], given: Mapping[str, Any], named: Collection[str]
) -> tuple[dict[str, Any], set[str]]:
    """The user's own choices, on which overrides act as on the first command; and the trusted parameters' names.

    What those choices no longer give is added to them: an edit to the file, or an earlier version's default.
    """
    settings, tasks, methods, trusted = settings_from(saved), given["tasks"], {}, set()
    has_defaults = given.get("default_methods", False) and list(settings.methods) == default_methods(tasks)
    for label, spelled in settings.methods.items():
        which = {key: spelled[key] for key in IDENTIFYING if key in spelled}
        has_defaults &= which == {"method": label}
        parameters = given.get("parameters", {}).get(label, {})
        entry = {name: value for name, value in parameters.items() if name not in IDENTIFYING}  # never code
        if not which or foreign_code(which, named):
            methods[label] = dict(spelled)  # to be refused, unless the overrides leave it out
            continue
        again = labelled_method(label, which | entry, tasks, settings)
        trusted |= {name for form in again.forms.values() for name in marked(form, "trusted")}
        methods[label] = which | merged(entry, _changes(again.as_config(), spelled))
    if has_defaults:
        methods = {label: entry for label, entry in methods.items() if entry.pop("method") and entry}
    has_samples = given.get("default_datasets") and settings.datasets == sample_datasets(tasks)
    return {**saved, "methods": methods, "datasets": {} if has_samples else settings.datasets}, trusted


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    changes = {}
    for name, value in after.items():
        if isinstance(value, Mapping) and isinstance(before.get(name), Mapping):
            if inner := _changes(before[name], value):
                changes[name] = inner
        elif name not in before or before[name] != value:
            changes[name] = value
    return changes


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
