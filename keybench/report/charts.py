"""What each plot shows, as plain values. drawing.py draws them."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any, NamedTuple

from keybench.metrics.names import display_scale
from keybench.report.comparison import Column, Comparison, Sheet
from keybench.report.controls import visible
from keybench.report.tables import codes_of, label_of, seconds
from keybench.runs.merge import flatten, spelled
from keybench.runs.scores import Score

MOST_METHODS = 40  # past this, a plot shows the best


class Chart(NamedTuple):
    name: str  # of its files
    caption: str
    kind: str  # a function of drawing.py
    arguments: dict[str, Any]


def _label(comparison: Comparison, method: str, sheet: Sheet | None = None) -> str:
    sheets = [sheet] if sheet else comparison.sheets
    return visible(label_of(method, codes_of([each.cells.get(method) for each in sheets])))


def _title(name: str, shown: int, methods: int) -> str:
    return visible(name if shown == methods else f"{name}: the best {shown} of {methods}")


def _sheet_charts(comparison: Comparison, sheet: Sheet, main: Column) -> Iterator[Chart]:
    """Oracles are left out where there are other methods, which they would squeeze into a corner."""
    scored = list(main.values())
    rivals = [method for method in scored if "oracle" not in sheet.cells[method].marks] or scored
    labels = {method: _label(comparison, method, sheet) for method in rivals[:MOST_METHODS]}
    title = _title(main.dataset, len(labels), len(rivals))
    for make in _intervals, _cutoffs, _times:
        yield from make(sheet, main, labels, title)


def _with_interval(score: Score) -> list[float]:
    return [value * display_scale(score.metric) for value in (score.value, score.ci_low, score.ci_high)]


def _intervals(sheet: Sheet, main: Column, labels: dict[str, str], title: str) -> Iterator[Chart]:
    arguments = {
        "title": title,
        "axis": f"{main.metric}, with 95% interval",
        "names": list(labels.values()),
        "values": [_with_interval(main.scores[method]) for method in labels],
        "texts": [main.text(main.scores[method].value) for method in labels],
        "best": [method in main.best for method in labels],
    }
    yield Chart(f"scores-{main.dataset}", f"{main.metric} on {main.dataset}", "intervals", arguments)


def _cutoffs(sheet: Sheet, main: Column, labels: dict[str, str], title: str) -> Iterator[Chart]:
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
        yield Chart(f"f1-by-k-{main.dataset}", f"F1 against k on {main.dataset}", "lines", arguments)


def _times(sheet: Sheet, main: Column, labels: dict[str, str], title: str) -> Iterator[Chart]:
    points = {
        label: [seconds(cell), _with_interval(main.scores[method])[0]]
        for method, label in labels.items()
        if seconds(cell := sheet.cells[method]) > 0 and "outside" not in cell.marks
    }
    if len(points) > 1:
        caption = (
            f"{main.metric} against time on {main.dataset}. Steps join the methods that no faster one beats"
        )
        arguments = {"title": title, "axis": main.metric, "points": points}
        yield Chart(f"time-{main.dataset}", caption, "tradeoff", arguments)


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


def _heat_map(comparison: Comparison, columns: list[Column]) -> Iterator[Chart]:
    values = [column.values() for column in columns]
    scored = [method for method in comparison.methods if any(method in own for own in values)]

    def standing(method: str) -> float:
        places = [list(own).index(method) / len(own) for own in values if method in own]
        return sum(places) / len(places)

    methods = sorted(scored, key=standing)[:MOST_METHODS]
    metrics = {column.metric for column in columns}
    tops = [
        column.scores[column.best[0]].value if column.best else max(own.values())
        for column, own in zip(columns, values, strict=True)
    ]
    arguments = {
        "title": _title(columns[0].metric if len(metrics) == 1 else "Scores", len(methods), len(scored)),
        "names": [_label(comparison, method) for method in methods],
        "columns": [
            visible(column.dataset + ("" if len(metrics) == 1 else f", {column.metric}"))
            for column in columns
        ],
        "shares": [
            [own.get(method, math.nan) / (top or 1) for own, top in zip(values, tops, strict=True)]
            for method in methods
        ],
        "texts": [
            [
                column.text(own[method]) if method in own else ""
                for column, own in zip(columns, values, strict=True)
            ]
            for method in methods
        ],
    }
    yield Chart(f"heat-map-{comparison.task}", "Methods by data sets", "heat_map", arguments)


def _critical_difference(comparison: Comparison) -> Iterator[Chart]:
    ranking = comparison.ranking
    if ranking and ranking.friedman and len(ranking.average) <= MOST_METHODS:
        arguments = {
            "ranks": {_label(comparison, method): rank for method, rank in ranking.average.items()},
            "datasets": len(ranking.columns),
            "alpha": comparison.options.alpha,
            "p": ranking.friedman[1],
        }
        caption = "Average ranks. A bar joins methods that Nemenyi's test can't tell apart"
        yield Chart(f"critical-difference-{comparison.task}", caption, "critical_difference", arguments)


def _sweeps(comparison: Comparison) -> Iterator[Chart]:
    """A plot for each parameter that varies, with a line for each data set and setting of the others."""
    families: dict[str, list[tuple[Column, str, dict[str, Any]]]] = {}
    for sheet in comparison.sheets:
        for method, cell in sheet.cells.items():
            if sheet.main and method in sheet.main.values():
                name = cell.name or method.partition("[")[0]  # a user's class is known by its label alone
                families.setdefault(name, []).append((sheet.main, method, flatten(cell.parameters)))
    for name, members in families.items():
        varied = [key for key in members[0][2] if len({spelled(own.get(key)) for *_, own in members}) > 1]
        for key in varied:
            yield from _sweep(comparison, name, key, [other for other in varied if other != key], members)


def _sweep(
    comparison: Comparison,
    name: str,
    key: str,
    others: list[str],
    members: list[tuple[Column, str, dict[str, Any]]],
) -> Iterator[Chart]:
    settings: dict[str, Any] = {spelled(own.get(key)): own.get(key) for *_, own in members}
    if all(isinstance(value, Real) for value in settings.values()):
        settings = dict(sorted(settings.items(), key=lambda pair: pair[1]))
    places = {text: place for place, text in enumerate(settings)}  # evenly spaced, as sweeps often double
    metrics = dict.fromkeys(column.metric for column, *_ in members)
    series: dict[str, list[list[float]]] = {}
    for column, method, own in members:
        # What else sets the method apart, such as a seed, stands in its label.
        in_label = [part for part in method.partition("[")[2].removesuffix("]").split(",") if "=" in part]
        parts = [column.dataset, *[column.metric] * (len(metrics) > 1)]
        parts += [f"{other}={spelled(own.get(other))}" for other in others]
        parts += [part for part in in_label if part.partition("=")[0] not in own]
        point = [places[spelled(own.get(key))], *_with_interval(column.scores[method])]
        series.setdefault(visible(", ".join(parts)), []).append(point)
    lines = [(label, sorted(points)) for label, points in series.items() if len(points) > 1][:MOST_METHODS]
    if lines:
        arguments = {
            "title": visible(name),
            "x_axis": visible(key),
            "y_axis": f"{' or '.join(metrics)}, with 95% interval",
            "series": dict(lines),
            "ticks": [[place, visible(text)] for text, place in places.items()],
        }
        yield Chart(
            f"sweep-{comparison.task}-{name}-{key}", f"The effect of {key} on {name}", "lines", arguments
        )


def charts(comparison: Comparison) -> Iterator[Chart]:
    mains = [sheet.main for sheet in comparison.sheets if sheet.main and sheet.main.values()]
    if len(mains) > 1:
        yield from _heat_map(comparison, mains)
    yield from _critical_difference(comparison)
    yield from _sweeps(comparison)
    for sheet in comparison.sheets:
        if sheet.main and sheet.main.values():
            yield from _sheet_charts(comparison, sheet, sheet.main)
        yield from _curves(sheet)
