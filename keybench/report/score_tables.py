"""The tables of scores: the paper's, each data set's, and each break-down's."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from keybench.data.tasks import TASK_FACTS
from keybench.report import wording
from keybench.report.bibliography import table_citations
from keybench.report.comparison import Comparison, Report
from keybench.report.costs import cost_columns
from keybench.report.legend import codes_of, legend
from keybench.report.options import Cost, ReportOptions
from keybench.report.panels import Panel, Ranking
from keybench.report.published import published_figures
from keybench.report.sheets import Breakdown, Column, Sheet
from keybench.report.tables import FAILED, UNSCORED, Caption, Entry, Heading, Row, Table

_BLANK = Entry("")


class _Field(NamedTuple):
    """A table's column, before the rows are chosen."""

    heading: Heading
    entries: Mapping[str, Entry]  # by method


def _entry(column: Column, method: str, baseline: str | None) -> Entry:
    score = column.scores[method]
    if math.isnan(score.value):
        return Entry(UNSCORED)
    ends = column.text(score.ci_low), column.text(score.ci_high)
    has_change = baseline != method and baseline in column.scores
    change = score.value - column.scores[str(baseline)].value if has_change else math.nan
    return Entry(
        column.text(score.value),
        column.marks.get(method, ""),
        method in column.best,
        "" if math.isnan(score.ci_low) else f"[{', '.join(ends)}]",
        "" if math.isnan(score.sd) else column.text(score.sd),
        "" if math.isnan(change) else column.text(change, "+"),
    )


def _scores(comparison: Comparison, sheet: Sheet, heading: Heading, column: Column) -> _Field:
    baseline = comparison.baseline if comparison.options.differences else None
    entries = {method: Entry(FAILED) for method, cell in sheet.cells.items() if cell.failure is not None}
    entries |= {method: _entry(column, method, baseline) for method in column.scores}
    return _Field(heading._replace(column=column), entries)


def _costs(comparison: Comparison, sheet: Sheet, usual: Sequence[Cost]) -> Iterator[_Field]:
    kinds = usual if comparison.options.show is None else comparison.options.show
    for heading, texts in cost_columns(sheet, kinds):
        yield _Field(heading, {method: Entry(text) for method, text in texts.items()})


def _ranks(ranking: Ranking, options: ReportOptions) -> _Field:
    texts = {method: f"{rank:.1f}" for method, rank in ranking.average.items()}
    lowest = next(iter(texts.values()))
    entries = {method: Entry(text, is_best=text == lowest) for method, text in texts.items()}
    return _Field(Heading("rank", meaning=" ".join(wording.ranking_sentences(ranking, options))), entries)


def _table(
    comparison: Comparison, sheets: Sequence[Sheet], fields: Sequence[_Field], groups: Mapping[str, str]
) -> Table:
    """`groups` has the rows' methods, in order."""
    rows = [
        Row(
            comparison.options.name(method),
            [field.entries.get(method, _BLANK) for field in fields],
            codes_of(method, sheets),
            group=group,
        )
        for method, group in groups.items()
        if any(method in sheet.cells for sheet in sheets)
    ]
    return Table("method", [field.heading for field in fields], rows)


def _with_published(comparison: Comparison, sheets: Sequence[Sheet], table: Table) -> Table:
    group = "Published" if any(row.group for row in table.rows) else ""
    papers = published_figures(sheets, [heading.column for heading in table.headings], comparison.options)
    rows = [
        Row(comparison.options.name(system), [*map(Entry, figures)], (f"P{number}",), paper.source, group)
        for number, paper in enumerate(papers, 1)
        for system, figures in paper.figures.items()
    ]
    return replace(table, rows=table.rows + rows)


def _captioned(
    comparison: Comparison, sheets: Sequence[Sheet], table: Table, label: str, subject: str
) -> Table:
    citations = table_citations(comparison, sheets, table.columns) if comparison.options.cite else {}
    return replace(table, caption=Caption(label, subject, legend(comparison, [table]), citations))


def _slug(words: Iterable[str]) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower()))


def _paper_fields(comparison: Comparison, panel: Panel, columns: Sequence[Column]) -> Iterator[_Field]:
    options, is_alone = comparison.options, len(panel.sheets) == 1
    for sheet in panel.sheets:
        title, family = sheet.title(options, panel.setting), comparison.families[sheet.facts.name]
        for column in (column for column in columns if column.dataset == sheet.facts.name):
            bare = options.name(column.metric.removeprefix(f"{column.part}-"))
            heading = Heading(options.names.get(column.metric, bare), title, family=family)
            if column.part and is_alone and options.group_by == "dataset":
                heading = heading._replace(group=column.part, family=title)
            elif column.part != panel.part:
                heading = heading._replace(name=options.name(column.metric))
            field = _scores(comparison, sheet, heading, column)
            yield field._replace(
                entries={key: each._replace(interval="") for key, each in field.entries.items()}
            )
        # Summaries gain by length, and a list that is shorter than ours has a higher precision.
        has_outside = any("outside" in cell.marks for cell in sheet.cells.values())
        needs_length = TASK_FACTS[comparison.task].has_length_limit or (is_alone and has_outside)
        group = "" if is_alone and any(column.part for column in columns) else title
        for field in _costs(comparison, sheet, ["length"] if needs_length else []):
            yield field._replace(
                heading=field.heading._replace(group=group, family=family if group else title)
            )


