"""A plan with its data: whatever can be refused before any work is refused here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from keybench.config.methods import LabelledMethod
from keybench.config.plan import Plan, make_plan
from keybench.config.scoring import evaluator_for, require_applied
from keybench.config.settings import Settings
from keybench.data.model import Dataset, System
from keybench.data.tasks import TASK_FACTS, Budget
from keybench.digests import digest
from keybench.engine.fingerprints import documents_digest
from keybench.engine.loading import idle_read_options, load_datasets, source
from keybench.engine.outside import Outputs, outside_systems
from keybench.engine.sources import Source, check_language
from keybench.errors import InputError
from keybench.methods.base import Method, Oracle
from keybench.methods.text import TextMethod
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.names import largest_cutoff, reads_whole_list
from keybench.text.analysis import Analyzer


@dataclass(frozen=True)
class Comparison:
    """All that runs on one data set."""

    dataset: Dataset
    analyzer: Analyzer | None  # None where there are only outside systems
    budget: Budget
    protocol: str
    evaluator: Evaluator
    methods: Sequence[LabelledMethod]
    outside: Mapping[System, Outputs]
    train: Source | None
    background: Source | None

    @property
    def forms(self) -> list[Method]:
        return [each.forms[self.dataset.task] for each in self.methods]

    def source_for(self, method: Method) -> Source | None:
        """The data apart from the evaluated that a method learns from."""
        is_default = self.train is not None and self.train.documents is self.dataset.train
        texts = None if is_default and not self.dataset.trains_statistics else self.train
        return {"texts": self.background or texts, "gold": self.train}.get(method.learns)


@dataclass(frozen=True)
class Experiment:
    plan: Plan
    comparisons: Sequence[Comparison]

    @cached_property
    def config(self) -> dict[str, Any]:
        """The plan's, with digests of what a Python caller passed, which tell its run from another like it."""
        held, digests = self.plan.held, {}
        for each in self.comparisons:
            if each.dataset.name in held.datasets:
                digests[f"data {each.dataset.name}"] = documents_digest(each.dataset.documents)
            for role in ("train", "background"):
                if getattr(held, role) is not None and (given := getattr(each, role)) is not None:
                    digests[role] = documents_digest(given.documents)
            for system, outputs in each.outside.items() if held.systems else ():
                digests[f"predictions {system}"] = digest(outputs.predictions)
        return self.plan.config | ({"held": digests} if digests else {})

    def idle_settings(self) -> Iterator[str]:
        """A message for each setting that would change nothing, which is a mistake."""
        settings, held, default = self.plan.settings, self.plan.held, Settings()
        methods = [(each, method) for each in self.comparisons for method in each.forms]
        analyzed = [method for _, method in methods if not isinstance(method, TextMethod)]
        takers = {
            "train": (
                "learns from it",
                [each for each, method in methods if each.train and each.source_for(method) is each.train],
            ),
            "background": (
                "learns from texts",
                [method for _, method in methods if method.learns == "texts"],
            ),
            "folds": (
                "is cross-validated",
                [method for each, method in methods if method.learns == "gold" and each.train is None],
            ),
            "top": ("ranks candidates, and other systems are never cut", analyzed),
            "analyzer": ("reads analyzed text", analyzed),
            "seeds": ("runs here", methods),
        }
        for name, (need, users) in takers.items():
            is_set = (
                getattr(settings, name) != getattr(default, name) or getattr(held, name, None) is not None
            )
            if is_set and not users:
                yield f"{name} is set, but no method of this run {need}. Leave it out."
        read = (
            data
            for each in self.comparisons
            for data in (each.dataset, each.train, each.background, *each.outside.values())
        )
        yield from idle_read_options(settings, read)


def load_experiment(plan: Plan) -> Experiment:
    held, datasets = plan.held, load_datasets(plan.settings, plan.held.datasets, bool(plan.held.systems))
    plan = make_plan(plan.given, held, list(dict.fromkeys(dataset.task for dataset in datasets)))
    settings = plan.settings
    read = settings.read.as_hints() if settings.data or held.datasets else settings.read
    train, background = (
        None if given is None else source(given, read, plan.tasks[0] if len(plan.tasks) == 1 else None)
        for given in (
            settings.train if held.train is None else held.train,
            settings.background if held.background is None else held.background,
        )
    )
    comparisons = [_comparison(plan, dataset, train, background) for dataset in datasets]
    if train is not None and not any(each.train is train for each in comparisons):
        raise InputError(f"The training data {train.name} fits no data set of this run in task and language.")
    if background is not None and not any(each.background is background for each in comparisons):
        raise InputError(f"The background {background.name} is in another language than this run's data.")
    require_applied(settings, [each.evaluator for each in comparisons])
    return Experiment(plan, comparisons)


