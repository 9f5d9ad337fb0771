"""Tables as plain values, which each format then sets in its own way."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from keybench.report.comparison import BETTER, CLEAR_BEST, NEAR_BEST, WORSE, Column, Comparison, Sheet
from keybench.report.published import published_figures
from keybench.runs.results import Cell

FAILED, TIME = "failed", "CPU s"
MARK_CODES = {"supervised": "S", "cross-validated": "CV", "oracle": "O", "outside": "X"}
_MARK_MEANINGS = {"oracle": "oracle, which sees the gold and doesn't compete", "outside": "outside system"}


def label_of(name: str, codes: Sequence[str]) -> str:
    return f"{name} ({', '.join(codes)})" if codes else name


class Entry(NamedTuple):
    text: str
    mark: str = ""
    is_best: bool = False
    interval: str = ""


class Heading(NamedTuple):
    name: str
    group: str = ""  # the data set, where a table has several
    column: Column | None = None


class Row(NamedTuple):
    name: str
    entries: list[Entry]
    codes: tuple[str, ...] = ()
    source: str = ""  # of published figures

    @property
    def label(self) -> str:
        return label_of(self.name, self.codes)


@dataclass(frozen=True)
class Table:
    corner: str
    headings: list[Heading]
    rows: list[Row]

    def part(self, places: Sequence[int]) -> "Table":
        """Some of the columns, with the rows that have something in them."""
        rows = [row._replace(entries=[row.entries[place] for place in places]) for row in self.rows]
        return replace(
            self,
            headings=[self.headings[place] for place in places],
            rows=[row for row in rows if any(entry.text for entry in row.entries)],
        )

    def split(self, widths: Sequence[float], room: float) -> list["Table"]:
        """Tables whose columns' widths fit `room`. A group is divided only if it doesn't fit alone."""
        groups: dict[str, list[int]] = {}
        for place, heading in enumerate(self.headings):
            groups.setdefault(heading.group, []).append(place)
        parts: list[list[int]] = []
        for group in groups.values():
            fits = sum(widths[place] for place in group) <= room
            for piece in [group] if fits else [[place] for place in group]:
                if parts and sum(widths[place] for place in parts[-1] + piece) <= room:
                    parts[-1] += piece
                else:
                    parts.append(piece)
        return [self.part(places) for places in parts] if len(parts) > 1 else [self]


def _entry(column: Column, cell: Cell | None) -> Entry:
    if cell is not None and cell.failure is not None:
        return Entry(FAILED)
    if cell is None or cell.method not in column.scores:
        return Entry("")
    score = column.scores[cell.method]
    if math.isnan(score.value):
        return Entry("n/a")
    interval = (
        "" if math.isnan(score.ci_low) else f"[{column.text(score.ci_low)}, {column.text(score.ci_high)}]"
    )
    return Entry(
        column.text(score.value), column.marks.get(cell.method, ""), cell.method in column.best, interval
    )


def codes_of(cells: Sequence[Cell | None]) -> tuple[str, ...]:
    marks = {mark for cell in cells if cell for mark in cell.marks}
    return tuple(code for mark, code in MARK_CODES.items() if mark in marks)


def _published_rows(comparison: Comparison, columns: list[Column], blanks: int) -> list[Row]:
    return [
        Row(system, [*map(Entry, figures), *[Entry("")] * blanks], (f"P{number}",), paper.source)
        for number, paper in enumerate(published_figures(comparison, columns), 1)
        for system, figures in paper.figures.items()
    ]


def paper_table(comparison: Comparison, columns: list[Column]) -> Table:
    """Methods in the run's order, by data set and metric, then their average rank."""
    cells = {sheet.facts.name: sheet.cells for sheet in comparison.sheets}
    headings = [Heading(column.metric, column.dataset, column) for column in columns]
    rows = []
    for method in comparison.methods:
        own = [cells[column.dataset].get(method) for column in columns]
        entries = [
            _entry(column, cell)._replace(interval="") for column, cell in zip(columns, own, strict=True)
        ]
        rows.append(Row(method, entries, codes_of(own)))
    if comparison.ranking:
        headings.append(Heading("rank"))
        texts = {method: f"{rank:.1f}" for method, rank in comparison.ranking.average.items()}
        lowest = next(iter(texts.values()))
        for row in rows:
            row.entries.append(Entry(texts.get(row.name, ""), is_best=texts.get(row.name) == lowest))
    return Table(
        "method", headings, rows + _published_rows(comparison, columns, len(headings) - len(columns))
    )


