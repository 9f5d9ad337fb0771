"""A checked plan: everything that can be refused is refused here, before any work."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from keybench.config.methods import Contender, as_set, contenders, names_methods
from keybench.config.scoring import check_scoring, evaluator_for
from keybench.config.settings import DEFAULT_BUDGET, PHRASES_KEPT, SAMPLES, Settings, require_task
from keybench.data.catalog import named_sets
from keybench.data.model import Budget, Dataset, System, Task
from keybench.engine.outside import Outputs, outside_systems
from keybench.engine.sources import Source, check_language, load_datasets, name_of_file, source
from keybench.errors import InputError
from keybench.methods.base import Oracle
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.names import largest_cutoff, metric_task
from keybench.parameters import configure, plain
from keybench.text.analysis import Analyzer


@dataclass(frozen=True)
class Comparison:
    """All that runs on one data set."""

    dataset: Dataset
    analyzer: Analyzer | None  # None where there are only outside systems
    budget: Budget
    protocol: str
    evaluator: Evaluator
    contenders: Sequence[Contender]
    outside: Mapping[System, Outputs]  # outside systems' predictions
    train: Source | None
    background: Source | None


@dataclass(frozen=True)
class Held:
    """What a Python caller passes that a configuration can't hold."""

    datasets: Mapping[str, Any]
    systems: Mapping[str, Iterable[Any]]  # outputs in the documents' order, or by id
    train: Any = None
    background: Any = None


@dataclass(frozen=True)
class Plan:
    settings: Settings
    comparisons: Sequence[Comparison]
    config: dict[str, Any]  # resolved: enough to repeat the run, but for what `held` names
    held: Held


def make_plan(settings: Settings, held: Held = Held({}, {})) -> Plan:
    for metric in settings.metrics or ():
        metric_task(metric)
    has_outside = bool(settings.predictions or held.systems)
    uses_samples = not (settings.datasets or settings.data or held.datasets)
    if uses_samples:
        if has_outside:
            raise InputError("Say what the predictions are for: datasets=[NAME], or --data PATH.")
        names = [name for name in SAMPLES if settings.task in (None, named_sets.manifest(name).task)]
        settings = replace(settings, datasets={name: {"dataset": name} for name in names})
    datasets = load_datasets(settings, held.datasets)
    if has_outside and len(datasets) > 1:
        raise InputError(
            "Predictions are scored on one data set at a time. `keybench report` joins the runs."
        )

    everyone = contenders(settings, _tasks(datasets), use_defaults=not has_outside)
    for dataset in [] if has_outside else list(datasets):
        if not any(dataset.task in contender.forms for contender in everyone):
            if not uses_samples:
                raise InputError(
                    f"{dataset.name} is for {dataset.task}, but none of the methods is. Add one, or leave it out."
                )
            datasets.remove(dataset)
            settings = replace(settings, datasets={kept.name: {"dataset": kept.name} for kept in datasets})
    _check_all_apply(settings, _tasks(datasets))

    read = settings.read.as_hints() if settings.data or held.datasets else settings.read
    train, background = (
        None if given is None else source(given, read)
        for given in (
            settings.train if held.train is None else held.train,
            settings.background if held.background is None else held.background,
        )
    )
    comparisons = [_comparison(settings, dataset, everyone, held, train, background) for dataset in datasets]
    if train is not None and not any(each.train is train for each in comparisons):
        raise InputError(f"The training data {train.name} fits no data set of this run in task and language.")
    if background is not None and not any(each.background is background for each in comparisons):
        raise InputError(f"The background {background.name} is in another language than this run's data.")
    _check_labels(
        [
            *(contender.label for contender in everyone),
            *(name_of_file(path) for path in settings.predictions),
            *held.systems,
        ]
    )
    candidates = as_set(
        configure(CandidateSelection(), settings.candidates, "candidates"), settings.candidates
    )
    config = plain(
        replace(settings, methods={each.label: each.as_config() for each in everyone}, candidates=candidates)
    )
    config["given"] = {  # what `repeat` needs to tell the user's choices from defaults
        "tasks": _tasks(datasets),
        "default_datasets": uses_samples,
        "default_methods": not names_methods(settings.methods),
        "parameters": {each.label: each.given for each in everyone if each.given},
    }
    return Plan(settings, comparisons, config, held)


