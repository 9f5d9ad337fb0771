"""The columns that stand beside the scores: length, time, calls, tokens and cost."""

import math
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from keybench.report.options import Cost
from keybench.report.sheets import Sheet
from keybench.report.tables import Heading
from keybench.runs.results import Cell

CPU, WALL, CALLS = "CPU s", "wall s", "calls"


def _cpu_seconds(cell: Cell) -> float | None:
    return None if "outside" in cell.marks else cell.fit_seconds + cell.predict_seconds or None


class _Measure(NamedTuple):
    kind: Cost
    heading: str
    value: Callable[[Cell], float | None]
    digits: Callable[[float], int]  # for the column's largest value
    meaning: str


def _time_digits(largest: float) -> int:
    return 3 if largest < 10 else 2 if largest < 1000 else 0


_MEASURES = (
    _Measure(
        "length", "length", lambda cell: cell.mean_length, lambda _: 1, "an output's mean length, in {}"
    ),
    _Measure("time", CPU, _cpu_seconds, _time_digits, "the processor's seconds to fit and predict"),
    _Measure("time", WALL, lambda cell: cell.wall_seconds or None, _time_digits, "seconds on the clock"),
    _Measure("calls", CALLS, lambda cell: cell.calls or None, lambda _: 0, "those made to the method"),
    _Measure("tokens", "tokens in", lambda cell: cell.input_tokens, lambda _: 0, "the total read"),
    _Measure("tokens", "tokens out", lambda cell: cell.output_tokens, lambda _: 0, "the total written"),
    _Measure(
        "cost",
        "cost",
        lambda cell: cell.cost,
        lambda largest: 4 if largest < 1 else 2,
        "the total, as the method reported it",
    ),
)


def cost_columns(sheet: Sheet, kinds: Collection[Cost]) -> Iterator[tuple[Heading, dict[str, str]]]:
    """Those that some method has a value for, with each method's text. A broken budget always shows lengths."""
    cells = [cell for cell in sheet.cells.values() if cell.failure is None]
    for measure in _MEASURES:
        if measure.kind in kinds or (measure.kind == "length" and sheet.over_budget):
            values = {
                cell.method: value
                for cell in cells
                if (value := measure.value(cell)) is not None and not math.isnan(value)
            }
            if values:
                digits = measure.digits(max(values.values()))
                meaning = f"{measure.heading}: {measure.meaning.format(sheet.facts.length_unit)}."
                texts = {method: f"{value:.{digits}f}" for method, value in values.items()}
                yield Heading(measure.heading, meaning=meaning[0].upper() + meaning[1:]), texts


class Expense(NamedTuple):
    """What a plot sets scores against."""

    kind: Cost
    axis: str
    value: Callable[[Cell], float | None]


def expenses(sheet: Sheet) -> list[Expense]:
    """A method that waits for an endpoint uses no processor, so then all are timed by the clock."""
    by_clock = any(cell.calls and cell.wall_seconds for cell in sheet.cells.values())
    return [
        Expense("time", "Seconds on the clock to fit and predict", lambda cell: cell.wall_seconds)
        if by_clock
        else Expense("time", "CPU seconds to fit and predict", _cpu_seconds),
        Expense(
            "tokens",
            "Tokens read and written",
            lambda cell: (cell.input_tokens or 0) + (cell.output_tokens or 0),
        ),
        Expense("cost", "Cost, as the methods reported it", lambda cell: cell.cost),
    ]
