"""From the `metrics`, `metric` and `protocol` of a configuration to an evaluator."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from keybench.config.settings import Settings, require_task
from keybench.data.model import Dataset
from keybench.data.tasks import Budget, Task
from keybench.errors import InputError, name_some, unknown_name
from keybench.files import absolute
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.names import DEFAULT_METRICS, PROTOCOL_METRICS
from keybench.metrics.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from keybench.metrics.registry import Chosen, choose, names_file
from keybench.metrics.values import Values
from keybench.parameters import configure, parameter_names, plain
from keybench.plugins import is_reference
from keybench.redaction import redacted
from keybench.store import answers_folder

_FROM_PYTHON = "<python>"
# The protocol's fields that only some metrics follow, each with its name in their signatures.
_IN_SIGNATURES = {
    "match": "match",
    "precision_over": "prec",
    "average": "avg",
    "filter_predictions": "pred",
    "without_gold": "nogold",
    "multi_reference": "refs",
    "sentences": "sent",
    "remove_stop_words": "stop",
    "max_words": "limit",
    "max_bytes": "limit",
}


def check_metrics(settings: Settings) -> list[Chosen]:
    """The metrics that are asked for, with their parameters. It needs no data."""
    asked = choose(settings.metrics or (), settings.metric)
    families = {each.family for each in asked}
    for family in sorted(settings.metric.keys() - families):
        known = f"This run's are: {', '.join(sorted(families))}." if families else "Name it in metrics=[...]."
        raise InputError(f"metric.{family} is for no metric of this run. {known}")
    return asked


def task_of_metrics(settings: Settings, has_gold: bool) -> Task | None:
    """The task that the metrics are for, if they agree. Without gold, only those that can do without it count."""
    usable = (each for each in check_metrics(settings) if has_gold or "gold" not in (each.metric.needs or ()))
    tasks = {each.task for each in usable} - {None}
    return tasks.pop() if len(tasks) == 1 else None


def check_scoring(settings: Settings, tasks: Collection[Task]) -> None:
    """Refuse metrics and protocol settings that fit none of the tasks. It needs no data."""
    for metric in check_metrics(settings):
        if metric.task:
            require_task(tasks, metric.task, f"The metric {metric.name}")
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
    task, given = dataset.task, settings.protocol.get("name")
    name = str(given if given in PROTOCOLS[task] else dataset.protocol or DEFAULT_PROTOCOL[task])
    preset = PROTOCOLS[task][name]
    changes = {field: value for field, value in settings.protocol.items() if field in parameter_names(preset)}
    metrics = [each for each in check_metrics(settings) if each.task in (None, task)] or choose(
        PROTOCOL_METRICS.get(name) or dataset.metrics or DEFAULT_METRICS[task]
    )
    if not dataset.has_gold:
        metrics = [each for each in metrics if "gold" not in (each.metric.needs or ())]
    evaluator = Evaluator(
        configure(preset, changes, "protocol"),
        metrics,
        dataset.language,
        dataset.gold_stemmer,
        budget,
        answers_folder() if settings.cache else None,
    )
    evaluator.check(dataset.documents, dataset.name)
    return name, evaluator


def require_applied(settings: Settings, evaluators: Sequence[Evaluator]) -> None:
    """Refuse a metric or a protocol setting that would change nothing."""
    scored = {name for evaluator in evaluators for name in evaluator.metrics}
    for metric in check_metrics(settings):
        if metric.name not in scored:
            raise InputError(
                f"The metric {metric.name} needs gold {metric.task or 'labels'}, and this run's data has none. "
                "Give data with gold, or leave the metric out."
            )
    for name, each in evaluators[0].chosen.items() if len(evaluators) > 1 else ():
        if isinstance(each.metric, Values) and not each.metric.datasets:
            raise InputError(
                f"The values of {name} need a `dataset` column, since this run has several data sets."
            )
    if not scored and any(value is not None for value in settings.protocol.values()):
        raise InputError(
            "`protocol` says how to score against gold, and this run's data has none. Leave it out."
        )
    signatures = "".join(f"|{each.signature(name)}" for each in evaluators for name in each.metrics)
    for field, shown in _IN_SIGNATURES.items():
        if settings.protocol.get(field) is not None and f"|{shown}:" not in signatures:
            raise InputError(
                f"protocol.{field} changes none of this run's metrics ({name_some(sorted(scored))}). Leave it out."
            )


def scoring_config(settings: Settings) -> dict[str, Any]:
    """`metrics` and `metric` as config.yaml holds them."""

    def written(entry: Any) -> str:
        if names_file(entry):
            return str(absolute(entry))
        return entry if isinstance(entry, str) else f"{_FROM_PYTHON}:{choose([entry])[0].name}"

    metrics = None if settings.metrics is None else list(map(written, settings.metrics))
    return {"metrics": metrics, "metric": redacted(plain(settings.metric))}


def require_trusted(saved: Mapping[str, Any], folder: Path) -> None:
    """Refuse what it takes trust to follow in a run's configuration: code to import, or an address to send to."""
    metrics = saved.get("metrics") or ()
    for entry in metrics if isinstance(metrics, list | tuple) else [metrics]:
        if is_reference(entry) and not names_file(entry):
            cure = (
                "Repeat the run with its script, or give other metrics=[...]."
                if entry.startswith(_FROM_PYTHON)
                else "If you trust it, give metrics=[...] again."
            )
            raise InputError(
                f"The metric {entry!r} of {folder} is a user's own, and a run folder never brings code. {cure}"
            )
    families = saved.get("metric")
    for family, values in families.items() if isinstance(families, Mapping) else ():
        for name, value in values.items() if isinstance(values, Mapping) else ():
            if "://" in str(value) or (value and name in ("base_url", "key_variable")):
                raise InputError(
                    f"metric.{family}.{name} of {folder} is {value!r}, and a run folder never says where texts "
                    f"or keys are sent. If you trust it, give metric.{family}.{name}= again."
                )
