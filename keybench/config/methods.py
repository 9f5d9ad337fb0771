"""From the `methods` of a configuration to method objects."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any

from keybench.config.settings import Settings
from keybench.data.tasks import TASK_FACTS, TASKS, Task
from keybench.digests import storable
from keybench.errors import InputError, unknown_name
from keybench.methods import registry
from keybench.methods.base import Method
from keybench.parameters import configure, decisive, parameter_names, plain
from keybench.redaction import redacted

IDENTIFYING = ("method", "_target_")


@dataclass(frozen=True)
class LabelledMethod:
    """A row of the tables: one method, in its form for each of the run's tasks that it serves."""

    label: str
    name: str | None  # in the registry, or as `module:name`; None for an object or a `_target_` of the user's
    forms: Mapping[Task, Method]
    given: Mapping[str, Any]  # the parameters that its entry set, as plain values
    follows_seed: Collection[Task]  # the forms whose parameter `seed` is the run's

    def form(self, task: Task, seed: int) -> Method:
        return configure(self.forms[task], {"seed": seed} if task in self.follows_seed else {}, "")

    def as_config(self) -> dict[str, Any]:
        """An entry of `methods` that gives this again, with every parameter spelled out."""
        classes = [f"{type(form).__module__}.{type(form).__qualname__}" for form in self.forms.values()]
        which = {"method": self.name} if self.name else {"_target_": list(dict.fromkeys(classes))}
        parameters = {task: storable(decisive(form)) for task, form in self.forms.items()}
        return which | redacted(parameters if len(parameters) > 1 else next(iter(parameters.values())))


def default_methods(tasks: Collection[Task]) -> list[str]:
    return list(
        dict.fromkeys(name for task in TASKS if task in tasks for name in TASK_FACTS[task].default_methods)
    )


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


def labelled_methods(settings: Settings, tasks: Collection[Task], use_defaults: bool) -> list[LabelledMethod]:
    """An entry names its method by `method` (a name or, from Python, an object) or `_target_` (a class)."""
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
    found = [labelled_method(label, entry, tasks, settings) for label, entry in entries.items()]
    forms = [(each.label, form) for each in found for form in each.forms.values()]
    for label, form in forms:
        registry.require_installed(form, label)
    if settings.candidates and not any("candidates" in parameter_names(form) for _, form in forms):
        raise InputError(
            "candidates is set, but this run has no keyphrase method that has any. Leave it out."
        )
    return found


def labelled_method(
    label: str, entry: Mapping[str, Any], tasks: Collection[Task], settings: Settings
) -> LabelledMethod:
    place, named = f"methods.{label}", entry.get("method")
    all_forms = (
        registry.targeted(entry["_target_"])
        if named is None and "_target_" in entry
        else registry.forms_of(named)
    )
    forms = {task: form for task, form in all_forms.items() if task in tasks}
    if not forms:
        raise InputError(
            f"The method {label!r} is for {' and '.join(all_forms)}, but this run's data is for {' and '.join(tasks)}. "
            "Leave it out, or choose from `keybench list methods`."
        )
    shared = {name: value for name, value in entry.items() if name not in (*IDENTIFYING, *TASKS)}
    for task in (task for task in TASKS if task in entry):
        if task not in forms:
            raise InputError(
                f"{place}.{task} is set, but {label} has no {task} to do in this run. Leave it out."
            )
        if not isinstance(entry[task], Mapping):
            raise InputError(f"{place}.{task} holds that task's parameters, as in {place}.{task}.NAME=VALUE.")
    known = {name for form in forms.values() for name in parameter_names(form)}
    for name in (name for name in shared if name not in known):
        raise unknown_name(f"parameter of {place}", name, known)

    follows_seed = [
        task
        for task, form in forms.items()
        if _has_free_seed(form) and "seed" not in {**shared, **entry.get(task, {})}
    ]
    given: dict[str, Any] = {}
    for task, form in forms.items():
        own = {name: value for name, value in shared.items() if name in parameter_names(form)}
        if settings.candidates and "candidates" in parameter_names(form):
            form = configure(form, {"candidates": settings.candidates}, "")
        form = configure(form, {"seed": settings.seed} if task in follows_seed else {}, "")
        form = configure(form, own, place)
        given |= as_set(form, own)
        forms[task] = configure(form, entry.get(task, {}), place)
        if task in entry:
            given[task] = as_set(forms[task], entry[task])
    known_as = named if isinstance(named, str) else registry.name_of(next(iter(forms.values())))
    return LabelledMethod(label, known_as, forms, redacted(storable(given)), follows_seed)


def _has_free_seed(method: Any) -> bool:
    """An object that was made with a seed of its own keeps it."""
    return "seed" in parameter_names(method) and method.seed == getattr(type(method), "seed", method.seed)