def _under_metrics(fields: Sequence[_Field]) -> list[_Field]:
    """Each metric over its data sets, in place of each data set over its metrics."""
    names = list(dict.fromkeys(field.heading.name for field in fields))
    return [
        _Field(heading._replace(name=heading.group or heading.family, group=heading.name, family=""), entries)
        for heading, entries in sorted(fields, key=lambda field: names.index(field.heading.name))
    ]


def panel_table(comparison: Comparison, panel: Panel, columns: Sequence[Column]) -> Table:
    """Methods by data set and metric, then their average rank."""
    fields = list(_paper_fields(comparison, panel, columns))
    if comparison.options.group_by == "metric":
        fields = _under_metrics(fields)
    if panel.ranking and comparison.options.rank:
        fields.append(_ranks(panel.ranking, comparison.options))
    return _with_published(
        comparison, panel.sheets, _table(comparison, panel.sheets, fields, comparison.methods)
    )


def paper_tables(report: Report) -> list[tuple[Comparison, Panel, Table]]:
    """A caption or label that the user gave for all of them gains what sets each apart."""
    panels = [(comparison, panel) for comparison in report.comparisons for panel in comparison.panels]
    options, tables = report.options, []
    for number, (comparison, panel) in enumerate(panels):
        task = [comparison.task] if len(report.comparisons) > 1 else []
        traits = [panel.part, *map(str, panel.setting.values())]
        names = [sheet.facts.name.partition("[")[0] for sheet in panel.sheets[: wording.FEW_DATASETS]]
        # Named after the data, so that the tables of several runs can stand in one paper.
        label = f"tab:{_slug([comparison.task, *names, *traits])}"
        subject = wording.subject(comparison, panel.sheets, panel.title, panel.setting)
        if isinstance(options.label, str):
            label = "-".join(
                filter(None, [options.label, _slug([*task, *traits]) if len(panels) > 1 else ""])
            )
        elif options.label:
            label = options.label[number]
        if isinstance(options.caption, str):
            subject = " ".join(
                map(wording.sentence, filter(None, [options.caption, panel.title.capitalize()]))
            )
        elif options.caption:
            subject = wording.sentence(options.caption[number])
        table = panel_table(comparison, panel, panel.columns)
        tables.append((comparison, panel, _captioned(comparison, panel.sheets, table, label, subject)))
    return tables


def _sheet_rows(comparison: Comparison, sheet: Sheet) -> Mapping[str, str]:
    return dict.fromkeys(sheet.standing, "") if comparison.options.rows is None else comparison.methods


def sheet_table(comparison: Comparison, sheet: Sheet) -> Table:
    """One data set's methods, best first, with intervals and costs."""
    name = comparison.options.name
    fields = [_scores(comparison, sheet, Heading(name(column.metric)), column) for column in sheet.columns]
    fields += _costs(comparison, sheet, get_args(Cost))
    failed = {method: Entry(FAILED) for method, cell in sheet.cells.items() if cell.failure is not None}
    if failed and not sheet.columns:
        fields.append(_Field(Heading("status"), failed))
    table = _with_published(
        comparison, [sheet], _table(comparison, [sheet], fields, _sheet_rows(comparison, sheet))
    )
    label = f"tab:{_slug([sheet.facts.name, 'scores'])}"
    return _captioned(comparison, [sheet], table, label, wording.subject(comparison, [sheet]))


def breakdown_table(comparison: Comparison, sheet: Sheet, breakdown: Breakdown) -> Table:
    fields = []
    for name, column in breakdown.slices.items():
        size = next(iter(column.scores.values())).n
        fields.append(
            _scores(comparison, sheet, Heading(wording.counted(size, breakdown.unit), name), column)
        )
    table = _table(comparison, [sheet], fields, _sheet_rows(comparison, sheet))
    label = f"tab:{_slug([sheet.facts.name, breakdown.metric, 'by', breakdown.by])}"
    subject = f"{wording.breakdown_title(comparison, breakdown)} on {sheet.title(comparison.options)}."
    return _captioned(comparison, [sheet], table, label, subject)


def shown_breakdowns(sheet: Sheet) -> list[Breakdown]:
    """Tables and plots show the metrics that lead. slices.csv has all."""
    others = {column.metric for column in sheet.columns} - {column.metric for column in sheet.viewpoints}
    return [each for each in sheet.breakdowns if each.unit != "document" or each.metric not in others]
