"""A run's scores, arranged by data set and metric."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from keybench.metrics.base import MetricFacts
from keybench.metrics.scorers import OVER_BUDGET
from keybench.report.options import ReportOptions
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Score, facts_of

PARTS = ("present", "absent")  # a metric's prefixes
_BUDGET_CHOICE = re.compile(r"\|budget:[^|]*")
_TRAIT_START = re.compile(r",(?=\w+=)")


class PairTest(NamedTuple):
    method: str
    against: str
    difference: float
    p: float
    p_holm: float
    resamples: int


@dataclass
class Column:
    """One metric on one data set."""

    dataset: str
    metric: str
    signature: str
    facts: MetricFacts
    digits: int
    scores: dict[str, Score]  # by method
    best: list[str] = field(default_factory=list)
    tests: list[PairTest] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)

    @property
    def part(self) -> str:
        return next((part for part in PARTS if self.metric.startswith(f"{part}-")), "")

    def text(self, value: float, sign: str = "") -> str:
        return f"{value * self.facts.scale:{sign}z.{self.digits}f}"

    def values(self) -> dict[str, float]:
        """The scores that are numbers, best first; highest first if neither way is better."""
        defined = [score for score in self.scores.values() if not math.isnan(score.value)]
        ordered = sorted(defined, key=lambda score: -(self.facts.sign or 1) * score.value)
        return {score.method: score.value for score in ordered}

    def best_of(self, rivals: Collection[str]) -> list[str]:
        """The best, and all that equal it as shown."""
        texts = {method: self.text(value) for method, value in self.values().items() if method in rivals}
        top = next(iter(texts.values()), None)
        return [method for method, text in texts.items() if text == top and self.facts.sign]


class Breakdown(NamedTuple):
    by: str
    metric: str
    slices: dict[str, Column]  # by the slice's name
    unit: str  # what a score's n counts
    is_ordered: bool


@dataclass
class Sheet:
    """All that was found on one data set."""

    facts: DatasetFacts
    cells: dict[str, Cell]  # by method
    columns: list[Column]
    main: Column | None  # the one that orders, plots and ranks the methods
    over_budget: list[str]  # the methods whose summaries broke it
    breakdowns: list[Breakdown] = field(default_factory=list)

    @property
    def rivals(self) -> list[str]:
        """An oracle sees the gold, so it doesn't compete."""
        return [method for method, cell in self.cells.items() if "oracle" not in cell.marks]

    @property
    def standing(self) -> list[str]:
        """The methods, best first, and then oracles and failures."""
        ordered = dict.fromkeys([*(self.main.values() if self.main else ()), *self.cells])
        return sorted(
            ordered,
            key=lambda method: (self.cells[method].failure is not None, "oracle" in self.cells[method].marks),
        )

    @property
    def viewpoints(self) -> list[Column]:
        """The main column, and one for each other part of the gold that is scored, at its cutoff if possible."""
        if self.main is None:
            return []
        bare, chosen = self.main.metric.removeprefix(f"{self.main.part}-"), {self.main.part: self.main}
        for column in sorted(self.columns, key=lambda column: not column.metric.endswith(bare)):
            chosen.setdefault(column.part, column)
        return list(chosen.values())

    def marks(self, method: str) -> list[str]:
        if method not in self.cells:
            return []
        return [*self.cells[method].marks, *([OVER_BUDGET] if method in self.over_budget else [])]

    def title(self, options: ReportOptions, known: Collection[str] = ()) -> str:
        """inspec[split=dev], as a merge names it, is "inspec, split dev". What is `known` goes unsaid."""
        base, bracket, suffix = self.facts.name.partition("[")
        if self.facts.name in options.names or not (bracket and "=" in suffix):
            return options.name(self.facts.name)
        traits = (trait.partition("=") for trait in _TRAIT_START.split(suffix.removesuffix("]")))
        return ", ".join(
            [options.name(base), *(f"{key} {value}" for key, _, value in traits if key not in known)]
        )


def lead(columns: Sequence[Column], options: ReportOptions) -> Column | None:
    """The column that stands for the others."""
    wanted = [*(options.metrics or ()), "F1@10"]

    def preference(column: Column) -> tuple[int, bool, bool]:
        place = wanted.index(column.metric) if column.metric in wanted else len(wanted)
        return place, "F1@" not in column.metric, not column.facts.sign

    return min(columns, key=preference, default=None)


def _broke_budget(cell: Cell, facts: DatasetFacts) -> bool:
    """Format version 1 didn't count such summaries, but a mean above the budget proves some."""
    is_cut = any(facts.protocol_fields.get(limit) for limit in ("max_words", "max_bytes"))
    is_long = facts.budget and not is_cut and (cell.mean_length or 0) > int(facts.budget.split()[0])
    return bool(cell.flags.get(OVER_BUDGET) or is_long)


def sheet_of(
    results: Results, facts: DatasetFacts, methods: Collection[str], options: ReportOptions
) -> Sheet:
    own = {cell.method: cell for cell in results.cells if cell.dataset == facts.name}
    cells = {method: own[method] for method in methods if method in own}
    over_budget = [method for method, cell in cells.items() if _broke_budget(cell, facts)]
    columns: dict[tuple[str, str], Column] = {}
    for score in results.scores:
        if score.dataset == facts.name and score.method in cells:
            signature = _BUDGET_CHOICE.sub("", score.signature) if over_budget else score.signature
            if (score.metric, signature) not in columns:
                about = facts_of(facts, score.metric)
                digits = about.digits if options.digits is None else options.digits
                columns[score.metric, signature] = Column(
                    facts.name, score.metric, signature, about, digits, {}
                )
            columns[score.metric, signature].scores[score.method] = score
    return Sheet(facts, cells, [*columns.values()], lead([*columns.values()], options), over_budget)
