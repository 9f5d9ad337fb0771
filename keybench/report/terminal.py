"""The report in a terminal."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from keybench.report.comparison import Comparison, Report
from keybench.report.controls import visible
from keybench.report.costs import CALLS, CPU, WALL
from keybench.report.legend import legend
from keybench.report.outline import (
    Block,
    Line,
    breakdown_blocks,
    omissions,
    panel_title,
    sheet_remarks,
    sheet_title,
)
from keybench.report.score_tables import panel_table, sheet_table
from keybench.report.sheets import Column
from keybench.report.tables import FAILED, Entry, Heading, Row, Table


def _pad(text: str, width: int) -> str:
    return " " * (width - cell_len(text))


def _has_failed(row: Row) -> bool:
    return {entry.text for entry in row.entries} - {""} == {FAILED}


def _after(entry: Entry) -> str:
    """What follows the score and its mark."""
    return (entry.sd and f" ±{entry.sd}") + (entry.change and f" ({entry.change})")


def _tails(table: Table) -> list[int]:
    return [
        max((len(_after(row.entries[place])) for row in table.rows), default=0)
        for place in range(len(table.headings))
    ]


def _widths(table: Table) -> list[int]:
    """Each column has a space before it, and a mark or a space after its score."""
    rows = [row for row in table.rows if not _has_failed(row)]
    return [
        2
        + max(
            *(cell_len(visible(text)) for text in (heading.family, heading.group)),
            cell_len(visible(heading.name)) + tail,
            *(cell_len(visible(row.entries[place].text)) + tail for row in rows),
        )
        for place, (heading, tail) in enumerate(zip(table.headings, _tails(table), strict=True))
    ]


def _lines(table: Table, names: int) -> Iterator[Text]:
    widths, tails = _widths(table), _tails(table)

    def start(label: str, style: str = "") -> Text:
        label = visible(label)
        return Text(label + (_pad(label, names) if cell_len(label) <= names else "\n" + " " * names), style)

    def line(label: str, entries: list[Entry], tails: list[int], style: str = "") -> Text:
        text = start(label, style)
        for entry, width, tail in zip(entries, widths, tails, strict=True):
            shown = visible(entry.text)
            text.append(_pad(shown, width - tail - 1))
            text.append(shown, "bold green" if entry.is_best else "red" if shown == FAILED else None)
            text.append((entry.mark or " ") + _after(entry).ljust(tail))
        text.rstrip()
        return text

    for level in ("family", "group", "name"):
        texts = [getattr(heading, level) for heading in table.headings]
        if any(texts) or level == "name":
            # A heading ends over the scores, as far as its length allows.
            room = [
                min(tail, width - 2 - cell_len(visible(text)))
                for text, width, tail in zip(texts, widths, tails, strict=True)
            ]
            yield line(table.corner if level == "name" else "", [*map(Entry, texts)], room, "bold")
    for group, rows in table.sections():
        yield Text("-" * (names + sum(widths) - 1), "dim")
        if group:
            yield Text(visible(group), "italic")
        for row in rows:
            yield (
                start(row.label).append(f" {FAILED}", "red")
                if _has_failed(row)
                else line(row.label, row.entries, tails)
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
        if sum(widths) > room and all(heading.name != CALLS for heading in table.headings):
            # A cheap method's time isn't worth a second table; the files have it.
            for times in ((WALL,), (WALL, CPU)):
                kept = [place for place, heading in enumerate(table.headings) if heading.name not in times]
                if sum(widths[place] for place in kept) <= room:
                    table, widths = table.part(kept), [widths[place] for place in kept]
                    break
        for number, part in enumerate(table.split(widths, room)):
            if number:
                yield Text()
            yield from _lines(part, names)


def _with_intervals(table: Table, shown: list[Column]) -> Table:
    """There is room only for some intervals. Each becomes the column after its score."""
    headings: list[Heading] = []
    rows = [row._replace(entries=[]) for row in table.rows]
    for place, heading in enumerate(table.headings):
        is_shown = any(heading.column is column for column in shown) and table.has("interval", place)
        headings += [heading, *([Heading("95% CI")] if is_shown else [])]
        for row, whole in zip(rows, table.rows, strict=True):
            entry = whole.entries[place]
            ends = entry.interval.strip("[]").replace(", ", " to " if "-" in entry.interval else "-")
            row.entries.extend([entry._replace(interval=""), *([Entry(ends)] if is_shown else [])])
    return replace(table, headings=headings, rows=rows)


def _overviews(comparison: Comparison) -> Iterator[tuple[Line, Table]]:
    """Each data set's leading column side by side, with the methods in order of rank."""
    for panel in comparison.panels:
        if len(panel.leads) > 1:
            table = panel_table(comparison, panel, panel.leads)
            if panel.ranking and comparison.options.rows is None:
                order = {
                    comparison.options.name(method): rank for method, rank in panel.ranking.average.items()
                }
                table.rows.sort(key=lambda row: (bool(row.source), order.get(row.name, math.inf)))
            yield panel_title(comparison, panel), table


def _blocks(comparison: Comparison) -> Iterator[Block]:
    """One legend serves all the tables. The sentences on ranks belong to one, and follow it."""
    tables = []
    for sheet in comparison.sheets:
        tables.append(_with_intervals(sheet_table(comparison, sheet), [sheet.main] if sheet.main else []))
        yield from (sheet_title(comparison, sheet), tables[-1])
        yield from sheet_remarks(comparison, sheet, tables[-1])
        for title, table in breakdown_blocks(comparison, sheet):
            tables.append(_with_intervals(table, table.columns))
            yield from (title, tables[-1])
    for title, table in _overviews(comparison):
        yield from (title, table)
        yield from (Line("text", each.meaning) for each in table.headings if each.name == "rank")
        tables.append(table.part([at for at, each in enumerate(table.headings) if each.name != "rank"]))
    yield from omissions(comparison)
    yield Line("text", " ".join(legend(comparison, tables).lines()))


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


def terminal(report: Report) -> RenderableType:
    return terminal_blocks(block for comparison in report.comparisons for block in _blocks(comparison))
