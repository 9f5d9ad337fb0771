"""The report as a list of blocks, which the terminal, Markdown and HTML each set in their own way."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from keybench.report import wording
from keybench.report.comparison import Comparison, Sheet
from keybench.report.tables import Table, legend, paper_table, records_table, sheet_table
from keybench.runs.results import Results


class Line(NamedTuple):
    kind: Literal["title", "subtitle", "text", "note", "failure", "signature"]
    text: str
    code: str = ""  # follows the text, and must not be broken or restyled


Block = Line | Table
_MOST_COLUMNS = 12


def sheet_blocks(comparison: Comparison, sheet: Sheet, table: Table) -> Iterator[Block]:
    yield Line("title", f"{sheet.facts.name} ({comparison.task})")
    yield table
    yield Line("text", wording.description(sheet))
    yield from (Line("signature", f"{label}:", code) for label, code in wording.signatures(sheet.columns))
    yield from (Line("note", note) for note in wording.notes(sheet))
    yield from (Line("failure", failure) for failure in wording.failures(sheet))


def _training_blocks(sheet: Sheet) -> Iterator[Block]:
    """What fitting found, such as learned weights. It would bury the scores in a terminal."""
    for method, cell in sheet.cells.items():
        for title, records in cell.report.get("tables", {}).items():
            if any(records):
                yield Line("subtitle", f"{method}: {title}")
                yield records_table(records)


def ranking_blocks(comparison: Comparison) -> list[Block]:
    return (
        [Line("text", " ".join(wording.ranking_sentences(comparison.ranking)))] if comparison.ranking else []
    )


def _task_blocks(comparison: Comparison) -> Iterator[Block]:
    """The paper table, unless one data set's own table says it all, and then each data set."""
    columns = comparison.paper_columns
    if columns and (len(comparison.sheets) > 1 or comparison.options.metrics):
        table = paper_table(comparison, columns)
        yield Line("title", f"All data sets ({comparison.task})")
        yield from table.split([1 if heading.column else 0 for heading in table.headings], _MOST_COLUMNS)
        yield Line("text", " ".join(legend(comparison, [table])))
        yield from ranking_blocks(comparison)
        yield from (Line("signature", f"{label}:", code) for label, code in wording.signatures(columns))
    for sheet in comparison.sheets:
        table = sheet_table(comparison, sheet)
        for block in sheet_blocks(comparison, sheet, table):
            yield block
            if block is table and (sentences := legend(comparison, [table])):
                yield Line("text", " ".join(sentences))
        yield from _training_blocks(sheet)


def outline(results: Results, comparisons: list[Comparison]) -> list[Block]:
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    blocks = [block for comparison in comparisons for block in _task_blocks(comparison)]
    return [*blocks, Line("title", "Run"), Line("text", f"Seed {results.seed}. Versions: {versions}.")]