def _comparison(plan: Plan, dataset: Dataset, train: Source | None, background: Source | None) -> Comparison:
    settings, task = plan.settings, dataset.task
    methods = [each for each in plan.methods if task in each.forms]
    outside = outside_systems(settings, dataset, plan.held.systems)
    if not methods and not outside:
        raise InputError(
            f"{dataset.name} is for {task}, but none of the methods is. Add one, or leave it out."
        )
    _check_labels([*(each.label for each in methods), *dict.fromkeys(system.label for system in outside)])
    if (limit := settings.limit) and len(dataset.documents) > limit:
        dataset = replace(
            dataset, documents=dataset.documents[:limit], cut_from=dataset.cut_from or len(dataset.documents)
        )
        outside = {
            system: each._replace(predictions=each.predictions[:limit]) for system, each in outside.items()
        }

    usual = TASK_FACTS[task].usual_budget
    length_limit = TASK_FACTS[task].length_limit(settings.budget.chosen() or dataset.budget or usual)
    protocol, evaluator = evaluator_for(settings, dataset, length_limit)
    if outside and not evaluator.metrics:
        raise InputError(f"{dataset.name} has no gold {task} to score the predictions against.")
    own_train = None if dataset.train is None else Source(dataset.train_name or dataset.name, dataset.train)
    train = train if _fits(train, dataset) and train and train.task in (None, task) else own_train
    for each in methods if not dataset.has_gold else ():
        _check_needs_no_gold(each.label, each.forms[task], dataset, train)

    analyzer = (
        Analyzer(settings.analyzer.name, settings.analyzer.model, dataset.language) if methods else None
    )
    analyzes = any(not isinstance(each.forms[task], TextMethod) for each in methods)
    if analyzer is not None and analyzes:
        analyzer.require_installed()
    budget = length_limit or _phrases_kept(settings, dataset, evaluator.metrics, analyzes)
    background = background if _fits(background, dataset) else None
    return Comparison(dataset, analyzer, budget, protocol, evaluator, methods, outside, train, background)


def _check_labels(labels: Sequence[str]) -> None:
    folded = [label.casefold() for label in labels]  # some file systems ignore case
    for label in labels:
        if folded.count(label.casefold()) > 1:
            raise InputError(
                f"Two systems are named {label!r}. A predictions file's name names its system: rename one."
            )


def _check_needs_no_gold(label: str, method: Method, dataset: Dataset, train: Source | None) -> None:
    lacks_training = method.learns == "gold" and method.needs_training and train is None
    if lacks_training or isinstance(method, Oracle):
        cure = (
            "Give it labelled documents with --train PATH or train=NAME."
            if lacks_training
            else "Leave it out."
        )
        raise InputError(
            f"The method {label!r} needs gold {dataset.task}, and {dataset.name} has none. {cure}"
        )


def _fits(given: Source | None, dataset: Dataset) -> bool:
    if given is not None and given.language is None:
        check_language(given.name, given.documents, dataset.language)
    return given is not None and given.language in (None, dataset.language)


def _phrases_kept(settings: Settings, dataset: Dataset, metrics: Sequence[str], cuts_lists: bool) -> Budget:
    """Lists must be long enough that no metric sees where they were cut."""
    usual = TASK_FACTS[dataset.task].usual_budget
    enough = max(usual.size, *(len(document.keyphrases or ()) for document in dataset.documents))
    whole_list = [name for name in metrics if reads_whole_list(name)]
    if settings.top is None and whole_list and largest_cutoff(metrics) > enough and cuts_lists:
        raise InputError(
            f"{whole_list[0]} scores a method's whole list, so the longer lists that k = {largest_cutoff(metrics)} "
            f"needs would change it. Say how many phrases to keep, as in top={largest_cutoff(metrics)}."
        )
    return Budget(settings.top or max(enough, largest_cutoff(metrics)), "phrases")
