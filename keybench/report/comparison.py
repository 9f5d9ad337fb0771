"""All that a report says, worked out once. Each format only sets it."""

from dataclasses import replace
from typing import NamedTuple

from keybench.data.tasks import Task
from keybench.errors import InputError
from keybench.report.breakdowns import breakdowns
from keybench.report.cache import Cache, cached, uncached
from keybench.report.option_checks import check_options
from keybench.report.options import ReportOptions, arranged, variants_of
from keybench.report.pair_tests import judge
from keybench.report.panels import Panel, panels
from keybench.report.sheets import Sheet, sheet_of
from keybench.runs.results import Results
from keybench.runs.scores import Score


class Comparison(NamedTuple):
    """The data sets of one task."""

    task: Task
    options: ReportOptions
    sheets: list[Sheet]
    panels: list[Panel]
    methods: dict[str, str]  # in the order of the paper table's rows, each with its group
    families: dict[str, str]  # the group of each data set
    baseline: str | None
    left_out: list[str]  # by report.rows


class Report(NamedTuple):
    results: Results
    options: ReportOptions
    comparisons: list[Comparison]
    cache: Cache

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for comparison in self.comparisons for sheet in comparison.sheets]


def report_of(results: Results, options: ReportOptions) -> Report:
    check_options(options, results)
    cache = cached() if results.config.get("cache", True) else uncached
    by_name = {facts.name: facts for facts in results.datasets}
    families = arranged(options.datasets, by_name)
    comparisons = []
    for task in dict.fromkeys(by_name[name].task for name in families):
        names = [name for name in families if by_name[name].task == task]
        everyone = dict.fromkeys(cell.method for cell in results.cells if cell.dataset in names)
        methods = arranged(options.rows, everyone)
        baseline = next(iter(variants_of(options.baseline, methods)), None) if options.baseline else None
        sheets = [sheet_of(results, by_name[name], methods, options) for name in names]
        for sheet in sheets:
            for column in sheet.columns:
                judge(column, sheet, results, baseline, options.alpha, cache)
            sheet.breakdowns = breakdowns(results, sheet, options)
        left_out = [method for method in everyone if method not in methods]
        tables = list(panels(sheets, options))
        comparisons.append(Comparison(task, options, sheets, tables, methods, families, baseline, left_out))
    _check_one_each(options, sum(len(comparison.panels) for comparison in comparisons))
    return Report(results, options, comparisons, cache)


def check_outline(outline: Results, options: ReportOptions) -> None:
    """Refuse options that the report of a run would refuse, before it starts."""
    check_options(options, outline)
    if isinstance(options.caption, tuple) or isinstance(options.label, tuple):
        blanks = [Score.blank(*place) for place in outline.places]
        report_of(replace(outline, scores=blanks), replace(options, by=()))


def _check_one_each(options: ReportOptions, tables: int) -> None:
    for name, given in (("caption", options.caption), ("label", options.label)):
        if isinstance(given, tuple) and tables and len(given) != tables:
            raise InputError(
                f"report.{name} lists {len(given)}, but there are {tables} paper tables. "
                "Give one for each, or one text for all."
            )
