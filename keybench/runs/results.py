"""What a run found, as plain values."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from keybench.data.model import System
from keybench.data.tasks import Task
from keybench.runs.examples import Examples
from keybench.runs.scores import Counts, Score


@dataclass
class DatasetFacts:
    name: str
    task: Task
    language: str
    hash: str  # of the evaluated documents with their ids and gold
    documents: int
    split: str | None = None
    gold: str | None = None
    gold_stemmer: str | None = None
    protocol: str = ""  # the preset's name
    protocol_fields: dict[str, Any] = field(default_factory=dict)
    metrics: list[str] = field(default_factory=list)  # none, if the data has no gold
    budget: str | None = None  # for summaries
    length_unit: str = "phrases"  # of Cell.mean_length
    gold_present: float | None = None  # the share of gold phrases that occur in the text
    analysis_seconds: float = 0.0
    notes: list[str] = field(default_factory=list)
    bibtex: str = ""
    limit: int | None = None  # set where `limit` left documents out
    columns: list[str] = field(default_factory=list)  # that a break-down can go by
    metric_facts: dict[str, dict[str, Any]] = field(default_factory=dict)  # see scores.facts_of


@dataclass
class Cell:
    """One method on one data set. Times are CPU seconds, from when the result was first computed."""

    dataset: str
    method: str  # its label in this run
    name: str | None = None  # in the registry; None for a user's method or an outside system
    parameters: dict[str, Any] = field(default_factory=dict)
    marks: list[str] = field(default_factory=list)  # of: supervised, cross-validated, oracle, outside
    failure: str | None = None  # a failed cell has no scores
    # With `parameters` and the training data, what makes this method another than its namesakes: which method it
    # is, its version and outside inputs, and the settings that bear on it.
    identity: dict[str, Any] = field(default_factory=dict)
    fitted_on: str | None = None
    training_hash: str | None = None
    dropped_from_training: int = 0  # items that repeat an evaluated one
    fit_seconds: float = 0.0
    predict_seconds: float = 0.0
    wall_seconds: float | None = None  # on the clock, to fit and predict; None where it isn't known
    calls: int = 0  # to a costly method
    input_tokens: int | None = None  # this and the next two: as the method reported them
    output_tokens: int | None = None
    cost: float | None = None
    seeds: list[int] = field(default_factory=list)  # where it ran once for each; times and counts are means
    notes: list[str] = field(default_factory=list)  # what was decided in reading or running this system
    batches: int = 0
    cached_batches: int = 0
    scored: int = 0  # the data set's other documents were left out
    mean_length: float | None = None
    flags: dict[str, int] = field(default_factory=dict)  # items with each flag, such as "input truncated"
    report: dict[str, Any] = field(default_factory=dict)  # see State
    citations: list[str] = field(default_factory=list)  # keys in methods/citations.bib
    predictions: Path | None = None  # set where the file exists; not stored
    seed_predictions: list[Path] = field(default_factory=list)  # the same for each of `seeds`

    @property
    def systems(self) -> list[System]:
        return [System(self.method, seed) for seed in self.seeds] or [System(self.method)]


@dataclass
class Results:
    config: dict[str, Any]
    seed: int
    versions: dict[str, str]
    datasets: list[DatasetFacts] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    # Both are empty for a baseline that was kept as scores alone.
    counts: dict[tuple[str, str, str], Counts] = field(default_factory=dict)  # by data set, method and metric
    examples: dict[str, Examples] = field(default_factory=dict)  # by data set
    wall_seconds: float = 0.0

    @property
    def failures(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.failure is not None]

    @property
    def places(self) -> list[tuple[str, str, str]]:
        """The data set, method and metric of each score that is due, for the methods that didn't fail."""
        metrics = {facts.name: facts.metrics for facts in self.datasets}
        return [
            (cell.dataset, cell.method, metric)
            for cell in self.cells
            if cell.failure is None
            for metric in metrics.get(cell.dataset, ())
        ]
