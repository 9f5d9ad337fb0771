"""From the `methods` of a configuration to method objects."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any

from keybench.config.settings import Settings
from keybench.data.model import TASKS, Task
from keybench.errors import InputError, unknown_name
from keybench.methods import registry
from keybench.methods.base import Method
from keybench.methods.function import from_function
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.parameters import configure, parameter_names, plain

DEFAULT_METHODS: dict[Task, tuple[str, ...]] = {
    "keyphrases": (
        "first_phrases",
        "tfidf",
        "textrank",
        "singlerank",
        "topicrank",
        "positionrank",
        "multipartiterank",
    ),
    "summaries": ("lead", "textrank", "lexrank"),
}
IDENTIFYING = ("method", "_target_", "object")


@dataclass(frozen=True)
class Contender:
    """A row of the tables: one method, in its form for each of the run's tasks that it serves."""

    label: str
    forms: Mapping[Task, Method]
    given: Mapping[str, Any]  # the parameters that its entry set, as plain values

    @property
    def name(self) -> str | None:
        """In the registry; None for a user's own method."""
        return registry.name_of(next(iter(self.forms.values())))

    def as_config(self) -> dict[str, Any]:
        """An entry of `methods` that gives this contender again, with every parameter spelled out."""
        classes = [f"{type(form).__module__}.{type(form).__qualname__}" for form in self.forms.values()]
        which = {"method": self.name} if self.name else {"_target_": classes}
        parameters = {task: plain(form) for task, form in self.forms.items()}
        return {**which, **(parameters if len(parameters) > 1 else next(iter(parameters.values())))}


def default_methods(tasks: Collection[Task]) -> list[str]:
    return list(dict.fromkeys(name for task in TASKS if task in tasks for name in DEFAULT_METHODS[task]))


def names_methods(entries: Mapping[str, Mapping[str, Any]]) -> bool:
    return any(key in entry for entry in entries.values() for key in IDENTIFYING)


def as_set(instance: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` as the dataclass that took them holds them: plain, and with absolute paths."""
    held = {name: getattr(instance, name) for name in values}
    return {
        name: as_set(held[name], value)
        if is_dataclass(held[name]) and isinstance(value, Mapping)
        else plain(held[name])
        for name, value in values.items()
    }


def contenders(settings: Settings, tasks: Collection[Task], use_defaults: bool) -> list[Contender]:
    """An entry names its method by `method` (a built-in's name), `_target_` (a class) or `object` (from Python)."""
    entries = settings.methods
    if use_defaults and not names_methods(entries):
        defaults = {name: {"method": name} for name in default_methods(tasks)}
        entries = {
            label: {**defaults.get(label, {}), **entries.get(label, {})} for label in (*defaults, *entries)
        }
    chosen = [label for label, entry in entries.items() if any(key in entry for key in IDENTIFYING)]
    for label in (label for label in entries if label not in chosen):
        if label not in registry.method_names():
            raise unknown_name("method", label, {*chosen, *registry.method_names()})
        raise InputError(
            f"methods.{label} is set, but {label} is not in this run. Add it: methods=[{','.join([*chosen, label])}]."
        )
    found = [contender(label, entry, tasks, settings) for label, entry in entries.items()]
    for each in found:
        for form in each.forms.values():
            registry.require_installed(form, each.label)
    if settings.candidates and not any(
        isinstance(each.forms.get("keyphrases"), KeyphraseMethod) for each in found
    ):
        raise InputError("candidates is set, but this run has no keyphrase method. Leave it out.")
    return found


def _defaults(entry: Mapping[str, Any], tasks: Collection[Task]) -> dict[Task, Method]:
    given: Method | Callable[..., Any] | None = entry.get("object")
    if isinstance(given, Method):
        return {given.task: given}
    if given is not None:
        return {task: from_function(given, task) for task in tasks}
    classes = (
        registry.method_classes(entry["method"])
        if "method" in entry
        else registry.import_classes(entry["_target_"])
    )
    try:
        return {task: kind() for task, kind in classes.items()}
    except TypeError as error:
        raise InputError(f"Every parameter of a method needs a default: {error}") from error


def contender(label: str, entry: Mapping[str, Any], tasks: Collection[Task], settings: Settings) -> Contender:
    all_forms = _defaults(entry, tasks)
    forms = {task: form for task, form in all_forms.items() if task in tasks}
    if not forms:
        raise InputError(
            f"The method {label!r} is for {' and '.join(all_forms)}, but this run's data is for {' and '.join(tasks)}. "
            "Leave it out, or choose from `keybench list methods`."
        )
    shared = {name: value for name, value in entry.items() if name not in (*IDENTIFYING, *TASKS)}
    for task in (task for task in TASKS if task in entry and task not in forms):
        raise InputError(
            f"methods.{label}.{task} is set, but {label} has no {task} to do in this run. Leave it out."
        )
    known = {name for form in forms.values() for name in parameter_names(form)}
    for name in shared:
        if name not in known:
            raise unknown_name(f"parameter of methods.{label}", name, known)
    given: dict[str, Any] = {}
    for task, form in forms.items():
        own = {name: value for name, value in shared.items() if name in parameter_names(form)}
        for name, value in {"candidates": settings.candidates, "seed": settings.seed}.items():
            if value and name in parameter_names(form):
                form = configure(form, {name: value}, "")
        if not isinstance(entry.get(task, {}), Mapping):
            raise InputError(
                f"methods.{label}.{task} holds that task's parameters, as in methods.{label}.{task}.NAME=VALUE."
            )
        form = configure(form, own, f"methods.{label}")
        given |= as_set(form, own)
        forms[task] = configure(form, entry.get(task, {}), f"methods.{label}")
        if task in entry:
            given[task] = as_set(forms[task], entry[task])
    return Contender(label, forms, given)
