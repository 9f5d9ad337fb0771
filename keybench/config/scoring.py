"""From the `metrics` and `protocol` of a configuration to an evaluator."""

from collections.abc import Collection

from keybench.config.settings import Settings, require_task
from keybench.data.model import Budget, Dataset, Task
from keybench.errors import unknown_name
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.names import DEFAULT_METRICS, metric_task
from keybench.metrics.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from keybench.parameters import configure, parameter_names


def check_scoring(settings: Settings, tasks: Collection[Task]) -> None:
    """Refuse metrics and protocol settings that fit none of the tasks. It needs no data."""
    for metric in settings.metrics or ():
        require_task(tasks, metric_task(metric), f"The metric {metric}")
    if (name := settings.protocol.get("name")) is not None:
        task_of = {preset: task for task, presets in PROTOCOLS.items() for preset in presets}
        if not isinstance(name, str) or name not in task_of:
            raise unknown_name("protocol", name, task_of)
        require_task(tasks, task_of[name], f"The protocol {name}")
    known = {field for task in tasks for field in parameter_names(PROTOCOLS[task][DEFAULT_PROTOCOL[task]])}
    for field in sorted(settings.protocol.keys() - known - {"name"}):
        raise unknown_name(f"protocol field for {' and '.join(tasks)}", field, known)


def evaluator_for(settings: Settings, dataset: Dataset, budget: Budget | None) -> tuple[str, Evaluator]:
    """The protocol's name, and an evaluator that has checked the data."""
    task = dataset.task
    asked = [metric for metric in settings.metrics or () if metric_task(metric) == task]
    metrics = (asked or dataset.metrics or DEFAULT_METRICS[task]) if dataset.has_gold else ()
    name = settings.protocol.get("name")
    name = name if name in PROTOCOLS[task] else dataset.protocol or DEFAULT_PROTOCOL[task]
    preset = PROTOCOLS[task][str(name)]
    changes = {field: value for field, value in settings.protocol.items() if field in parameter_names(preset)}
    evaluator = Evaluator(
        configure(preset, changes, "protocol"), metrics, dataset.language, dataset.gold_stemmer, budget
    )
    evaluator.check(dataset.documents)
    return str(name), evaluator
