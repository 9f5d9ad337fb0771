"""The paper table and the tests, as CSV."""

from keybench.report.comparison import Comparison, PairTest
from keybench.report.tables import MARK_CODES, paper_table
from keybench.runs.scores import csv_text

_MARK_OF_CODE = {code: mark for mark, code in MARK_CODES.items()}


def table_csv(comparisons: list[Comparison]) -> str:
    """The numbers as the paper table shows them, with each column's signature in the last row."""
    names: list[str] = []
    records = []
    signatures = {"method": "signature"}
    for comparison in comparisons:
        table = paper_table(comparison, comparison.paper_columns)
        own = [f"{heading.group or comparison.task} {heading.name}" for heading in table.headings]
        names += own
        for name, heading in zip(own, table.headings, strict=True):
            signatures[name] = heading.column.signature if heading.column else ""
        for row in table.rows:
            marks = (
                f"published, from {row.source}"
                if row.source
                else ", ".join(map(_MARK_OF_CODE.__getitem__, row.codes))
            )
            texts = dict(zip(own, (entry.text for entry in row.entries), strict=True))
            records.append({"method": row.name, "marks": marks, **texts})
    header = ["method", "marks", *names]
    rows = [*records, signatures] if names else []
    return csv_text([header, *([record.get(name, "") for name in header] for record in rows)])


def significance_csv(comparisons: list[Comparison]) -> str:
    rows = [
        [column.dataset, column.metric, *test, test.p_holm <= comparison.options.alpha]
        for comparison in comparisons
        for sheet in comparison.sheets
        for column in sheet.columns
        for test in column.tests
    ]
    return csv_text([["dataset", "metric", *PairTest._fields, "significant"], *rows])
