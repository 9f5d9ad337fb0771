"""The report in a terminal."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from keybench.report.comparison import Comparison, Sheet, compare
from keybench.report.controls import visible
from keybench.report.options import ReportOptions
from keybench.report.outline import Block, Line, ranking_blocks, sheet_blocks
from keybench.report.tables import FAILED, TIME, Entry, Heading, Row, Table, legend, paper_table, sheet_table
from keybench.runs.results import Results


def _pad(text: str, width: int) -> str:
    return " " * (width - cell_len(text))


def _has_failed(row: Row) -> bool:
    return {entry.text for entry in row.entries} - {""} == {FAILED}


def _widths(table: Table) -> list[int]:
    """Each column has a space before it, and a mark or a space after it."""
    rows = [row for row in table.rows if not _has_failed(row)]
    return [
        2
        + max(
            cell_len(visible(text))
            for text in [heading.group, heading.name, *(row.entries[place].text for row in rows)]
        )
        for place, heading in enumerate(table.headings)
    ]


def _lines(table: Table, names: int) -> Iterator[Text]:
    widths = _widths(table)

    def start(label: str, style: str = "") -> Text:
        label = visible(label)
        return Text(label + (_pad(label, names) if cell_len(label) <= names else "\n" + " " * names), style)

    def line(label: str, entries: list[Entry], style: str = "") -> Text:
        text = start(label, style)
        for entry, width in zip(entries, widths, strict=True):
            shown = visible(entry.text)
            text.append(_pad(shown, width - 1))
            text.append(shown, "bold green" if entry.is_best else "red" if shown == FAILED else None)
            text.append(entry.mark or " ")
        text.rstrip()
        return text

    if any(heading.group for heading in table.headings):
        yield line("", [Entry(heading.group) for heading in table.headings], "bold")
    yield line(table.corner, [Entry(heading.name) for heading in table.headings], "bold")
    for _, rows in groupby(table.rows, lambda row: bool(row.source)):
        yield Text("-" * (names + sum(widths) - 1), "dim")
        for row in rows:
            yield (
                start(row.label).append(f" {FAILED}", "red")
                if _has_failed(row)
                else line(row.label, row.entries)
            )


@dataclass(frozen=True)
class _Fitted:
    """A table that goes on below itself where the terminal is too narrow, and so never cuts anything."""

    table: Table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        table, widths = self.table, _widths(self.table)
        names = max(cell_len(visible(name)) for name in [table.corner, *(row.label for row in table.rows)])
        names = min(names, options.max_width // 2)  # a longer name gets a line of its own
        room = options.max_width - names
        if sum(widths) > room >= sum(widths[:-1]) and table.headings[-1].name == TIME:
            table = table.part(range(len(widths) - 1))  # not worth a second table; the files have it
        for number, part in enumerate(table.split(widths, room)):
            if number:
                yield Text()
            yield from _lines(part, names)


def _with_one_interval(table: Table, sheet: Sheet) -> Table:
    """There is room only for the main metric's interval, which becomes the column after it."""
    places = [place for place, heading in enumerate(table.headings) if heading.column is sheet.main]
    if sheet.main is None or not sheet.main.values():
        return table
    after = places[0] + 1
    rows = []
    for row in table.rows:
        entries = [entry._replace(interval="") for entry in row.entries]
        entries.insert(after, Entry(row.entries[after - 1].interval.strip("[]").replace(", ", "-")))
        rows.append(row._replace(entries=entries))
    return replace(
        table, headings=[*table.headings[:after], Heading("95% CI"), *table.headings[after:]], rows=rows
    )


def _blocks(comparison: Comparison) -> Iterator[Block]:
    tables = [_with_one_interval(sheet_table(comparison, sheet), sheet) for sheet in comparison.sheets]
    for sheet, table in zip(comparison.sheets, tables, strict=True):
        yield from sheet_blocks(comparison, sheet, table)
    mains = [sheet.main for sheet in comparison.sheets if sheet.main]
    if len(mains) > 1:
        overview = paper_table(comparison, mains)
        order = list(comparison.ranking.average) if comparison.ranking else []
        overview.rows.sort(
            key=lambda row: order.index(row.name) if row.name in order and not row.source else len(order)
        )
        yield Line("title", f"All data sets ({comparison.task})")
        yield overview
        yield from ranking_blocks(comparison)
        tables.append(overview)
    yield from (Line("text", sentence) for sentence in legend(comparison, tables))


@dataclass(frozen=True)
class _Signature:
    """A signature is divided only between its choices."""

    line: Line

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        label, code = visible(self.line.text), visible(self.line.code)
        lines = [f"{label} "] if cell_len(f"{label} {code}") <= options.max_width else [label, ""]
        for choice in re.split(r"(?<=\|)", code):
            if cell_len(lines[-1] + choice) > options.max_width:
                lines.append("")
            lines[-1] += choice
        yield Text("\n".join(lines), "dim")


def _renderable(block: Block) -> RenderableType:
    if isinstance(block, Table):
        return Group(_Fitted(block), Text())
    if block.kind == "signature":
        return _Signature(block)
    if block.kind in ("title", "subtitle"):
        return Group(Text(), Text(visible(block.text), "bold"))
    return Text(visible(block.text), "red" if block.kind == "failure" else "")


def terminal_blocks(blocks: Iterable[Block]) -> RenderableType:
    return Group(*map(_renderable, blocks))


def terminal(results: Results, options: ReportOptions) -> RenderableType:
    return terminal_blocks(block for comparison in compare(results, options) for block in _blocks(comparison))
