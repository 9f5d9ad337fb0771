"""Digests of values and of users' code, for cache keys."""

import inspect
import json
import marshal
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from types import CodeType, FunctionType
from typing import Any

_PLAIN = (str, bytes, int, float, bool, type(None))


def digest(*values: Any) -> str:
    """Of JSON values."""
    return sha256(json.dumps(values).encode()).hexdigest()


def code_digest(definition: Any) -> str:
    """Of a user's function or class: its code, and the constants and the module's helpers that it names.

    Compiled code is read, not the file, which may have been edited since it was imported. Comments and line
    numbers therefore don't count. Nor does keybench's own source, so that an upgrade repeats no paid call.
    """
    return digest(*_parts(definition, set()))


def _parts(value: Any, seen: set[int]) -> Iterator[str]:
    if isinstance(value, _PLAIN):
        yield repr(value)
    elif isinstance(value, tuple):
        for entry in value:
            yield from _parts(entry, seen)
    elif isinstance(value, frozenset):
        yield from sorted(digest(*_parts(entry, set())) for entry in value)
    elif isinstance(value, CodeType):
        yield marshal.dumps((value.co_code, value.co_names, value.co_exceptiontable), 2).hex()
        yield from _parts(value.co_consts, seen)
    elif id(value) not in seen:
        seen.add(id(value))
        yield from _parts(tuple(_contents(value)), seen)


def _contents(value: Any) -> Iterator[Any]:
    if isinstance(value, partial):
        yield from (value.func, value.args, tuple(value.keywords.items()))
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, type):
        for kind in (kind for kind in value.__mro__ if _is_users(kind)):
            yield from ((name, member) for name, member in vars(kind).items() if not name.startswith("__"))
            yield from (vars(kind).get(name) for name in ("__call__", "__post_init__"))
    elif isinstance(value, FunctionType) and _is_users(value):
        yield from (value.__code__, value.__defaults__, tuple((value.__kwdefaults__ or {}).items()))
        named = {
            name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__
        }
        for name, each in (named | dict(inspect.getclosurevars(value).nonlocals)).items():
            is_helper = callable(each) and getattr(each, "__module__", None) == value.__module__
            if is_helper or isinstance(each, str | tuple | frozenset) or name.isupper():
                yield each
    if not isinstance(value, type):
        yield from (inspect.getattr_static(value, name, None) for name in ("__wrapped__",))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _is_users(definition: Any) -> bool:
    return str(definition.__module__).partition(".")[0] not in ("keybench", "builtins", "typing", "abc")
