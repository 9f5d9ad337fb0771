"""Frozen dataclasses of parameters, built from plain values and checked against their annotations."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from keybench.errors import InputError, unknown_name
from keybench.files import absolute

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    low: float
    high: float = math.inf

    def __str__(self) -> str:
        return f"of at least {self.low}" if self.high == math.inf else f"from {self.low} to {self.high}"


Positive = Annotated[int, Range(1)]
Count = Annotated[int, Range(0)]
Fraction = Annotated[float, Range(0, 1)]
Weight = Annotated[float, Range(0)]
# May be changed on a fitted model: nothing that was learned depends on it.
Adjustable = Annotated[T, "adjustable"]
# Changes how the work is done and no answer, so it is adjustable, and no part of a cache key or an identity.
Incidental = Annotated[T, "adjustable", "incidental"]
# A file of which only the contents count, so a cache serves a checkout in any folder.
Movable = Annotated[T, "adjustable", "movable"]
# Decides where text or a key is sent. Only the user can give it: a run folder or a saved model can't.
Trusted = Annotated[T, "adjustable", "trusted"]

_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}


def _annotations(instance: Any) -> dict[str, Any]:
    kind: Any = type(instance)
    return _annotations_of_class(kind)


@cache
def _annotations_of_class(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in fields(kind) if field.init}


def parameter_names(defaults: Any) -> list[str]:
    return list(_annotations(defaults))


def marked(instance: Any, mark: Literal["adjustable", "incidental", "movable", "trusted"]) -> list[str]:
    """The parameters that are annotated so."""
    return [
        name for name, kind in _annotations(instance).items() if mark in getattr(kind, "__metadata__", ())
    ]


def decisive(value: Any) -> Any:
    """As `plain`, without the incidental parameters."""
    if not is_dataclass(value):
        return plain(value)
    incidental = marked(value, "incidental")
    return {name: decisive(getattr(value, name)) for name in parameter_names(value) if name not in incidental}


def configure(defaults: T, values: Mapping[str, Any], place: str) -> T:
    """A copy of the dataclass `defaults` with `values` in it. `place` says where they were given."""
    annotations, changes = _annotations(defaults), {}
    for name, value in values.items():
        if name not in annotations:
            raise unknown_name(f"parameter of {place}" if place else "setting", name, annotations)
        current, full_name = getattr(defaults, name), f"{place}.{name}".lstrip(".")
        if is_dataclass(current) and isinstance(value, Mapping):
            changes[name] = configure(current, value, full_name)
            continue
        try:
            changes[name] = _convert(annotations[name], value)
        except TypeError:
            wanted = _describe(annotations[name])
            if is_dataclass(current):
                wanted = (
                    f"set by its parts ({', '.join(f'{name}.{part}' for part in parameter_names(current))})"
                )
            raise InputError(f"{full_name} must be {wanted}, not {value!r}.") from None
    return replace(defaults, **changes) if changes else defaults  # type: ignore[type-var]


def accepts(annotation: Any, value: Any) -> bool:
    try:
        _convert(annotation, value)
    except (TypeError, IndexError):
        return False
    return True


def plain(value: Any) -> Any:
    """The inverse of `configure`: values that JSON and YAML can hold."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value) if field.init}
    if isinstance(value, Mapping):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [plain(entry) for entry in value]
    return str(value) if isinstance(value, Path) else value


def paths_in(value: Any) -> list[Path]:
    """All the parameters that are paths, at any depth."""
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [path for entry in value for path in paths_in(entry)]
    return [value] if isinstance(value, Path) else []


def _convert(annotation: Any, value: Any) -> Any:
    """`value` as the annotated type, or a TypeError."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if annotation is Any:
        return value
    if origin is Annotated:
        converted = _convert(arguments[0], value)
        if all(bound.low <= converted <= bound.high for bound in arguments[1:] if isinstance(bound, Range)):
            return converted
    elif origin in (Union, UnionType):
        for option in arguments:
            try:
                return _convert(option, value)
            except TypeError:
                continue
    elif origin is Literal:
        if any(type(value) is type(option) and value == option for option in arguments):
            return value
    elif origin in (tuple, list):
        if isinstance(value, list | tuple | range):
            return origin(_convert(arguments[0], entry) for entry in value)
    elif origin in (dict, Mapping):
        if isinstance(value, Mapping):
            return {str(key): _convert(arguments[1], entry) for key, entry in value.items()}
    elif annotation is int:
        if is_number and isinstance(value, Integral):
            return int(value)
    elif annotation is float:
        if is_number and math.isfinite(value):
            return float(value)
    elif annotation is Path:
        if isinstance(value, str | Path):
            return absolute(value)
    elif isinstance(value, origin or annotation):
        return value
    raise TypeError


def _describe(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return " ".join(
            [_describe(arguments[0]), *(str(each) for each in arguments if isinstance(each, Range))]
        )
    if origin in (Union, UnionType):
        return " or ".join(map(_describe, arguments))
    if origin is Literal:
        return "one of " + ", ".join(map(str, arguments))
    if origin in (tuple, list):
        return f"a list, each entry {_describe(arguments[0])}"
    if origin in (dict, Mapping) or is_dataclass(annotation):
        return "a group of named values"
    return "null" if annotation is NoneType else _WORDS.get(annotation, str(annotation))
