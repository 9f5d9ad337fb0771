"""Which method is best, which differences are significant, and how the methods rank across data sets."""

import math
from dataclasses import dataclass, field
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from keybench.data.model import Task
from keybench.metrics.names import display_scale
from keybench.metrics.significance import friedman_test, holm, paired_test, ranks, resamples_for
from keybench.report.cache import cached
from keybench.report.options import ReportOptions
from keybench.runs.results import Cell, DatasetFacts, Results
from keybench.runs.scores import Score

BETTER, WORSE, CLEAR_BEST, NEAR_BEST = "+", "-", "*", "~"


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
    digits: int
    scores: dict[str, Score]  # by method
    best: list[str] = field(default_factory=list)
    tests: list[PairTest] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)

    def text(self, value: float) -> str:
        return f"{value * display_scale(self.metric):.{self.digits}f}"

    def values(self) -> dict[str, float]:
        """The scores that are numbers, best first."""
        defined = [score for score in self.scores.values() if not math.isnan(score.value)]
        return {score.method: score.value for score in sorted(defined, key=lambda score: -score.value)}


@dataclass
class Sheet:
    """All that was found on one data set."""

    facts: DatasetFacts
    cells: dict[str, Cell]  # by method
    columns: list[Column]
    main: Column | None  # the one that orders, plots and ranks the methods


class Ranking(NamedTuple):
    columns: list[Column]
    average: dict[str, float]  # best first
    left_out: list[str]
    friedman: tuple[float, float] | None  # the statistic and p


@dataclass
class Comparison:
    """The data sets of one task."""

    task: Task
    options: ReportOptions
    sheets: list[Sheet]
    methods: list[str]
    baseline: str | None
    ranking: Ranking | None

    @property
    def paper_columns(self) -> list[Column]:
        """Those of `report.metrics`, or all if it names none of this task's."""
        wanted = self.options.metrics or ()
        chosen = [
            column
            for sheet in self.sheets
            for metric in dict.fromkeys(wanted)
            for column in sheet.columns
            if column.metric == metric
        ]
        return chosen or [column for sheet in self.sheets for column in sheet.columns]


def compare(results: Results, options: ReportOptions) -> list[Comparison]:
    if results.scores:
        metrics = {score.metric for score in results.scores}
        metrics.update(*(facts.metrics for facts in results.datasets))
        options.check({cell.method for cell in results.cells}, metrics)
    comparisons = []
    for task in dict.fromkeys(facts.task for facts in results.datasets):
        sheets = [_sheet(results, facts, options) for facts in results.datasets if facts.task == task]
        methods = list(dict.fromkeys(method for sheet in sheets for method in sheet.cells))
        baseline = options.baseline if options.baseline in methods else None
        for sheet in sheets:
            for column in sheet.columns:
                _judge(column, sheet, results, baseline, options.alpha)
        comparisons.append(Comparison(task, options, sheets, methods, baseline, _ranking(sheets, methods)))
    return comparisons


def _sheet(results: Results, facts: DatasetFacts, options: ReportOptions) -> Sheet:
    columns: dict[tuple[str, str], Column] = {}
    for score in results.scores:
        if score.dataset == facts.name:
            usual = 1 if facts.task == "keyphrases" and "NIST" not in score.metric else 2
            digits = usual if options.digits is None else options.digits
            new = Column(facts.name, score.metric, score.signature, digits, {})
            columns.setdefault((score.metric, score.signature), new).scores[score.method] = score
    by_metric = {column.metric: column for column in columns.values()}
    preferred = [
        *(options.metrics or ()),
        "F1@10",
        *(name for name in by_metric if "F1@" in name),
        *by_metric,
    ]
    main = next((by_metric[name] for name in preferred if name in by_metric), None)
    cells = {cell.method: cell for cell in results.cells if cell.dataset == facts.name}
    return Sheet(facts, cells, list(columns.values()), main)


def _judge(column: Column, sheet: Sheet, results: Results, baseline: str | None, alpha: float) -> None:
    """Fill in the column's best methods, tests and marks. An oracle sees the gold, so it doesn't compete."""
    values = column.values()
    rivals = [method for method in values if "oracle" not in sheet.cells[method].marks]
    column.best = [
        method for method in rivals if column.text(values[method]) == column.text(values[rivals[0]])
    ]
    if baseline is None:
        pairs = list(combinations(rivals, 2))
    else:
        pairs = [(method, baseline) for method in rivals if method != baseline and baseline in values]
    column.tests = _tests(column, pairs, results, alpha)
    if baseline is not None:
        significant = [test for test in column.tests if test.p_holm <= alpha]
        column.marks = {test.method: BETTER if test.difference > 0 else WORSE for test in significant}
        return
    of_best = [test for test in column.tests if test.method == rivals[0]]
    column.marks = {test.against: NEAR_BEST for test in of_best if test.p_holm > alpha}
    if of_best and len(of_best) == len(rivals) - 1:
        column.marks[rivals[0]] = NEAR_BEST if column.marks else CLEAR_BEST


def _tests(column: Column, pairs: list[tuple[str, str]], results: Results, alpha: float) -> list[PairTest]:
    """Tests of the pairs whose counts were kept, for the same documents."""
    keys = {method: (column.dataset, method, column.metric) for method in sorted({*chain(*pairs)})}
    counts = {method: results.counts[key] for method, key in keys.items() if key in results.counts}
    if not counts:
        return []
    ids, _, aggregation, _ = next(iter(counts.values()))
    alike = [method for method, kept in counts.items() if kept.ids is ids or kept.ids == ids]
    place = {method: number for number, method in enumerate(alike)}
    pairs = [pair for pair in pairs if pair[0] in place and pair[1] in place]
    systems = [counts[method].runs for method in alike]
    numbered = [(place[method], place[against]) for method, against in pairs]
    resamples = resamples_for(len(pairs), alpha)
    settings = repr((aggregation, systems[0].shape, numbered, results.seed, resamples)).encode()
    p_values = np.frombuffer(
        cached(
            chain([settings], (rows.tobytes() for rows in systems)),
            lambda: paired_test(aggregation, systems, numbered, results.seed, resamples).tobytes(),
        )
    )
    return [
        PairTest(one, other, column.scores[one].value - column.scores[other].value, p, corrected, resamples)
        for (one, other), p, corrected in zip(pairs, p_values.tolist(), holm(p_values).tolist(), strict=True)
    ]


def _ranking(sheets: list[Sheet], methods: list[str]) -> Ranking | None:
    """Ranks by each data set's main metric. The same data under a second protocol is no new evidence."""
    by_data: dict[str, Column] = {}
    for sheet in sheets:
        if sheet.main and sheet.main.values():
            by_data.setdefault(sheet.facts.hash, sheet.main)
    values = [column.values() for column in by_data.values()]
    oracles = {method for sheet in sheets for method, cell in sheet.cells.items() if "oracle" in cell.marks}
    rivals = [method for method in methods if method not in oracles]
    ranked = [method for method in rivals if all(method in scores for scores in values)]
    if len(values) < 2 or len(ranked) < 2:
        return None
    table = [[scores[method] for method in ranked] for scores in values]
    average = sorted(zip(ranked, ranks(table).mean(axis=0).tolist(), strict=True), key=lambda pair: pair[1])
    friedman = friedman_test(table) if len(ranked) >= 3 else None
    return Ranking(list(by_data.values()), dict(average), [m for m in rivals if m not in ranked], friedman)
