"""From conf/ and command-line overrides to plain values, through Hydra."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from keybench.data.catalog.named_sets import dataset_names, is_named
from keybench.digests import digest
from keybench.errors import InputError, unknown_name
from keybench.files import bundled
from keybench.methods.registry import bundles, label_of, method_names
from keybench.plugins import is_reference
from keybench.redaction import HIDDEN, is_secret

GROUPS = {
    "datasets": "data set",
    "methods": "method",
    "analyzer": "analyzer",
    "protocol": "protocol",
    "executor": "executor",
    "experiment": "experiment",
}
_NAMES: dict[str, Callable[[], Collection[str]]] = {"datasets": dataset_names, "methods": method_names}
_LISTS = tuple(_NAMES)


def _shown(text: str) -> str:
    key = text.partition("=")[0]
    return f"{key}={HIDDEN}" if "=" in text and is_secret(key.rpartition(".")[2]) else text


def _parse(text: str) -> Override:
    try:
        override = OverridesParser.create().parse_override(text)
    except HydraException:
        text = _shown(text)
        if text.count("[") > text.count("]"):
            raise InputError(
                f"{text!r} lacks its closing bracket. A space ends an override, so write a list without any."
            ) from None
        raise InputError(
            f"{text!r} is not an override. Write KEY=VALUE, or KEY=[A,B] for a list. Put a value with spaces, "
            "brackets or accents in quotes: \"KEY='the value'\". Files go with --data and --train."
        ) from None
    if override.is_delete() or override.package is not None:
        raise InputError(f"{text!r}: use KEY=null to unset a value, and methods=[...] to choose the methods.")
    return override


def _single(text: str) -> Override:
    override = _parse(text)
    if override.is_sweep_override():
        text = _shown(text)
        key, _, values = text.partition("=")
        key = "seeds" if key == "seed" else key
        raise InputError(
            f"{text!r} has several values. Add -m to sweep them, or write a list: {key}=[{values}]."
        )
    return override


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    return value.text if isinstance(value, QuotedString) else value


def override_values(overrides: Sequence[str]) -> dict[str, Any]:
    """Overrides alone, as nested values."""
    values: dict[str, Any] = {}
    for override in map(_single, overrides):
        nested = _plain(override.value())
        for key in reversed(override.key_or_group.split(".")):
            nested = {key: nested}
        values = merged(values, nested)
    return values


def merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(values)
    for key, change in changes.items():
        is_group = isinstance(change, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], change) if is_group else change
    return result


def expand_sweep(overrides: Sequence[str]) -> list[list[str]]:
    """Every combination of the overrides that have several values."""
    choices = []
    for text in overrides:
        override = _parse(text)
        if not override.is_sweep_override():
            choices.append([text])
        elif override.is_interval_sweep() or "glob(" in text:
            raise InputError(f"{text!r}: sweep a list of values (2,5,10) or a range (range(2,11)).")
        else:
            choices.append([f"{override.key_or_group}={value}" for value in override.sweep_string_iterator()])
    return [list(combination) for combination in product(*choices)]


def options(group: str, config_dir: Path | None = None) -> dict[str, Path]:
    """A group's files by name, the user's too."""
    found = {path.stem: path for path in sorted((bundled("conf") / group).glob("*.yaml"))}
    for path in sorted((config_dir / group).glob("*.yaml")) if config_dir else ():
        if path.stem in found or (group == "datasets" and is_named(path.stem)):
            raise InputError(
                f"{path} has the name of a built-in {GROUPS[group]}, and would be ignored. Rename it."
            )
        found[path.stem] = path
    return found


def use_config_dir(config_dir: Path) -> None:
    """Check a user's folder of configs, and let the modules in it be imported."""
    if not any([options(group, config_dir).keys() - options(group).keys() for group in GROUPS]):  # noqa: C419
        raise InputError(
            f"--config-dir {config_dir} holds no methods/NAME.yaml, datasets/NAME.yaml or experiment/NAME.yaml."
        )
    for name, path in options("methods", config_dir).items():
        text = path.read_text("utf-8-sig", errors="replace")
        if path.is_relative_to(config_dir) and "@package" not in text and "defaults" not in text:
            raise InputError(f"{path} must start with the line: # @package methods.{name}")
    for folder in (config_dir, config_dir / "methods", Path.cwd()):
        if str(folder.absolute()) not in sys.path:
            sys.path.append(str(folder.absolute()))


@contextmanager
def _hydra(config_dir: Path | None) -> Iterator[list[str]]:
    """Yields the override that puts the user's folder on the search path."""
    folders = (
        [QuotedString(f"file://{config_dir.absolute()}", Quote.single).with_quotes()] if config_dir else []
    )
    try:
        with initialize_config_dir(str(bundled("conf").absolute()), version_base="1.3"):
            yield [f"hydra.searchpath=[{folder}]" for folder in folders]
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        reason = " ".join(str(error).split("\n\n")[0].split())
        raise InputError(f"The configuration can't be composed: {reason}") from error


