"""The report as a list of blocks, which the terminal, Markdown and HTML each set in their own way."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from keybench.report import wording
from keybench.report.comparison import Comparison, Report
from keybench.report.options import ReportOptions
from keybench.report.panels import Panel
from keybench.report.score_tables import breakdown_table, paper_tables, sheet_table, shown_breakdowns
from keybench.report.sheets import Sheet
from keybench.report.tables import Legend, Table, records_table


class Line(NamedTuple):
    kind: Literal["title", "subtitle", "text", "legend", "note", "failure", "signature"]
    text: str
    code: str = ""  # follows the text, and must not be broken or restyled


Block = Line | Table


def sheet_title(comparison: Comparison, sheet: Sheet) -> Line:
    return Line("title", f"{sheet.title(comparison.options)} ({comparison.task})")


def panel_title(comparison: Comparison, panel: Panel) -> Line:
    what = "All data sets" if len(panel.sheets) > 1 else "Paper table"
    return Line(
        "title",
        f"{what} ({panel.title if panel.part else ', '.join(filter(None, [comparison.task, panel.title]))})",
    )


def _signatures(table: Table, options: ReportOptions) -> list[Line]:
    return [
        Line("signature", f"{label}:", code) for label, code in wording.signatures(table.columns, options)
    ]


def sheet_remarks(comparison: Comparison, sheet: Sheet, table: Table) -> Iterator[Line]:
    yield Line("text", wording.description(sheet))
    yield from _signatures(table, comparison.options)
    yield from (Line("note", note) for note in wording.notes(sheet, comparison.options))
    yield from (Line("failure", failure) for failure in wording.failures(sheet))


def breakdown_blocks(comparison: Comparison, sheet: Sheet) -> Iterator[tuple[Line, Table]]:
    for breakdown in shown_breakdowns(sheet):
        title = Line("subtitle", wording.breakdown_title(comparison, breakdown))
        yield title, breakdown_table(comparison, sheet, breakdown)


def omissions(comparison: Comparison) -> list[Line]:
    names = wording.joined(comparison.left_out)
    return [Line("text", f"Left out by report.rows: {names}.")] if names else []


def _with_legend(table: Table) -> list[Block]:
    legend = table.caption.legend if table.caption else Legend()
    return [
        table,
        *(Line("legend", " ".join(lines)) for lines in (legend.essentials(), legend.details) if lines),
    ]


def _training_blocks(sheet: Sheet) -> Iterator[Block]:
    """What fitting found, such as learned weights. It would bury the scores in a terminal."""
    for method, cell in sheet.cells.items():
        for title, records in cell.report.get("tables", {}).items():
            if any(records):
                yield Line("subtitle", f"{method}: {title}")
                yield records_table(records)


def _sheet_blocks(comparison: Comparison, sheet: Sheet) -> Iterator[Block]:
    table = sheet_table(comparison, sheet)
    yield sheet_title(comparison, sheet)
    yield from _with_legend(table)
    yield from sheet_remarks(comparison, sheet, table)
    for title, sliced in breakdown_blocks(comparison, sheet):
        yield from (title, *_with_legend(sliced))
    yield from _training_blocks(sheet)


def outline(report: Report) -> list[Block]:
    """For each task, its paper tables, unless one data set's own table says it all, and then each data set."""
    options, results, papers = report.options, report.results, paper_tables(report)
    blocks: list[Block] = []
    for comparison in report.comparisons:
        for owner, panel, table in papers:
            if owner is comparison and (len(panel.sheets) > 1 or options.metrics or options.caption):
                blocks += [panel_title(comparison, panel), *_with_legend(table), *_signatures(table, options)]
        blocks += [block for sheet in comparison.sheets for block in _sheet_blocks(comparison, sheet)]
        blocks += omissions(comparison)
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    return [*blocks, Line("title", "Run"), Line("text", f"Seed {results.seed}. Versions: {versions}.")]
