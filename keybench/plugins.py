"""Code from outside keybench: what installed packages add, and what a user names as `module:name`."""

import sys
from collections.abc import Callable
from functools import cache, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from keybench.errors import InputError


def is_reference(name: object) -> bool:
    return isinstance(name, str) and ":" in name


def imported(reference: str) -> Any:
    """What `module:name` names. The module is installed, or lies in the working folder."""
    module, _, name = reference.partition(":")
    if module.endswith(".py") or not all(part.isidentifier() for part in f"{module}.{name}".split(".")):
        raise InputError(
            f"{reference!r} is not MODULE:NAME. For `mine` in my_module.py, write my_module:mine."
        )
    if not module.startswith("keybench.") and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return reduce(getattr, name.split("."), import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{reference} can't be imported: {type(error).__name__}: {error}") from error


def entry_points(group: str) -> dict[str, Callable[[], Any]]:
    """A loader for each name in the group. Finding them is slow, so look here only after the built-in names."""
    return {name: partial(imported, reference) for name, reference in references(group).items()}


def references(group: str) -> dict[str, str]:
    """Each name's `module:name`."""
    return _references(group, tuple(sys.path))


@cache
def _references(group: str, search_path: tuple[str, ...]) -> dict[str, str]:
    from importlib import metadata

    return {point.name: f"{point.module}:{point.attr}" for point in metadata.entry_points(group=group)}
