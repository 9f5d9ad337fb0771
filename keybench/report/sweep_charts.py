"""The plots of a parameter's effect."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

from keybench.report.charts import MOST_METHODS, Chart, with_interval
from keybench.report.comparison import Comparison
from keybench.report.controls import visible
from keybench.report.sheets import Column
from keybench.report.wording import directed_name
from keybench.runs.merge import flatten, spelled


def sweep_charts(comparison: Comparison) -> Iterator[Chart]:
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
    metrics = dict.fromkeys(directed_name(column, comparison.options) for column, *_ in members)
    series: dict[str, list[list[float]]] = {}
    for column, method, own in members:
        # What else sets the method apart, such as a seed, stands in its label.
        in_label = [part for part in method.partition("[")[2].removesuffix("]").split(",") if "=" in part]
        parts = [column.dataset, *[column.metric] * (len(metrics) > 1)]
        parts += [f"{other}={spelled(own.get(other))}" for other in others]
        parts += [part for part in in_label if part.partition("=")[0] not in own]
        point = [places[spelled(own.get(key))], *with_interval(column, method)]
        series.setdefault(visible(", ".join(parts)), []).append(point)
    lines = [(label, sorted(points)) for label, points in series.items() if len(points) > 1][:MOST_METHODS]
    if lines:
        arguments = {
            "title": visible(name),
            "x_axis": visible(key),
            "y_axis": visible(f"{' or '.join(metrics)}, with 95% interval"),
            "series": dict(lines),
            "ticks": [[place, visible(text)] for text, place in places.items()],
        }
        yield Chart(
            f"sweep-{comparison.task}-{name}-{key}", f"The effect of {key} on {name}", "lines", arguments
        )
