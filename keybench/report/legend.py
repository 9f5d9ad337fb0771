"""The sentences that explain a table's numbers and marks."""

from collections.abc import Iterator, Sequence

from keybench.metrics import seeds
from keybench.metrics.scorers import OVER_BUDGET
from keybench.report.comparison import Comparison
from keybench.report.pair_tests import BETTER, CLEAR_BEST, NEAR_BEST, WORSE
from keybench.report.sheets import Column, Sheet
from keybench.report.tables import UNSCORED, Entry, Legend, Table
from keybench.report.wording import counted, grouped, joined

MARK_CODES = {"supervised": "S", "cross-validated": "CV", "oracle": "O", "outside": "X", OVER_BUDGET: "L"}
_MARK_MEANINGS = {
    "oracle": "oracle, which sees the gold and doesn't compete",
    "outside": "outside system",
    OVER_BUDGET: "wrote longer summaries than the budget allows",
}


def codes_of(method: str, sheets: Sequence[Sheet]) -> tuple[str, ...]:
    marks = {mark for sheet in sheets for mark in sheet.marks(method)}
    return tuple(code for mark, code in MARK_CODES.items() if mark in marks)


def _scales(comparison: Comparison, columns: Sequence[Column]) -> Iterator[str]:
    name = comparison.options.name
    scales = grouped((f"{column.facts.scale:g}", name(column.metric)) for column in columns)
    unscaled = scales.pop("1", [])
    for scale, metrics in scales.items():
        if len(scales) > 1:
            yield f"Times {scale}: {joined(metrics)}."
        else:
            yield f"Scores are times {scale}{f', except {joined(unscaled)}' if unscaled else ''}."
    directions = grouped((column.facts.direction, name(column.metric)) for column in columns)
    if "lower" in directions:
        yield f"Lower is better for {joined(directions['lower'])}."
    if "neither" in directions:
        yield f"Neither higher nor lower is better for {joined(directions['neither'])}."


def _limits(comparison: Comparison, sheets: Sequence[Sheet]) -> Iterator[str]:
    cut = [sheet for sheet in sheets if sheet.facts.limit]
    for limit, titles in grouped(
        (str(each.facts.limit), each.title(comparison.options)) for each in cut
    ).items():
        yield f"Only the first {counted(int(limit), 'document')} of {joined(titles)} (limit={limit})."


def code_meanings(comparison: Comparison, sheets: Sequence[Sheet], codes: set[str]) -> Iterator[str]:
    """A method is cross-validated on just the data sets that have no training split, so those are named."""
    for mark, code in MARK_CODES.items():
        if code in codes:
            own = [sheet for sheet in sheets if any(mark in sheet.marks(method) for method in sheet.cells)]
            titles = [sheet.title(comparison.options) for sheet in own]
            is_partial = mark in ("cross-validated", OVER_BUDGET) and len(own) < len(sheets)
            yield f"{code}: {_MARK_MEANINGS.get(mark, mark)}{f' on {joined(titles)}' if is_partial else ''}."


def _marks(comparison: Comparison) -> dict[str, str]:
    if comparison.baseline is None:
        return {
            CLEAR_BEST: "significantly better than all others",
            NEAR_BEST: "the best, or not significantly worse",
        }
    baseline = comparison.options.name(comparison.baseline)
    return {BETTER: f"significantly better than {baseline}", WORSE: "significantly worse"}


def _seeds(columns: Sequence[Column]) -> str:
    """How many seeds the scores have, in words. Empty if none has several."""
    runs = sorted({score.runs for column in columns for score in column.scores.values()} - {1})
    return " or ".join(map(str, runs))


def _numbers(comparison: Comparison, entries: Sequence[Entry], seed_counts: str) -> Iterator[str]:
    if seed_counts:
        yield f"Scores with ± are the mean and standard deviation over {seed_counts} seeds."
    if any(entry.interval for entry in entries):
        yield f"Brackets hold 95% intervals over documents{' and seeds' if seed_counts else ''}."
    if comparison.baseline and any(entry.change for entry in entries):
        yield f"Numbers with a sign are differences from {comparison.options.name(comparison.baseline)}."
    if any(entry.is_best for entry in entries):
        yield "The best of each column is in bold."
    if any(entry.text == UNSCORED for entry in entries):
        yield f"{UNSCORED}: no document could be scored."


def legend(comparison: Comparison, tables: Sequence[Table]) -> Legend:
    """It explains only what the tables use."""
    rows = [row for table in tables for row in table.rows]
    columns = [column for table in tables for column in table.columns]
    datasets = {column.dataset for column in columns}
    sheets = [sheet for sheet in comparison.sheets if sheet.facts.name in datasets or not columns]
    is_tested = any(column.tests and column.facts.sign for column in columns)
    sentences = [
        *_limits(comparison, sheets),
        *_scales(comparison, columns),
        *_numbers(comparison, [entry for row in rows for entry in row.entries], _seeds(columns)),
    ]
    details = [
        *code_meanings(comparison, sheets, {code for row in rows for code in row.codes}),
        *(f"{row.codes[0]}: published, from {row.source}." for row in rows if row.source),
        *(heading.meaning for table in tables for heading in table.headings if heading.meaning),
        *([f"The test with seeds: {seeds.METHOD}."] if is_tested and _seeds(columns) else []),
    ]
    test = (
        "two-sided paired randomization test; Holm's correction within each column; "
        f"alpha = {comparison.options.alpha:g}"
    )
    return Legend(sentences, _marks(comparison) if is_tested else {}, test, list(dict.fromkeys(details)))