def seconds(cell: Cell) -> float:
    return cell.fit_seconds + cell.predict_seconds


def mean_length(cell: Cell) -> str:
    return "" if cell.mean_length is None or math.isnan(cell.mean_length) else f"{cell.mean_length:.1f}"


def sheet_table(comparison: Comparison, sheet: Sheet) -> Table:
    """One data set's methods, best first, with intervals, mean length and time."""
    values = sheet.main.values() if sheet.main else {}
    cells = [sheet.cells[method] for method in dict.fromkeys([*values, *sheet.cells])]
    digits = 3 if all(seconds(cell) < 10 for cell in cells) else 2
    rows = []
    for cell in sorted(cells, key=lambda cell: (cell.failure is not None, "oracle" in cell.marks)):
        length = mean_length(cell)
        time = "" if "outside" in cell.marks or not seconds(cell) else f"{seconds(cell):.{digits}f}"
        if cell.failure is not None:
            length, time = "" if sheet.columns else FAILED, ""
        entries = [*(_entry(column, cell) for column in sheet.columns), Entry(length), Entry(time)]
        rows.append(Row(cell.method, entries, codes_of([cell])))
    headings = [Heading(column.metric, column=column) for column in sheet.columns]
    rows += _published_rows(comparison, sheet.columns, 2)
    return Table("method", [*headings, Heading("length"), Heading(TIME)], rows)


def records_table(records: Sequence[Mapping[str, Any]]) -> Table:
    """A table of a training report. Its first field names the rows."""

    def shown(value: Any) -> str:
        return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)

    corner, *names = dict.fromkeys(name for record in records for name in record)
    rows = [
        Row(shown(record.get(corner)), [Entry(shown(record.get(name))) for name in names])
        for record in records
    ]
    return Table(corner, [Heading(name) for name in names], rows)


def legend(
    comparison: Comparison,
    tables: Sequence[Table],
    escape: Callable[[str], str] = str,
    symbol: Callable[[str], str] = str,
) -> list[str]:
    """Sentences that explain the test, and each mark that the tables use."""
    rows = [row for table in tables for row in table.rows]
    columns = [heading.column for table in tables for heading in table.headings if heading.column]
    sentences = []
    if columns:
        unscaled = ", except NIST" if any("NIST" in column.metric for column in columns) else ""
        sentences.append(f"Scores are times 100{unscaled}.")
    if any(entry.interval for row in rows for entry in row.entries):
        sentences.append("Brackets hold 95% bootstrap intervals.")
    if any(column.tests for column in columns):
        if comparison.baseline is None:
            marks = f"{symbol(CLEAR_BEST)} significantly better than all others; "
            marks += f"{symbol(NEAR_BEST)} the best, or not significantly worse"
        else:
            marks = f"{symbol(BETTER)} significantly better than {escape(comparison.baseline)}; "
            marks += f"{symbol(WORSE)} significantly worse"
        sentences.append(
            f"Marks: {marks} (two-sided paired randomization test, Holm's correction within each column, "
            f"alpha = {comparison.options.alpha:g})."
        )
    codes = {code for row in rows for code in row.codes}
    sentences += [
        escape(f"{code}: {_meaning(comparison, mark)}.") for mark, code in MARK_CODES.items() if code in codes
    ]
    sentences += dict.fromkeys(
        escape(f"{row.codes[0]}: published, from {row.source}.") for row in rows if row.source
    )
    if any(entry.text == "n/a" for row in rows for entry in row.entries):
        sentences.append("n/a: no document could be scored.")
    return sentences


def _meaning(comparison: Comparison, mark: str) -> str:
    """A method is cross-validated on just the data sets that have no training split, so those are named."""
    sheets = comparison.sheets
    datasets = [
        sheet.facts.name for sheet in sheets if any(mark in cell.marks for cell in sheet.cells.values())
    ]
    if mark == "cross-validated" and len(datasets) < len(sheets):
        return f"{mark} on {', '.join(datasets)}"
    return _MARK_MEANINGS.get(mark, mark)
