"""What a run folder may not bring along: code to import, an address to send to, or a hidden secret."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from keybench.config.overrides import options, override_values
from keybench.errors import InputError
from keybench.plugins import is_reference
from keybench.redaction import HIDDEN

_ADDRESS = re.compile(r"\s*\w+://\S+\s*")


def leaves(values: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """Each value with its dotted name. A list's entries share one."""
    if isinstance(values, Mapping):
        for name, value in values.items():
            yield from leaves(value, f"{place}.{name}".lstrip("."))
    elif isinstance(values, list | tuple):
        for value in values:
            yield from leaves(value, place)
    else:
        yield place, values


def named_by_user(overrides: Sequence[str], config_dir: Path | None) -> set[str]:
    """Every value on the command line, and in the files of methods: keybench's and the user's."""
    files = options("methods", config_dir).values()
    sources = [
        *(override_values([text]) for text in overrides),
        *(yaml.safe_load(file.read_bytes()) for file in files),
    ]
    return {str(value) for _, value in leaves(sources)}


def foreign_code(entry: Mapping[str, Any], named: Collection[str]) -> list[str]:
    """What an entry of `methods` would import that the user hasn't named."""
    code = [entry["method"]] if is_reference(entry.get("method")) else []
    code += [target for _, target in leaves(entry.get("_target_", []))]
    return [str(each) for each in code if str(each) not in named]


def require_named(
    methods: Mapping[str, Any], named: Collection[str], trusted: Collection[str], folder: Path
) -> None:
    """`trusted` are the names of parameters that only the user may give."""
    for label, entry in methods.items():
        for code in foreign_code(entry, named):
            cure = (
                f"Name it again: methods.{label}.method={code}."
                if is_reference(code)
                else "Give the --config-dir that names its class; a Python function is repeated by its own script."
            )
            raise InputError(
                f"The method {label!r} of {folder} is a user's own, and a run folder never brings code. {cure}"
            )
        for place, value in leaves(entry, f"methods.{label}"):
            is_guarded = (
                place.rpartition(".")[2] in trusted or _ADDRESS.fullmatch(str(value)) or value == HIDDEN
            )
            if is_guarded and value is not None and str(value) not in named:
                raise InputError(
                    f"A run folder never brings a secret, or says where text is sent. Give {place}= again; "
                    f"{folder} has {value!r:.100}."
                )
