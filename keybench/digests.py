"""Digests of values and of users' code, for cache keys."""

import ast
import dis
import inspect
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from hashlib import sha256
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType
from typing import Any

_CONSTANT = (str, bytes, int, float, type(None), PurePath)


def digest(*values: Any) -> str:
    """Of JSON values."""
    return sha256(json.dumps(values).encode()).hexdigest()


def code_digest(definition: Any) -> str:
    """Of a user's function or class, with the constants, helpers and assignments of its module that it names.

    Functions count as compiled, since their file may have been edited since it was imported. Comments and line
    numbers don't count. Nor does keybench's own source, so that an upgrade repeats no paid call.
    """
    return digest(*_parts(definition, {}))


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
        yield from (value.func, value.args, *map(repr, value.keywords.items()))
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, property | cached_property):
        yield value.fget if isinstance(value, property) else value.func
    elif isinstance(value, type):
        for members in (vars(kind) for kind in value.__mro__ if _is_users(kind)):
            own = (
                name for name in members if not name.startswith("__") or name in ("__call__", "__post_init__")
            )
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
            tuple(each for each in vars(value).values() if isinstance(each, str | float)),
        )


def _surroundings(function: FunctionType) -> Iterator[Any]:
    """What it reads from its closure and its module. A name that it assigns is a counter, and no input."""
    steps = list(_instructions(function.__code__))
    assigned = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    names = [*dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL")]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet bound
            yield None if name in assigned else cell.cell_contents
    for name in names:
        value = None if name in assigned else function.__globals__.get(name)
        if isinstance(value, _CONSTANT) or getattr(value, "__module__", None) == function.__module__:
            yield value
        else:
            yield from _assignments(function, {name})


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


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _is_users(definition: Any) -> bool:
    return str(definition.__module__).partition(".")[0] not in ("keybench", "builtins", "typing", "abc")
