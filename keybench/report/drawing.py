"""The plots. Methods are named where they are drawn, so there is no legend to look colours up in."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from keybench.metrics import significance
from keybench.report.canvas import (
    BLUE,
    COLOURS,
    FAINT,
    FONT,
    GREY,
    INK,
    ORANGE,
    ROW,
    WIDTH,
    axes,
    spread,
    width_of,
)

Points = list[list[float]]
_MARKERS = "osD^vP"
_LEADER = 15  # the room between the axes and the names beside them


def _name_rows(plot: Axes, names: Sequence[str], x: float = -0.02, align: str = "right") -> None:
    """Plain texts, which cost far less than as many ticks."""
    for row, name in enumerate(names):
        plot.text(x, row, name, transform=plot.get_yaxis_transform(), ha=align, va="center_baseline")
    plot.set(yticks=[], ylim=(len(names) - 0.5, -0.5))


def _name_ends(
    plot: Axes, ends: dict[str, list[float]], colours: dict[str, str], markers: dict[str, str]
) -> None:
    """Write the names down the right side, each joined to its point (x, y) by a thin line."""
    plot.autoscale_view()
    plot.set_autoscale_on(False)
    width, height = (72 * size / plot.figure.dpi for size in plot.bbox.size)
    names = sorted(ends, key=lambda name: -ends[name][1])[::-1]  # among equals, the first is on top
    points = (plot.transData - plot.transAxes).transform([ends[name] for name in names])
    places = spread(points[:, 1].tolist(), (FONT + 1) / height, 0, 1)
    start = 1 + _LEADER / width
    leaders = [[point, (start - 4 / width, place)] for point, place in zip(points, places, strict=True)]
    lines = LineCollection(
        leaders, colors=[colours[name] for name in names], linewidths=0.35, alpha=0.7, zorder=1
    )
    lines.set(transform=plot.transAxes, clip_on=False)
    plot.add_collection(lines, autolim=False)
    for name, place in zip(names, places, strict=True):
        plot.text(start, place, name, transform=plot.transAxes, va="center_baseline")
        if name in markers:
            key: dict[str, Any] = {"marker": markers[name], "color": colours[name], "clip_on": False}
            plot.add_line(Line2D([start - 4 / width], [place], transform=plot.transAxes, **key))


def _named_axes(title: str, names: Sequence[str], bottom: float = 26) -> Axes:
    height = max(120, ROW * len(names))
    plot = axes(105, height, left=36, right=_LEADER + width_of(names) + 4, bottom=bottom, title=title)
    plot.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    return plot


def intervals(
    title: str, axis: str, names: list[str], values: Points, texts: list[str], best: list[bool]
) -> Axes:
    plot = axes(
        110, ROW * max(len(names), 2), left=width_of(names) + 7, right=width_of(texts) + 8, title=title
    )
    rows, (value, low, high) = np.arange(len(names)), np.array(values).T
    colours = [ORANGE if is_best else BLUE for is_best in best]
    plot.hlines(rows, low, high, colors=colours)
    plot.scatter(value, rows, 11, colours, linewidths=0, zorder=3)
    left, right = plot.get_xlim()
    plot.hlines(rows, left, right, colors=FAINT, linewidths=0.4, zorder=0)
    _name_rows(plot, names)
    _name_rows(plot, texts, 1.02, "left")
    plot.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    plot.set(xlabel=axis, xlim=(left, right), axisbelow=True)
    plot.grid(axis="x", color=FAINT, linewidth=0.4)
    plot.spines["left"].set_visible(False)
    return plot


def lines(
    title: str,
    x_axis: str,
    y_axis: str,
    series: dict[str, Points],
    ticks: list[tuple[float, str]] | None = None,
) -> Axes:
    """Points are (x, y), or (x, y, low, high). The first few lines stand out in colour."""
    ticks = (ticks or [])[:: math.ceil(len(ticks or [0]) / 12)]
    widest = width_of(text for _, text in ticks)
    is_crowded = (widest + 3) * len(ticks) > max(105, WIDTH - 55 - width_of(series))
    plot = _named_axes(title, list(series), 20 + widest if is_crowded else 26)
    colours = {}
    for number, (name, points) in enumerate(series.items()):
        x, y, *interval = np.array(points, dtype=float).T
        stands_out = number < len(COLOURS)
        colours[name] = colour = COLOURS[number] if stands_out else GREY
        marker = _MARKERS[number] if stands_out else "."
        plot.plot(
            x,
            y,
            color=colour,
            marker=marker if len(x) < 20 else "",
            lw=1 if stands_out else 0.6,
            zorder=2 + stands_out,
        )
        if interval and stands_out:
            plot.fill_between(x, interval[0], interval[1], color=colour, alpha=0.13, linewidth=0)
    if ticks:
        plot.set_xticks([x for x, _ in ticks], [text for _, text in ticks], rotation=90 if is_crowded else 0)
    else:
        plot.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    plot.set(xlabel=x_axis, ylabel=y_axis)
    _name_ends(
        plot,
        {name: points[-1][:2] for name, points in series.items()},
        colours,
        dict(zip(series, _MARKERS, strict=False)) if len(series) > len(_MARKERS) else {},
    )
    return plot


def slices(
    title: str, x_axis: str, y_axis: str, ticks: list[str], series: dict[str, Points], is_ordered: bool
) -> Axes:
    """Each series has (value, low, high) for each tick. They stand side by side, so no interval hides another."""
    widest = width_of(ticks)
    is_crowded = (widest + 3) * len(ticks) > max(105, WIDTH - 55 - width_of(series))
    plot = _named_axes(title, list(series), 24 + 0.71 * widest if is_crowded else 26)
    colours, markers = (dict(zip(series, each, strict=False)) for each in (COLOURS, _MARKERS))
    ends = {}
    for number, (name, points) in enumerate(series.items()):
        x = np.arange(len(ticks)) + 0.6 * ((number + 0.5) / len(series) - 0.5)
        value, low, high = np.array(points, dtype=float).T
        plot.vlines(x, low, high, colours[name], linewidths=0.7)
        plot.plot(x, value, color=colours[name], marker=markers[name], lw=0.5 if is_ordered else 0)
        ends[name] = [x[-1], value[-1]]
    slant: dict[str, Any] = {"rotation": 45, "rotation_mode": "anchor", "ha": "right"} if is_crowded else {}
    plot.set_xticks(range(len(ticks)), ticks, **slant)
    plot.set(xlabel=x_axis, ylabel=y_axis, xlim=(-0.5, len(ticks) - 0.5))
    _name_ends(plot, ends, colours, markers)
    return plot


def tradeoff(title: str, x_axis: str, y_axis: str, points: dict[str, list[float]], sign: int) -> Axes:
    """Points are (expense, score). `sign` is -1 where a lower score is better."""
    plot = _named_axes(title, list(points))
    front: dict[str, list[float]] = {}
    for name in sorted(points, key=lambda name: (points[name][0], -sign * points[name][1])):
        if all(sign * (points[name][1] - score) > 0 for _, score in front.values()):
            front[name] = points[name]
    plot.set_xscale("log")
    plot.plot(*np.array(list(points.values())).T, "o", color=BLUE, zorder=2)
    plot.plot(
        *np.array(list(front.values())).T,
        "D-",
        color=ORANGE,
        drawstyle="steps-post",
        lw=0.7,
        ms=3.3,
        zorder=3,
    )
    amounts = [amount for amount, _ in points.values()]
    low, high = min(amounts) / 1.6, max(amounts) * 1.6
    plot.xaxis.set_major_locator(
        LogLocator(subs=(1,) if high / low > 100 else (1, 3) if high / low > 10 else (1, 2, 5), numticks=6)
    )
    plot.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    plot.xaxis.set_minor_locator(NullLocator())
    plot.set(xlabel=x_axis, ylabel=y_axis, xlim=(low, high))
    _name_ends(plot, points, {name: ORANGE if name in front else GREY for name in points}, {})
    return plot


def heat_map(
    title: str, names: list[str], columns: list[str], shares: Points, texts: list[list[str]]
) -> Axes:
    """A cell's colour is its share of the best score on its data set, since data sets differ in difficulty."""
    left, cell = width_of(names) + 7, width_of(text for row in texts for text in row) * 0.86 + 4
    longest = width_of(columns)
    is_slanted = longest + 3 > max(cell, (WIDTH - left - 4) / len(columns))
    top, right = (24 + 0.71 * longest, max(4, 0.71 * longest - cell / 2 + 4)) if is_slanted else (27, 4)
    height = (ROW + 1) * len(names)
    plot = axes(cell * len(columns), height, left=left, right=right, top=top, bottom=16, title=title)
    values = np.ma.masked_invalid(np.minimum(shares, 1.1))  # an oracle's is more
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(names) + 1) - 0.5
    plot.pcolormesh(
        *edges, values, cmap=colormaps["Blues"], vmin=0.25, vmax=1.6, edgecolors="white", linewidth=0.4
    )
    for row, column in np.ndindex(values.shape):
        plot.text(column, row, texts[row][column] or "–", ha="center", va="center_baseline", size=FONT - 1)
    for column, name in enumerate(columns):
        slant = {"rotation": 45, "rotation_mode": "anchor"} if is_slanted else {"ha": "center"}
        plot.text(column, -0.8, name, **slant)
    _name_rows(plot, names, -2 / max(cell * len(columns), WIDTH - left - right))
    plot.figure.text(
        0.5, 5 / (height + top + 16), "Darker is nearer to the data set's best score", ha="center"
    )
    plot.set_axis_off()
    return plot


