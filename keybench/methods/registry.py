"""Methods by name: those of conf/methods, those that packages add, and a user's `module:name`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import yaml

from keybench import plugins
from keybench.data.tasks import TASKS, Task
from keybench.errors import InputError, require_extra, unknown_name
from keybench.files import bundled
from keybench.methods.base import Method
from keybench.parameters import configure, paths_in

_GROUP = "keybench.methods"


@cache
def _files() -> dict[str, dict[str, Any]]:
    paths = sorted((bundled("conf") / "methods").glob("*.yaml"))
    return {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in paths}


@cache
def _built_in() -> dict[str, list[str]]:
    """Each file names a class, or one class for each task."""
    return {name: _listed(file["_target_"]) for name, file in _files().items() if "_target_" in file}


def _listed(targets: str | Sequence[str]) -> list[str]:
    return list(map(str, targets)) if isinstance(targets, list) and targets else [str(targets)]


def method_names() -> list[str]:
    return list(dict.fromkeys([*_built_in(), *plugins.references(_GROUP)]))


def bundles() -> dict[str, list[str]]:
    """Names that stand for a family of methods."""
    return {name: file["defaults"] for name, file in _files().items() if "_target_" not in file}


def name_of(method: Method) -> str | None:
    """Its name in the registry; None for a user's own."""
    module, name = type(method).__module__, type(method).__qualname__
    for known, targets in _built_in().items():
        if f"{module}.{name}" in targets:
            return known
    added = plugins.references(_GROUP).items()
    return next((known for known, reference in added if reference == f"{module}:{name}"), None)


def forms_of(given: Any) -> dict[Task, Method]:
    """A name, a `module:name`, a class, a method or a function, as a method for each task that it serves."""
    if isinstance(given, str):
        if given in _built_in():
            return targeted(_built_in()[given])
        if not (plugins.is_reference(given) or given in plugins.references(_GROUP)):
            raise unknown_name("method", given, method_names())
        return _forms(plugins.imported(plugins.references(_GROUP).get(given, given)), given)
    return _forms(given, f"{given!r:.60}")


def targeted(targets: str | Sequence[str]) -> dict[Task, Method]:
    """The methods that a `_target_` names."""
    forms: dict[Task, Method] = {}
    for target in _listed(targets):
        module, _, name = str(target).rpartition(".")
        if not module:
            raise InputError(f"The _target_ {target!r} is not MODULE.NAME, as in my_module.MyMethod.")
        forms |= _forms(plugins.imported(f"{module}:{name}"), target)
    return forms


def _forms(given: Any, shown: str) -> dict[Task, Method]:
    if isinstance(given, type) and issubclass(given, Method):
        try:
            given = given()
        except TypeError as error:
            raise InputError(f"Every parameter of a method needs a default: {error}") from error
    elif callable(given) and not isinstance(given, type | Method):
        from keybench.methods.function import function_class

        given = function_class(given)()
    if not isinstance(given, Method):
        raise InputError(
            f"{shown} is not a method. Give a name, a function of the text, or a class that derives from "
            "keybench.TextMethod, keybench.KeyphraseMethod or keybench.SentenceRanker."
        )
    given.check_declarations()
    return {given.task: given} if hasattr(given, "task") else {task: _for_task(given, task) for task in TASKS}


def _for_task(method: Method, task: Task) -> Method:
    kind: Any = type(method)
    form = object.__new__(_class_for_task(kind, task))
    vars(form).update(vars(method))
    return form


@cache
def _class_for_task(kind: Any, task: Task) -> type[Method]:
    names = {name: getattr(kind, name) for name in ("__module__", "__qualname__", "__doc__")}
    return type(kind.__name__, (kind,), {"task": task, **names})


def method_classes(name: str) -> dict[Task, type[Method]]:
    return {task: type(form) for task, form in forms_of(name).items()}


def create_method(task: Task, given: Any, parameters: Mapping[str, Any] | None = None) -> Method:
    """The method for the task, ready to use. `given` is as for `forms_of`."""
    forms = forms_of(given)
    name = given if isinstance(given, str) else label_of(given)
    if task not in forms:
        raise InputError(
            f"The method {name!r} is for {' and '.join(forms)}, not {task}. See `keybench list methods`."
        )
    method = configure(forms[task], parameters or {}, name)
    require_installed(method, name)
    return method


def label_of(given: Any) -> str:
    """What tables call a method unless the user labels it."""
    if isinstance(given, str):
        return given.rpartition(":")[2].rpartition(".")[2]
    form = next(iter(forms_of(given).values()))
    return name_of(form) or type(form).__name__


def require_installed(method: Method, name: str) -> None:
    """Stop unless the method's extra and the files that it names are there."""
    if method.extra is not None:
        require_extra(*method.extra, f"The method {name!r}")
    for path in paths_in(method):
        if not path.exists():
            raise InputError(f"The method {name!r} names the file {path}, which doesn't exist.")
