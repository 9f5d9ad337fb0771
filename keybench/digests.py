"""Digests of values and of users' code, for cache keys."""

import ast
import dis
import inspect
import json
import re
import weakref
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from hashlib import sha256
from pathlib import PurePath
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from keybench.redaction import is_secret

_CONSTANT = (str, bytes, int, float, type(None), PurePath)
_DEEPEST = 4  # objects and containers within each other

_first_seen: dict[int, tuple[Any, str]] = {}  # by id, with what keeps that id from passing to another object


def digest(*values: Any) -> str:
    """Of JSON values."""
    return sha256(json.dumps(values).encode()).hexdigest()


def code_digest(definition: Any) -> str:
    """Of a user's function or class, with the constants, helpers and assignments of its module that it names.

    Functions count as compiled, since their file may have been edited since it was imported. Comments and line
    numbers don't count. Nor does keybench's own source, so that an upgrade repeats no paid call.
    """
    return digest(*_parts(definition, {}))


def contents_digest(value: Any) -> str:
    """Of what a container or an object holds now."""
    return digest(_settings(value, _DEEPEST))


def storable(value: Any) -> Any:
    """Plain values, with a name and a digest in place of each object that JSON and YAML can't hold."""
    if isinstance(value, dict):
        return {key: storable(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(storable, value))
    value = value.item() if isinstance(value, np.generic) else value
    if type(value) in (str, int, float, bool, type(None)):
        return value
    return f"<{getattr(value, '__name__', type(value).__name__)} {code_digest(value)[:12]}>"


def _parts(value: Any, seen: dict[int, Any]) -> Iterator[str]:
    if isinstance(value, _CONSTANT):
        yield repr(value)
    elif isinstance(value, tuple):
        for entry in value:
            yield from _parts(entry, seen)
    elif isinstance(value, frozenset):
        yield from sorted(digest(*_parts(entry, {})) for entry in value)
    elif isinstance(value, CodeType):
        yield from _parts((value.co_code, value.co_names, value.co_exceptiontable, value.co_consts), seen)
    elif id(value) not in seen:
        seen[id(value)] = value
        yield from _parts(tuple(_contents(value)), seen)


def _contents(value: Any) -> Iterator[Any]:
    if isinstance(value, partial):
        yield from (value.func, value.args, *value.keywords.items())
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__, type(value.__self__))
    elif isinstance(value, BuiltinMethodType):
        yield from (value.__name__, value.__self__)
    elif isinstance(value, property | cached_property):
        yield value.fget if isinstance(value, property) else value.func
    elif isinstance(value, type):
        for members in (vars(kind) for kind in value.__mro__ if _is_users(kind)):
            written = "__call__", "__post_init__" if "__dataclass_fields__" in members else "__init__"
            own = (name for name in members if not name.startswith("__") or name in written)
            yield from ((name, members[name]) for name in own if name not in ("batch", "concurrency"))
    elif isinstance(value, FunctionType) and _is_users(value):
        yield from (value.__code__, value.__defaults__, tuple((value.__kwdefaults__ or {}).items()))
        yield from _surroundings(value)
    elif callable(value) and hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    elif isinstance(value, classmethod):
        yield value.__func__
    elif _is_users(type(value)) and callable(value):
        yield from (
            type(value),
            tuple(each for each in getattr(value, "__dict__", {}).values() if isinstance(each, str | float)),
            _as_first_seen(value),
        )
    else:
        yield _as_first_seen(value)


def _as_first_seen(value: Any) -> str:
    """What a container or an object held when it was first met. What calls add later is a count or a memo."""
    if id(value) not in _first_seen:
        try:
            holder: Any = weakref.ref(
                value, partial(_first_seen.pop, id(value))
            )  # a model can still be freed
        except TypeError:
            holder = value
        _first_seen[id(value)] = holder, contents_digest(value)
    return _first_seen[id(value)][1]


def _settings(value: Any, depth: int) -> Any:
    """As JSON values that are the same in every process. An object shows its public attributes."""
    if isinstance(value, (*_CONSTANT, Enum, np.generic)):
        return repr(value)
    if isinstance(value, re.Pattern):
        return repr(value.pattern), value.flags
    if isinstance(value, ModuleType | type) or inspect.isroutine(value):
        return getattr(value, "__qualname__", None) or getattr(value, "__name__", "")
    if not depth:
        return type(value).__name__
    inner = partial(_settings, depth=depth - 1)
    if isinstance(value, np.ndarray):
        return inner(value.tolist()) if value.dtype.hasobject else sha256(value.tobytes()).hexdigest()
    if isinstance(value, dict):
        return sorted(json.dumps([inner(key), inner(entry)]) for key, entry in list(value.items()))
    if isinstance(value, set | frozenset):
        return sorted(json.dumps(inner(entry)) for entry in value)
    if isinstance(value, list | tuple):
        return list(map(inner, value))
    held = getattr(value, "__dict__", {}).items()
    public = {name: entry for name, entry in held if not str(name).startswith("_")}
    return type(value).__name__, _settings(public, depth)


def _surroundings(function: FunctionType) -> Iterator[Any]:
    """What it reads from its closure and its module. A name that it assigns is a counter, and no input."""
    steps = list(_instructions(function.__code__))
    assigned = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    names = [*dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL")]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet bound
            value = None if name in assigned else cell.cell_contents
            yield from (value, _own_class(value, function))
    for name in names:
        value = None if name in assigned else function.__globals__.get(name)
        is_own = getattr(value, "__module__", None) == function.__module__
        if isinstance(value, _CONSTANT) or (is_own and not _own_class(value, function)):
            yield value
        else:  # a notebook has no source, and a loop or an import is no assignment
            yield from list(_assignments(function, {name})) or [_as_first_seen(value)]
            yield _own_class(value, function)


def _own_class(value: Any, function: FunctionType) -> type | None:
    return type(value) if type(value).__module__ == function.__module__ else None


def _assignments(function: FunctionType, names: set[str]) -> Iterator[str]:
    """The module's statements that give these names their values, as `model = load(NAME)` and `NAME = ...` do."""
    try:
        statements = ast.parse(inspect.getsource(inspect.getmodule(function) or function)).body
    except (OSError, TypeError, SyntaxError):  # as in a notebook
        return
    for statement in reversed(statements):
        used = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        if is_assignment and any(isinstance(node.ctx, ast.Store) and node.id in names for node in used):
            names.update(node.id for node in used)
            yield ast.unparse(statement)
            # A constant may come from the command line. A new API key is no reason to ask again.
            values = (function.__globals__.get(node.id) for node in used if not is_secret(node.id))
            yield from (repr(value) for value in values if isinstance(value, _CONSTANT))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _is_users(definition: Any) -> bool:
    return str(definition.__module__).partition(".")[0] not in ("keybench", "builtins", "typing", "abc")
