"""A checked plan: whatever can be refused without reading any data is refused here."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from keybench.config.methods import LabelledMethod, as_set, labelled_methods, names_methods
from keybench.config.scoring import check_scoring, scoring_config
from keybench.config.settings import Settings, require_task, sample_datasets
from keybench.data.tasks import TASKS, Task
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.parameters import configure, plain
from keybench.redaction import redacted


class Held(NamedTuple):
    """What a Python caller passes that a configuration can't hold."""

    datasets: Mapping[str, Any] = {}
    systems: Mapping[str, Iterable[Any]] = {}  # outputs in the documents' order, or by id
    train: Any = None
    background: Any = None


@dataclass(frozen=True)
class Plan:
    given: Settings
    settings: Settings  # with the samples, where no data is given
    held: Held
    tasks: Sequence[Task]
    methods: Sequence[LabelledMethod]

    @cached_property
    def config(self) -> dict[str, Any]:
        """Every setting spelled out, and under `given` the user's own choices: enough to repeat the run."""
        settings = self.settings
        candidates = configure(CandidateSelection(), settings.candidates, "candidates")
        config = plain(
            replace(
                settings,
                methods={},
                metrics=None,
                metric={},
                candidates=as_set(candidates, settings.candidates),
            )
        )
        config = redacted(config) | scoring_config(settings)
        config |= {"methods": {each.label: each.as_config() for each in self.methods}}
        config["given"] = {
            "tasks": list(self.tasks),
            "default_datasets": self.given.datasets != settings.datasets,
            "default_methods": not names_methods(settings.methods),
            "parameters": {each.label: each.given for each in self.methods if each.given},
        }
        return config


def make_plan(given: Settings, held: Held = Held(), tasks: Collection[Task] = TASKS) -> Plan:  # noqa: B008
    """A user's data shows its task only once it is read. The plan is then made again, for those `tasks`."""
    has_outside, settings = bool(given.predictions or held.systems), given
    if not (given.datasets or given.data or given.references or held.datasets):
        methods = labelled_methods(given, [task for task in tasks if given.task in (None, task)], True)
        tasks = [task for task in TASKS if any(task in each.forms for each in methods)]
        settings = replace(given, datasets=sample_datasets(tasks))
    methods = labelled_methods(settings, tasks, use_defaults=not has_outside)
    check_scoring(settings, tasks)
    if settings.top is not None:
        require_task(tasks, "keyphrases", "top")
    if settings.budget.chosen() is not None:
        require_task(tasks, "summaries", "budget")
    return Plan(given, settings, held, list(tasks), methods)
