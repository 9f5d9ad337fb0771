"""What each plot shows, as plain values. drawing.py draws them."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from textwrap import shorten
from typing import Any, NamedTuple

from keybench.report import wording
from keybench.report.comparison import Comparison
from keybench.report.controls import visible
from keybench.report.costs import expenses
from keybench.report.legend import codes_of
from keybench.report.panels import Panel
from keybench.report.score_tables import shown_breakdowns
from keybench.report.sheets import Column, Sheet
from keybench.report.tables import label_of

MOST_METHODS = 40  # past this, a plot shows the best
_MOST_SLICED_METHODS, _MOST_SLICES = 6, 12


class Chart(NamedTuple):
    name: str  # of its files
    caption: str
    kind: str  # a function of drawing.py
    arguments: dict[str, Any]


def _labels(comparison: Comparison, methods: Iterable[str], sheets: Sequence[Sheet]) -> dict[str, str]:
    return {
        method: visible(label_of(comparison.options.name(method), codes_of(method, sheets)))
        for method in methods
    }


def _title(name: str, shown: int, methods: int) -> str:
    return visible(name if shown == methods else f"{name}: the best {shown} of {methods}")


def _data_name(comparison: Comparison, sheet: Sheet, known: Collection[str] = ()) -> str:
    cut = f" (first {sheet.facts.documents:,})" if sheet.facts.limit else ""
    return visible(sheet.title(comparison.options, known) + cut)


def _axis(comparison: Comparison, column: Column) -> str:
    return visible(wording.directed_name(column, comparison.options))


def with_interval(column: Column, method: str) -> list[float]:
    score = column.scores[method]
    return [value * column.facts.scale for value in (score.value, score.ci_low, score.ci_high)]


def _sheet_charts(comparison: Comparison, sheet: Sheet, main: Column) -> Iterator[Chart]:
    """Oracles are left out where there are other methods, which they would squeeze into a corner."""
    scored = list(main.values())
    rivals = [method for method in scored if method in sheet.rivals] or scored
    labels, data = _labels(comparison, rivals[:MOST_METHODS], [sheet]), _data_name(comparison, sheet)
    title, axis = _title(data, len(labels), len(rivals)), _axis(comparison, main)
    yield _intervals(main, labels, data, title, axis)
    yield from _cutoffs(sheet, labels, data, title)
    yield from _tradeoffs(sheet, main, labels, data, title, axis)
    yield from _slices(comparison, sheet, labels, data)


def _intervals(main: Column, labels: dict[str, str], data: str, title: str, axis: str) -> Chart:
    arguments = {
        "title": title,
        "axis": f"{axis}, with 95% interval",
        "names": list(labels.values()),
        "values": [with_interval(main, method) for method in labels],
        "texts": [main.text(main.scores[method].value) for method in labels],
        "best": [method in main.best for method in labels],
    }
    return Chart(f"scores-{main.dataset}", f"{axis} on {data}", "intervals", arguments)


def _cutoffs(sheet: Sheet, labels: dict[str, str], data: str, title: str) -> Iterator[Chart]:
    cutoffs = {column.metric.removeprefix("F1@"): column for column in sheet.columns}
    by_k = {int(k): column.values() for k, column in cutoffs.items() if k.isdigit()}
    series = {}
    for method, label in labels.items():
        points = [[k, 100 * by_k[k][method]] for k in sorted(by_k) if method in by_k[k]]
        if len(points) > 1:
            series[label] = points
    if series:
        arguments = {
            "title": title,
            "x_axis": "k, the number of phrases",
            "y_axis": "F1@k",
            "series": series,
            "ticks": [[k, str(k)] for k in sorted(by_k)],
        }
        yield Chart(f"f1-by-k-{sheet.facts.name}", f"F1 against k on {data}", "lines", arguments)


def _tradeoffs(
    sheet: Sheet, main: Column, labels: dict[str, str], data: str, title: str, axis: str
) -> Iterator[Chart]:
    for expense in expenses(sheet):
        points = {
            label: [amount, with_interval(main, method)[0]]
            for method, label in labels.items()
            if (amount := expense.value(sheet.cells[method]))
        }
        if len(points) > 1 and main.facts.sign:
            caption = (
                f"{axis} against {expense.kind} on {data}. Steps join the methods that no cheaper one beats"
            )
            arguments = {
                "title": title,
                "x_axis": expense.axis,
                "y_axis": axis,
                "points": points,
                "sign": main.facts.sign,
            }
            yield Chart(f"{expense.kind}-{main.dataset}", caption, "tradeoff", arguments)


def _slices(comparison: Comparison, sheet: Sheet, labels: dict[str, str], data: str) -> Iterator[Chart]:
    for breakdown in shown_breakdowns(sheet):
        shown = dict(list(breakdown.slices.items())[:_MOST_SLICES])
        first = next(iter(shown.values()))
        methods = [method for method in labels if method in first.scores][:_MOST_SLICED_METHODS]
        caption = f"{wording.breakdown_title(comparison, breakdown)} on {data}, with 95% intervals"
        if len(shown) < len(breakdown.slices):
            caption += f". The first {len(shown)} of {len(breakdown.slices)} slices"
        arguments = {
            "title": _title(data, len(methods), len(first.scores.keys() & sheet.rivals) or len(methods)),
            "y_axis": _axis(comparison, first),
            "x_axis": visible(breakdown.by.replace("_", " ")),
            "ticks": [visible(shorten(name, 24, placeholder="…")) for name in shown],
            "series": {
                labels[method]: [with_interval(each, method) for each in shown.values()] for method in methods
            },
            "is_ordered": breakdown.is_ordered,
        }
        name = "-".join(filter(None, ["by", breakdown.by, sheet.facts.name, first.part]))
        yield Chart(name, caption, "slices", arguments)


def _curves(sheet: Sheet) -> Iterator[Chart]:
    for method, cell in sheet.cells.items():
        for title, lines in cell.report.get("curves", {}).items():
            series = {
                visible(name): points
                for name, values in lines.items()
                if (
                    points := [
                        [epoch, value] for epoch, value in enumerate(values, 1) if math.isfinite(value)
                    ]
                )
            }
            if series:
                heading = visible(f"{method} on {cell.dataset}")
                arguments = {"title": heading, "x_axis": "epoch", "y_axis": visible(title), "series": series}
                yield Chart(
                    f"training-{cell.dataset}-{method}-{title}", f"{title} of {heading}", "lines", arguments
                )


def _panel_name(comparison: Comparison, panel: Panel) -> str:
    return "-".join(filter(None, [comparison.task, panel.part, *map(str, panel.setting.values())]))


def _nearness(column: Column) -> dict[str, float]:
    """1 for the best score; for positive scores of which the highest is best, the share of it."""
    values = column.values()
    top = values[column.best[0]] if column.best else next(iter(values.values()))
    worst = list(values.values())[-1]
    span = max(abs(top), abs(worst)) or 1
    return {method: 1 - column.facts.sign * (top - value) / span for method, value in values.items()}


def _heat_map(comparison: Comparison, panel: Panel) -> Iterator[Chart]:
    columns = [column for column in panel.leads if column.values() and column.facts.sign]
    if len(columns) < 2:
        return
    nearness = [*map(_nearness, columns)]
    scored = [method for method in comparison.methods if any(method in own for own in nearness)]

    def standing(method: str) -> float:
        places = [list(own).index(method) / len(own) for own in nearness if method in own]
        return sum(places) / len(places)

    methods = sorted(scored, key=standing)[:MOST_METHODS]
    axes = [_axis(comparison, column) for column in columns]
    is_one = len(set(axes)) == 1
    names = {sheet.facts.name: _data_name(comparison, sheet, panel.setting) for sheet in panel.sheets}
    arguments = {
        "title": _title(axes[0] if is_one else "Scores", len(methods), len(scored)),
        "names": list(_labels(comparison, methods, panel.sheets).values()),
        "columns": [
            names[column.dataset] + ("" if is_one else f", {axis}")
            for column, axis in zip(columns, axes, strict=True)
        ],
        "shares": [[own.get(method, math.nan) for own in nearness] for method in methods],
        "texts": [
            [
                column.text(column.scores[method].value) if method in own else ""
                for column, own in zip(columns, nearness, strict=True)
            ]
            for method in methods
        ],
    }
    caption = ": ".join(filter(None, ["Methods by data sets", panel.title]))
    yield Chart(f"heat-map-{_panel_name(comparison, panel)}", caption, "heat_map", arguments)


def _critical_difference(comparison: Comparison, panel: Panel) -> Iterator[Chart]:
    ranking = panel.ranking
    if ranking and ranking.friedman and len(ranking.average) <= MOST_METHODS:
        labels = _labels(comparison, ranking.average, panel.sheets)
        arguments = {
            "ranks": {labels[method]: rank for method, rank in ranking.average.items()},
            "datasets": len(ranking.columns),
            "alpha": comparison.options.alpha,
            "p": ranking.friedman[1],
        }
        caption = ": ".join(filter(None, ["Average ranks", panel.title]))
        caption += ". A bar joins methods that Nemenyi's test can't tell apart"
        yield Chart(
            f"critical-difference-{_panel_name(comparison, panel)}", caption, "critical_difference", arguments
        )


def charts(comparison: Comparison) -> Iterator[Chart]:
    for panel in comparison.panels:
        yield from _heat_map(comparison, panel)
        yield from _critical_difference(comparison, panel)
    for sheet in comparison.sheets:
        if sheet.main and sheet.main.values():
            yield from _sheet_charts(comparison, sheet, sheet.main)
        yield from _curves(sheet)