def compose_values(overrides: Sequence[str], config_dir: Path | None = None) -> dict[str, Any]:
    """The composed configuration. Settings needn't be declared in conf/: they are checked afterwards."""
    choices, changes = {}, []
    for override in map(_single, overrides):
        key = override.key_or_group
        if key in GROUPS:
            choices[key] = _choice(key, _plain(override.value()), config_dir)
        else:
            changes.append(f"++{override.input_line.lstrip('+')}" if override.input_line else "")

    # An experiment's or a user's files choose by name, as the command line does.
    if config_dir is not None or "experiment" in choices:
        _register_all(config_dir)
    with _hydra(config_dir) as search_path:

        def composed(given: list[str]) -> Any:
            return OmegaConf.to_container(compose("config", [*search_path, *given]), resolve=True)

        values = composed([*choices.values(), *changes])
        # Hydra keeps an experiment's entries for methods and data sets that the command line has replaced.
        for group in _LISTS if "experiment" in choices else ():
            if group in choices:
                wanted = composed(
                    [choices[group], *(change for change in changes if change.startswith(f"++{group}."))]
                )
                values[group] = {label: values[group][label] for label in wanted[group]}
    return _with_one_budget(values, overrides)


def _choice(group: str, value: Any, config_dir: Path | None) -> str:
    names, known = value if isinstance(value, list) else [value], options(group, config_dir)
    if not names or (len(names) > 1 and group not in _LISTS):
        raise InputError(
            f"{group}= takes {'at least ' if group in _LISTS else ''}one name. Choose from: {', '.join(known)}."
        )
    if group == "methods":
        _check_labels(list(map(str, names)))
    names = [name if str(name) in known else _registered(group, str(name), known) for name in names]
    return (
        f"{group}=[{','.join(dict.fromkeys(map(str, names)))}]" if group in _LISTS else f"{group}={names[0]}"
    )


def _registered(group: str, name: str, files: Collection[str]) -> str:
    """The name of a Hydra option for a method or a data set that has no file."""
    if group == "methods" and is_reference(name):
        return _stored(group, f"named_{digest(name)[:16]}", name)
    if (group == "methods" and name in method_names()) or (group == "datasets" and is_named(name)):
        return _stored(group, name, name)
    if group == "datasets" and Path(name).is_file():
        raise InputError(f"{name} is a file, not a standard data set. Give it with --data.")
    error = unknown_name(GROUPS[group], name, {*files, *_NAMES.get(group, list)()})
    if group == "methods":
        raise InputError(f"{error} For a function of your own in my_module.py, write my_module:{name}.")
    raise error


def _register_all(config_dir: Path | None) -> None:
    for group, names in _NAMES.items():
        for name in set(names()) - options(group, config_dir).keys():
            _stored(group, name, name)


def _stored(group: str, option: str, name: str) -> str:
    entry = {"method" if group == "methods" else "dataset": name}
    ConfigStore.instance().store(name=option, group=group, node=entry, package=f"{group}.{label_of(name)}")
    return option


def _check_labels(names: Sequence[str]) -> None:
    """A function's name is its label, which Hydra would give to the last of its holders."""
    labels = {name: bundles().get(name, [label_of(name)]) for name in names}
    for name in filter(is_reference, labels):
        if any(label_of(name) in held for other, held in labels.items() if other != name):
            raise InputError(
                f"Two methods would be labelled {label_of(name)!r}. Label one yourself: methods.LABEL.method={name}."
            )


def on_top_of(saved: Mapping[str, Any], overrides: Sequence[str], config_dir: Path | None) -> dict[str, Any]:
    """A saved configuration with overrides. What stays chosen keeps its settings, and a protocol its changed fields."""
    values = dict(saved)
    choices = {text: key for text in overrides if (key := _single(text).key_or_group) in GROUPS}
    if "experiment" in choices.values():
        raise InputError("--from and experiment= both give a whole configuration. Use one of them.")
    composed = compose_values(list(choices), config_dir)
    for group in choices.values():
        earlier, chosen = saved.get(group) or {}, composed[group]
        if group in _LISTS:
            values[group] = {label: entry | earlier.get(label, {}) for label, entry in chosen.items()}
        elif earlier.get("name") != chosen["name"]:
            values[group] = earlier | chosen if group == "protocol" else chosen
    changes = override_values([text for text in overrides if text not in choices])
    return _with_one_budget(merged(values, changes), overrides)


def _with_one_budget(values: dict[str, Any], overrides: Sequence[str]) -> dict[str, Any]:
    """A budget among the overrides replaces an experiment's or an earlier run's, whatever its unit."""
    budget = override_values([text for text in overrides if text.lstrip("+").startswith("budget")]).get(
        "budget"
    )
    if isinstance(budget, Mapping) and any(budget.values()):
        return {**values, "budget": {unit: values["budget"][unit] for unit in budget}}
    return values