def _tasks(datasets: Sequence[Dataset]) -> list[Task]:
    return list(dict.fromkeys(dataset.task for dataset in datasets))


def _check_labels(labels: Sequence[str]) -> None:
    folded = [label.casefold() for label in labels]  # some file systems ignore case
    for label in labels:
        if folded.count(label.casefold()) > 1:
            raise InputError(
                f"Two systems are named {label!r}. A predictions file's name names its system: rename one."
            )


def _check_all_apply(settings: Settings, tasks: Collection[Task]) -> None:
    """A setting that fits nothing in the run is a mistake."""

    check_scoring(settings, tasks)
    if settings.top is not None:
        require_task(tasks, "keyphrases", "top")
    if settings.budget.chosen() is not None:
        require_task(tasks, "summaries", "budget")


def _comparison(
    settings: Settings,
    dataset: Dataset,
    everyone: Sequence[Contender],
    held: Held,
    train: Source | None,
    background: Source | None,
) -> Comparison:
    task, has_gold = dataset.task, dataset.has_gold
    summary_budget = settings.budget.chosen() or dataset.budget or DEFAULT_BUDGET
    name, evaluator = evaluator_for(settings, dataset, summary_budget if task == "summaries" else None)
    budget = _budget(settings, dataset, evaluator.metrics, bool(everyone))
    outside = outside_systems(settings, dataset, held.systems)
    if outside and not has_gold:
        raise InputError(f"{dataset.name} has no gold {task} to score the predictions against.")
    own_train = None if dataset.train is None else Source(dataset.train_name or dataset.name, dataset.train)
    train = train if _fits(train, dataset) and train and train.task in (None, task) else own_train
    entrants = [contender for contender in everyone if task in contender.forms]
    for contender in entrants:
        method = contender.forms[task]
        lacks_training = method.learns == "gold" and method.needs_training and train is None
        if not has_gold and (isinstance(method, Oracle) or lacks_training):
            cure = (
                "Give it labelled documents with --train PATH or train=NAME."
                if lacks_training
                else "Leave it out."
            )
            raise InputError(
                f"The method {contender.label!r} needs gold {task}, and {dataset.name} has none. {cure}"
            )
    analyzer = _analyzer(settings, dataset) if entrants else None
    return Comparison(
        dataset,
        analyzer,
        budget,
        str(name),
        evaluator,
        entrants,
        outside,
        train,
        background if _fits(background, dataset) else None,
    )


def _fits(given: Source | None, dataset: Dataset) -> bool:
    if given is not None and given.language is None:
        check_language(given.name, given.documents, dataset.language)
    return given is not None and given.language in (None, dataset.language)


def _analyzer(settings: Settings, dataset: Dataset) -> Analyzer:
    analyzer = Analyzer(settings.analyzer.name, settings.analyzer.model, dataset.language)
    analyzer.require_installed()
    return analyzer


def _budget(settings: Settings, dataset: Dataset, metrics: Sequence[str], has_methods: bool) -> Budget:
    if dataset.task == "summaries":
        return settings.budget.chosen() or dataset.budget or DEFAULT_BUDGET
    # Lists must be long enough that no metric sees where they were cut.
    enough = max(PHRASES_KEPT.size, *(len(document.keyphrases or ()) for document in dataset.documents))
    whole_list = [name for name in metrics if name in ("MAP", "MRR") or name.endswith("@M")]
    if settings.top is None and whole_list and largest_cutoff(metrics) > enough and has_methods:
        raise InputError(
            f"{whole_list[0]} scores a method's whole list, so the longer lists that k = {largest_cutoff(metrics)} "
            f"needs would change it. Say how many phrases to keep, as in top={largest_cutoff(metrics)}."
        )
    return Budget(settings.top or max(enough, largest_cutoff(metrics)), "phrases")
