"""Every setting of a run, with its type and default."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from keybench.data.read.columns import ReadOptions
from keybench.data.tasks import TASK_FACTS, Budget, Task
from keybench.errors import InputError
from keybench.files import absolute
from keybench.methods.batches import BATCH_SIZE
from keybench.parameters import Positive, Range, configure
from keybench.redaction import redacted

Seed = Annotated[int, Range(0, 2**31 - 1)]
# These change how a run is carried out or shown, and none of its results.
INCIDENTAL = ("description", "cache", "batch_size", "executor", "report")


@dataclass(frozen=True)
class AnalyzerSettings:
    name: Literal["default", "fast", "spacy"] = "default"
    model: str | None = None

    def __post_init__(self) -> None:
        if self.model is not None and self.name != "spacy":
            raise InputError("analyzer.model names a spaCy model. Add analyzer=spacy, or leave it out.")


@dataclass(frozen=True)
class ExecutorSettings:
    name: Literal["serial", "local", "dask"] = "local"
    workers: Positive | None = None
    address: str | None = None

    def __post_init__(self) -> None:
        if (self.name == "dask") != (self.address is not None):
            raise InputError("A Dask cluster needs both executor=dask and executor.address=tcp://HOST:PORT.")
        if self.workers is not None and self.name != "local":
            raise InputError(f"executor.workers is for executor=local, not {self.name}. Leave it out.")


@dataclass(frozen=True)
class BudgetSettings:
    words: Positive | None = None
    characters: Positive | None = None
    sentences: Positive | None = None

    def __post_init__(self) -> None:
        if sum(size is not None for size in vars(self).values()) > 1:
            raise InputError("A summary has one budget: give only one of words, characters and sentences.")

    def chosen(self) -> Budget | None:
        budgets = (
            Budget(self.words or 0, "words"),
            Budget(self.characters or 0, "characters"),
            Budget(self.sentences or 0, "sentences"),
        )
        return next((budget for budget in budgets if budget.size), None)


@dataclass(frozen=True)
class DatasetSettings:
    dataset: str | None = None
    split: str | None = None
    gold: str | None = None


@dataclass(frozen=True)
class Settings:
    description: str | None = None
    datasets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by label: DatasetSettings
    data: str | Path | None = None  # a path, or an address such as hf://OWNER/NAME
    read: ReadOptions = ReadOptions()
    language: str | None = None  # of `data`
    task: Task | None = None  # of `data`
    predictions: tuple[Path, ...] = ()  # of outside systems
    references: tuple[Path, ...] = ()  # gold without source texts, in place of a data set
    allow_missing: bool = False  # a document without an answer scores as an empty one, and is counted
    limit: Positive | None = None  # the first documents of each evaluated set
    methods: Mapping[str, Mapping[str, Any]] = field(
        default_factory=dict
    )  # by label: which, and its parameters
    candidates: Mapping[str, Any] = field(default_factory=dict)  # for all keyphrase methods
    analyzer: AnalyzerSettings = AnalyzerSettings()
    top: Positive | None = None
    budget: BudgetSettings = BudgetSettings()
    train: str | None = None  # a data set's name or a path, as is `background`
    background: str | None = None
    folds: Annotated[int, Range(2, 100)] = 5
    protocol: Mapping[str, Any] = field(default_factory=dict)  # `name`, and the fields to change
    metrics: tuple[Any, ...] | None = None  # names or, from Python, objects
    metric: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # parameters, by family
    seed: Seed = 0
    seeds: tuple[Seed, ...] = ()  # each method that a seed affects runs once for each
    cache: bool = True
    batch_size: Positive = BATCH_SIZE
    executor: ExecutorSettings = ExecutorSettings()
    report: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(set(self.seeds)) < len(self.seeds):
            raise InputError(
                f"seeds names a seed twice: {list(self.seeds)}. A repeat would count as a second run."
            )


def settings_from(values: Mapping[str, Any]) -> Settings:
    """Check plain values. Groups that Hydra left empty are absent."""
    given = {name: value for name, value in values.items() if value is not None}
    if given.get("language") is False:  # YAML reads Norwegian's `no` so
        given["language"] = "no"
    if not isinstance(given.get("metrics", ()), list | tuple):
        given["metrics"] = [given["metrics"]]
    if isinstance(given.get("data"), str | Path) and "://" not in str(given["data"]):
        given["data"] = absolute(given["data"])
    for group in ("analyzer", "protocol", "executor"):
        if isinstance(given.get(group), str):
            given[group] = {"name": given[group]}
    redacted([given.get("methods"), given.get("metric")])  # so that no message can show their secrets
    return configure(Settings(), given, "")


def sample_datasets(tasks: Iterable[Task]) -> dict[str, dict[str, str]]:
    """The `datasets` of a run that names none."""
    return {TASK_FACTS[task].sample: {"dataset": TASK_FACTS[task].sample} for task in tasks}


def require_task(tasks: Collection[Task], task: Task, what: str) -> None:
    if task not in tasks:
        raise InputError(
            f"{what} is for {task}, but this run's data is for {' and '.join(tasks)}. Leave it out."
        )
