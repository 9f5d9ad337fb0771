"""A user's function as a method."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, make_dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any, ClassVar, TypeVar, get_type_hints, overload

from keybench.calls import awaited
from keybench.data.tasks import TASKS, Task
from keybench.errors import InputError
from keybench.methods.text import Context, TextMethod
from keybench.parameters import Incidental, Positive, accepts, configure

Function = TypeVar("Function", bound=Callable[..., Any])
_DECLARATION = "keybench_method"
_KEYWORDS = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


@dataclass(frozen=True)
class _Declaration:
    version: str | int | None = None
    batch: Positive | None = None
    concurrency: Positive = 1
    task: Task | None = None


@overload
def method(function: Function, /, **options: Any) -> Function: ...
@overload
def method(
    *, version: str | None = None, batch: int | None = None, concurrency: int = 1, task: Task | None = None
) -> Callable[[Function], Function]: ...
def method(function: Any = None, /, **options: Any) -> Any:
    """Declare how a plain or async function of the text is run. It can still be called as before.

    `version` turns the cache on. With `batch`, it takes a list of texts and returns a list. `concurrency` calls may
    be in flight at once. `task` limits it to "keyphrases" or "summaries". Its keyword parameters can be set and
    swept; one named `seed` gets the run's, and one named `context` gets a `Context`.
    """
    declaration = configure(_Declaration(), options, "kb.method")
    if function is None:
        return partial(method, **options)
    if not callable(function) or isinstance(function, type):
        raise InputError(f'kb.method takes a function, not {function!r:.60}. Write @kb.method(version="1").')

    @wraps(function)
    def declared(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    setattr(declared, _DECLARATION, declaration)
    return declared


@dataclass(frozen=True)
class FunctionMethod(TextMethod):
    function: ClassVar[Callable[..., Any]]
    keywords: ClassVar[tuple[str, ...]]
    takes_list: ClassVar[bool]

    def answer(self, texts: list[str], context: Context) -> Any:
        keywords = {name: context if name == "context" else getattr(self, name) for name in self.keywords}
        if self.takes_list:
            return type(self).function(texts, **keywords)
        return [awaited(type(self).function(text, **keywords)) for text in texts]

    def reads_context(self) -> bool:
        return "context" in self.keywords


_RESERVED = {*dir(FunctionMethod), *FunctionMethod.__annotations__, *TASKS, "task", "method"}


def function_class(function: Callable[..., Any]) -> type[TextMethod]:
    """A class whose parameters are the function's."""
    inner = function.func if isinstance(function, partial) else function
    declaration = getattr(inner, _DECLARATION, _Declaration())
    name = getattr(inner, "__name__", type(inner).__name__)
    keywords, fields = _parameters(function, name)
    if hasattr(inner, _DECLARATION):
        fields.append(("concurrency", Incidental[Positive], declaration.concurrency))
    if declaration.batch:
        fields.append(("batch", Incidental[Positive], declaration.batch))
    namespace = {
        "function": staticmethod(function),
        "keywords": tuple(keywords),
        "takes_list": bool(declaration.batch),
        "version": None if declaration.version is None else str(declaration.version),
        "__doc__": inspect.getdoc(inner) or name,
    } | ({"task": declaration.task} if declaration.task else {})
    kind = make_dataclass("Function", fields, bases=(FunctionMethod,), namespace=namespace, frozen=True)
    kind.__name__, kind.__qualname__ = name, getattr(inner, "__qualname__", name)
    kind.__module__ = getattr(inner, "__module__", None) or __name__
    return kind


def _parameters(function: Callable[..., Any], name: str) -> tuple[list[str], list[Any]]:
    """The keywords to pass, and a field for each that a configuration can hold."""
    signature: list[inspect.Parameter] = []
    hints: dict[str, Any] = {}
    with suppress(
        ValueError, TypeError, NameError
    ):  # a built-in has no signature, and a hint may not resolve
        signature = list(inspect.signature(function).parameters.values())
        hints = get_type_hints(function, include_extras=True)
    keywords, fields = [], []
    for each in (each for each in signature[1:] if each.kind in _KEYWORDS):
        has_default = each.default is not each.empty
        if each.name == "context" and (not has_default or hints.get("context") in (Context, Context | None)):
            keywords.append(each.name)
        elif not has_default and each.name != "seed":
            raise InputError(f"The parameter {each.name!r} of the method {name} needs a default value.")
        elif each.name == "seed" and "seed" in getattr(function, "keywords", ()):
            continue  # a partial has fixed it
        elif each.name not in _RESERVED and _is_plain(default := each.default if has_default else 0):
            keywords.append(each.name)
            kind = hints.get(each.name) if accepts(hints.get(each.name), default) else _kind_of(default)
            fields.append((each.name, kind, field(default_factory=partial(_same, default))))
    return keywords, fields


def _same(value: Any) -> Any:
    return value


def _kind_of(default: Any) -> Any:
    """Only as strict as the default shows: `temperature=0` must take 0.7."""
    if isinstance(default, Path):
        return Path | None
    return {bool: bool | None, float: float | None}.get(type(default), Any)


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        entries = value.values() if isinstance(value, dict) else value
        return all(map(_is_plain, entries))
    return isinstance(value, Path) or type(value) in (str, int, float, bool, type(None))