def alike_groups(ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of ascending ranks that span less than `difference`."""
    groups: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = max(place for place, other in enumerate(ranks) if other - rank < difference)
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def critical_difference(ranks: dict[str, float], datasets: int, alpha: float, p: float) -> Axes:
    """Demšar's (2006) diagram, turned upright so that many methods fit a column."""
    difference = significance.critical_difference(len(ranks), datasets, alpha)
    names, values = list(ranks), list(ranks.values())
    groups = (
        alike_groups(values, difference) if p <= alpha else [(0, len(names) - 1)]
    )  # Friedman's test comes first
    bars = 4 * len(groups) + 24
    title = f"Friedman p = {p:.2g}; critical difference {difference:.1f}"
    left = width_of(names) + 7
    plot = axes(95, ROW * len(names), left=left, right=bars, title=title)
    width, rows = max(95, WIDTH - left - bars), np.arange(len(names))
    plot.axvspan(values[0], values[0] + difference, color=BLUE, alpha=0.1, linewidth=0)
    plot.hlines(rows, 0.5, len(names) + 0.5, colors=FAINT, linewidths=0.4)
    plot.plot(values, rows, "o", color=BLUE)
    _name_rows(plot, names)
    _name_rows(plot, [f"{value:.1f}" for value in values], 1 + 18 / width, "right")
    places = 1 + (23 + 4 * np.arange(len(groups))) / width
    starts, ends = [first - 0.3 for first, _ in groups], [last + 0.3 for _, last in groups]
    plot.vlines(
        places, starts, ends, INK, linewidths=1.5, transform=plot.get_yaxis_transform(), clip_on=False
    )
    plot.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    plot.set(xlabel=f"Average rank on {datasets} data sets", xlim=(0.5, len(names) + 0.5))
    plot.spines["left"].set_visible(False)
    return plot
