"""kb.fit: a method fitted as a run would fit it, for later use."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from keybench.api.arguments import analyzer_named
from keybench.config.methods import labelled_method
from keybench.config.settings import settings_from
from keybench.data.catalog.named_sets import manifest
from keybench.data.tasks import TASK_FACTS, Task
from keybench.engine.applying import train
from keybench.engine.loading import idle_read_options, load_datasets, source
from keybench.engine.material import Material
from keybench.engine.sources import check_language
from keybench.errors import InputError
from keybench.methods.base import Method
from keybench.methods.model import Model
from keybench.methods.registry import create_method, forms_of, label_of

logger = logging.getLogger(__name__)


def fit(
    method: str | Method | Callable[..., Any],
    data: Any,
    *,
    language: str | None = None,
    analyzer: str = "default",
    task: Task | None = None,
    budget: Mapping[str, int] | None = None,
    read: Mapping[str, Any] | None = None,
    seed: int = 0,
    cache: bool = True,
    **parameters: Any,
) -> Model:
    """Fit a method on a data set's name, a file, a DataFrame or records. `Model.save` keeps the result.

    On a named set it gives the model that a run on that set scores: items that repeat a test item are left out.
    """
    settings = settings_from({"seed": seed, "cache": cache, "read": read, "budget": budget, "task": task})
    given, label = source(data, settings.read, task), label_of(method)
    for message in idle_read_options(settings, [given]):
        raise InputError(message)
    chosen_analyzer = analyzer_named(language or given.language or "en", analyzer)
    if given.language is None:
        check_language(given.name, given.documents, language)
    tasks, first = list(forms_of(method)), next(iter(given.documents))
    task = task or next((each for each in tasks if first.gold(each)), tasks[0])
    entry = {"method": create_method(task, method), **parameters}
    chosen = create_method(task, labelled_method(label, entry, [task], settings).forms[task])
    if chosen.learns == "nothing":
        raise InputError(f"The method {label!r} learns nothing, so it needs no training: use it by its name.")
    if chosen.learns == "gold" and not any(document.gold(task) for document in given.documents):
        raise InputError(f"{given.name} has no gold {task} to train on. If a column holds them, name it.")

    facts = manifest(given.name) if given.task else None
    size = TASK_FACTS[task].training_budget(settings.budget.chosen(), facts.budget if facts else None)
    tested: Any = ()
    if chosen.learns == "gold" and facts and {"train", "test"} <= facts.splits.keys():
        tested = load_datasets(replace(settings, datasets={given.name: {"dataset": given.name}}), {})[
            0
        ].documents
    material = Material(given, task, tested if chosen.learns == "gold" else None)
    fitted = train(chosen, material, chosen_analyzer, size, settings)
    notes = [*getattr(given, "notes", ()), *fitted.state.get("report", {}).get("notes", ())]
    if fitted.dropped:
        notes.append(
            f"{fitted.dropped:,} training items repeat a test item of {given.name}, and were left out."
        )
    for note in notes:
        logger.info(note)
    return Model(chosen, fitted.state, chosen_analyzer, size)
