"""report.html: one file that needs no network."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich.cells import cell_len

from keybench.report import wording
from keybench.report.comparison import Report
from keybench.report.controls import visible
from keybench.report.explorer import explorer_data, explorer_facts
from keybench.report.latex import latex_tables
from keybench.report.options import ReportOptions
from keybench.report.outline import Block
from keybench.report.plots import Plot
from keybench.report.sheets import Column, Sheet
from keybench.report.spreadsheets import one_table_csv
from keybench.report.tables import Table

_BESIDE = {"sd": "sd", "change": "change", "interval": "95% CI"}  # an entry's fields that get a column each
_MOST_CHARACTERS = 165  # in a table's line; more couldn't be read in print
_LONGEST_NAME = 28  # in print, a longer one wraps
_GAP, _MARK = 2, 2
_SMALL = 0.7  # the width of the small type, as a share of the usual
_FEW = 3  # as many names as a title gives


def _packed(data: Any) -> bytes:
    """As the page's script unpacks it. No text of the user's stands in the page as itself."""
    return b64encode(
        gzip.compress(json.dumps(data, separators=(",", ":")).encode(), compresslevel=3, mtime=0)
    )


def _explorer_inputs(report: Report, sheet: Sheet) -> Iterator[bytes]:
    yield json.dumps(explorer_facts(report, sheet)).encode()
    yield report.results.examples[sheet.facts.name].lines
    for method, cell in sheet.cells.items():
        yield cell.predictions.read_bytes() if cell.predictions and cell.predictions.is_file() else b""
        for column in sheet.columns:
            counts = report.results.counts.get((column.dataset, method, column.metric))
            yield counts.runs.tobytes() if counts else b""


def _explorer(report: Report, sheet: Sheet) -> dict[str, str]:
    packed = report.cache(_explorer_inputs(report, sheet), lambda: _packed(explorer_data(report, sheet)))
    return {"name": sheet.facts.name, "title": sheet.title(report.options), "data": packed.decode()}


def _pairs(column: Column, options: ReportOptions) -> dict[str, Any]:
    place = {method: at for at, method in enumerate(column.values())}
    tests = [
        (
            place[test.method],
            place[test.against],
            column.text(test.difference, "+"),
            f"{test.p:.2g}",
            f"{test.p_holm:.2g}",
            test.p_holm <= options.alpha,
        )
        for test in column.tests
    ]
    return {"methods": [*map(options.name, place)], "tests": tests}


def _pair_tests(report: Report) -> list[dict[str, Any]]:
    options = report.options
    return [
        {"name": f"{sheet.title(options)}: {options.name(column.metric)}", **_pairs(column, options)}
        for sheet in report.sheets
        for column in sorted(sheet.columns, key=lambda column: column is not sheet.main)
        if column.tests
    ]


def _beside(table: Table, place: int) -> dict[str, str]:
    return {field: heading for field, heading in _BESIDE.items() if table.has(field, place)}


def _widest(table: Table, place: int, field: str, heading: str) -> int:
    return _GAP + max(map(cell_len, [heading, *(getattr(row.entries[place], field) for row in table.rows)]))


def _widths(table: Table) -> list[float]:
    """In characters."""
    groups, widths = [heading.group for heading in table.headings], []
    for place, heading in enumerate(table.headings):
        beside = sum(_widest(table, place, *each) for each in _beside(table, place).items())
        own = _widest(table, place, "text", heading.name) + _MARK + _SMALL * beside
        widths.append(max(own, cell_len(heading.group) / groups.count(heading.group)))
    return widths


def _parts(table: Table) -> Iterator[dict[str, Any]]:
    """The table as the template sets it, divided so that print loses no column."""
    names = _GAP + min(_LONGEST_NAME, max((cell_len(row.label) for row in table.rows), default=0))
    for part in table.split(_widths(table), _MOST_CHARACTERS - names):
        beside = [_beside(part, place) for place in range(len(part.headings))]
        spans = []
        for line in part.spans():
            sizes = (1 + len(own) for own in beside)
            spans.append([(name, sum(next(sizes) for _ in range(size))) for name, size in line])
        yield {
            "table": part,
            "beside": beside,
            "spans": spans,
            "characters": round(names + sum(_widths(part))),
        }


def _exports(report: Report, table: Table) -> dict[str, str]:
    label = table.caption.label.rpartition(":")[2] if table.caption else "table"
    return {"name": label, "tex": latex_tables([table], report.options), "csv": one_table_csv(table)}


def _title(report: Report) -> str:
    def some(names: list[str], noun: str) -> str:
        return wording.joined(names) if len(names) <= _FEW else wording.counted(len(names), noun)

    name = report.options.name
    methods = dict.fromkeys(
        name(method) for comparison in report.comparisons for method in comparison.methods
    )
    datasets = dict.fromkeys(name(sheet.facts.name.partition("[")[0]) for sheet in report.sheets)
    subject = f"{some(list(methods), 'method')} on {some(list(datasets), 'data set')}"
    return report.results.config.get("description") or subject


def page(report: Report, blocks: Sequence[Block], plots: Sequence[Plot], run_name: str) -> str:
    environment = Environment(
        loader=PackageLoader("keybench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.filters |= {
        "visible": visible,
        "base64": lambda content: b64encode(content).decode(),
        "packed": lambda data: _packed(data).decode(),
        "parts": _parts,
    }
    return environment.get_template("report.html").render(
        title=_title(report),
        run_name=run_name,
        blocks=blocks,
        exports=[_exports(report, block) for block in blocks if isinstance(block, Table)],
        tests=_pair_tests(report),
        alpha=report.options.alpha,
        plots=plots,
        explorers=[
            _explorer(report, sheet) for sheet in report.sheets if sheet.facts.name in report.results.examples
        ],
    )
