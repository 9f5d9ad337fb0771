"""Tables, tests and break-downs as CSV."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from keybench.report.comparison import Report
from keybench.report.legend import MARK_CODES
from keybench.report.score_tables import paper_tables
from keybench.report.sheets import PairTest
from keybench.report.tables import Heading, Row, Table
from keybench.runs.scores import csv_text

_MARK_OF_CODE = {code: mark for mark, code in MARK_CODES.items()}


def _number(text: str) -> str | float:
    """A spreadsheet would take the text -1.5 for a formula, and so get it with an apostrophe."""
    try:
        return float(text) if text.startswith(("+", "-")) else text
    except ValueError:
        return text


def _cells(table: Table, row: Row, names: Sequence[str]) -> Iterator[tuple[str, str | float]]:
    """One value in a cell, so that a spreadsheet reads numbers."""
    for place, (name, entry) in enumerate(zip(names, row.entries, strict=True)):
        yield name, _number(entry.text)
        if table.has("sd", place):
            yield f"{name} sd", entry.sd
        if table.has("change", place):
            yield f"{name} difference", _number(entry.change)
        if table.has("interval", place):
            low, _, high = entry.interval.strip("[]").partition(", ")
            yield from ((f"{name} ci_low", _number(low)), (f"{name} ci_high", _number(high)))


def _marks(row: Row) -> str:
    return (
        f"published, from {row.source}"
        if row.source
        else ", ".join(_MARK_OF_CODE[code] for code in row.codes)
    )


def _joint_csv(tables: Sequence[tuple[Table, Sequence[str]]], last_rows: Sequence[dict[str, str]]) -> str:
    """Each table comes with its columns' names. Rows of one name and marks share a line."""
    records: dict[tuple[str, str], dict[str, str | float]] = {}
    for table, names in tables:
        for row in table.rows:
            record = records.setdefault((row.name, _marks(row)), {"method": row.name, "marks": _marks(row)})
            record.update(_cells(table, row, names))
    header = list(dict.fromkeys(chain(["method", "marks"], *records.values())))
    rows: list[Mapping[str, str | float]] = [*records.values(), *last_rows] if records else []
    return csv_text([header, *([record.get(name, "") for name in header] for record in rows)])


def _signatures(table: Table, names: Sequence[str]) -> dict[str, str]:
    pairs = zip(names, table.headings, strict=True)
    return {name: heading.column.signature for name, heading in pairs if heading.column}


def _full_name(heading: Heading) -> str:
    return " ".join(filter(None, [heading.family, heading.group, heading.name]))


def one_table_csv(table: Table) -> str:
    names = [*map(_full_name, table.headings)]
    signatures = _signatures(table, names)
    return _joint_csv([(table, names)], [{"method": "signature", **signatures}] if signatures else [])


def table_csv(report: Report) -> str:
    """The numbers as the paper tables show them, with each column's signature in the last row."""
    options, tables, limits = report.options, [], {}
    signatures: dict[str, str] = {}
    for comparison, panel, table in paper_tables(report):
        sheets, names = {sheet.facts.name: sheet for sheet in panel.sheets}, []
        for heading in table.headings:
            if column := heading.column:
                names.append(f"{sheets[column.dataset].title(options)} {options.name(column.metric)}")
                if limit := sheets[column.dataset].facts.limit:
                    limits[names[-1]] = str(limit)
            else:
                owner = heading.group or heading.family or comparison.task
                names.append(f"{', '.join(filter(None, [owner, panel.title]))} {heading.name}")
        tables.append((table, names))
        signatures |= _signatures(table, names)
    last_rows = [*([{"method": "limit", **limits}] if limits else []), {"method": "signature", **signatures}]
    return _joint_csv(tables, last_rows)


def significance_csv(report: Report) -> str:
    rows = [
        [column.dataset, column.metric, *test, test.p_holm <= report.options.alpha]
        for sheet in report.sheets
        for column in sheet.columns
        for test in column.tests
    ]
    return csv_text([["dataset", "metric", *PairTest._fields, "significant"], *rows])


SLICE_FIELDS = ("dataset", "method", "metric", "by", "slice", "value", "ci_low", "ci_high", "n")


def slice_rows(report: Report) -> list[tuple[str | float, ...]]:
    return [
        (
            score.dataset,
            method,
            score.metric,
            breakdown.by,
            name,
            score.value,
            score.ci_low,
            score.ci_high,
            score.n,
        )
        for sheet in report.sheets
        for breakdown in sheet.breakdowns
        for name, column in breakdown.slices.items()
        for method, score in column.scores.items()
    ]


def slices_csv(report: Report) -> str:
    return csv_text([SLICE_FIELDS, *slice_rows(report)])
