"""How well metrics agree with people, as tables, plots and CSV files."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from keybench.engine.correlating import MEAN, Agreement, Key
from keybench.files import write_atomic
from keybench.metrics.correlation import Estimate
from keybench.report.cache import uncached
from keybench.report.charts import Chart
from keybench.report.controls import visible
from keybench.report.latex import latex_tables
from keybench.report.markdown import markdown_blocks
from keybench.report.options import ReportOptions
from keybench.report.outline import Block, Line
from keybench.report.pair_tests import NEAR_BEST
from keybench.report.plots import plot_of, write_plots
from keybench.report.tables import Caption, Entry, Heading, Legend, Row, Table
from keybench.runs.scores import csv_text

Records = list[list[Any]]  # the first is the header

_ALPHA = 0.05
_COEFFICIENTS = {"pearson": "Pearson's r", "spearman": "Spearman's rho", "kendall": "Kendall's tau-b"}
_LEVELS = {
    "document": "within each document, then the mean",
    "system": "between the systems' means",
    "pooled": "over all predictions",
}


def correlation_records(agreement: Agreement) -> Records:
    name, estimates = agreement.ratings.dataset.name, agreement.estimates
    return [
        ["dataset", "metric", *Key._fields, "value", "ci_low", "ci_high"],
        *(
            [name, metric, *key, estimates[key][metric].value, *estimates[key][metric].interval()]
            for metric in agreement.metrics
            for key in estimates
            if key.aspect != MEAN
        ),
    ]


def difference_records(agreement: Agreement) -> Records:
    name = agreement.ratings.dataset.name
    return [
        ["dataset", "metric", "other", *Key._fields, "difference", "ci_low", "ci_high", "p", "p_holm"],
        *(
            [name, metric, other, *key, estimate.value, *estimate.interval(), p, p_holm]
            for key in agreement.estimates
            for metric, other, estimate, p, p_holm in agreement.differences(key)
        ),
    ]


def value_records(agreement: Agreement) -> Records:
    """A table of ratings in its own right, in which each metric is a column."""
    ratings = agreement.ratings
    grids = {**ratings.aspects, **{name: metric.values for name, metric in agreement.metrics.items()}}
    values = np.stack(list(grids.values()), axis=-1).tolist()
    return [
        ["id", *["system"] * ratings.has_systems, *grids],
        *(
            [document.id, *[ratings.systems[system]] * ratings.has_systems, *values[at][system]]
            for at, document in enumerate(ratings.dataset.documents)
            for system in ratings.predictions[at]
        ),
    ]


def _shown_keys(agreement: Agreement) -> list[Key]:
    shown = agreement.settings.level, agreement.settings.coefficient
    return [key for key in agreement.estimates if (key.level, key.coefficient) == shown]


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:z.3f}"


def _interval(estimate: Estimate) -> str:
    low, high = map(_number, estimate.interval())
    return f"[{low}, {high}]" if low else ""


def _column(agreement: Agreement, key: Key) -> dict[str, Entry]:
    oriented = {name: estimate.value for name, estimate in agreement.oriented(key).items()}
    best = [name for name, value in oriented.items() if value == max(oriented.values()) and len(oriented) > 1]
    near_best = {
        name
        for each in agreement.differences(key)
        if each.p_holm > _ALPHA and best[0] in (each.metric, each.other)
        for name in {each.metric, each.other} - {*best}
    }
    return {
        name: Entry(
            _number(each.value), NEAR_BEST if name in near_best else "", name in best, _interval(each)
        )
        for name, each in agreement.estimates[key].items()
    }


def _measure(key: Key) -> str:
    return f"{_COEFFICIENTS[key.coefficient]} {_LEVELS[key.level]}"


def _legend(agreement: Agreement, key: Key, entries: list[Entry]) -> Legend:
    drawn = "systems and documents" if key.level == "system" else "documents"
    sentences = [f"The 95% intervals are from {agreement.settings.resamples:,} resamples of the {drawn}."]
    if key.level == "document":
        sentences.append("A document in which the metric or the rating is constant is skipped.")
    if any(entry.is_best for entry in entries):
        sentences.append("The closest agreement is in bold.")
    if lower := [name for name, metric in agreement.metrics.items() if metric.direction == "lower"]:
        sentences.append(f"Lower is better for {', '.join(lower)}, so there a negative value is agreement.")
    if any(metric.direction == "neither" for metric in agreement.metrics.values()):
        sentences.append("A metric without a better direction is ranked by the size of its correlation.")
    if not all(entry.text for entry in entries):
        sentences.append("There is no correlation where the metric or the rating never varies.")
    marks = {NEAR_BEST: "not significantly below the best"} if any(entry.mark for entry in entries) else {}
    test = f"paired bootstrap test with Holm's correction, at {_ALPHA}"
    return Legend(sentences, marks, test, agreement.notes)


def _table(agreement: Agreement) -> Table:
    """A row for each metric and a column for each aspect."""
    ratings, keys = agreement.ratings, _shown_keys(agreement)
    columns = [_column(agreement, key) for key in keys]
    name, rated = ratings.dataset.name, sum(map(len, ratings.predictions))
    subject = (
        f"Agreement with people on {name} ({len(ratings.predictions):,} documents, {rated:,} predictions): "
        f"{_measure(keys[0])}."
    )
    legend = _legend(agreement, keys[0], [entry for column in columns for entry in column.values()])
    label = "-".join(["tab:agreement", *re.findall("[a-z0-9]+", name.lower())])
    return Table(
        "metric",
        [Heading("mean" if key.aspect == MEAN else key.aspect) for key in keys],
        [Row(metric, [column[metric] for column in columns]) for metric in agreement.metrics],
        Caption(label, subject, legend),
    )


def _signatures(agreement: Agreement) -> list[tuple[str, str]]:
    """Each distinct signature, after the metrics that have it."""
    metrics: dict[str, list[str]] = {}
    for name, metric in agreement.metrics.items():
        metrics.setdefault(metric.signature, []).append(name)
    return [(", ".join(names), signature) for signature, names in metrics.items() if signature]


def _narrow(whole: Table) -> Table:
    """With the last column's interval alone, as a column of its own."""

    def entries(row: Row) -> list[Entry]:
        return [*(each._replace(interval="") for each in row.entries), Entry(row.entries[-1].interval)]

    rows = [row._replace(entries=entries(row)) for row in whole.rows]
    return replace(whole, headings=[*whole.headings, Heading("95% CI")], rows=rows)


def blocks(agreement: Agreement, is_narrow: bool = False) -> list[Block]:
    whole = _table(agreement)
    assert whole.caption is not None
    return [
        Line("title", agreement.ratings.dataset.name),
        _narrow(whole) if is_narrow else whole,
        Line("text", " ".join([whole.caption.subject, *whole.caption.legend.lines()])),
        *(Line("signature", f"{names}:", signature) for names, signature in _signatures(agreement)),
    ]


def latex(agreement: Agreement) -> str:
    signatures = [(f"Signature for {names}", each) for names, each in _signatures(agreement)]
    return latex_tables([replace(_narrow(_table(agreement)), signatures=signatures)], ReportOptions())


def _charts(agreement: Agreement) -> Iterator[Chart]:
    for key in _shown_keys(agreement):
        oriented, entries = agreement.oriented(key), _column(agreement, key)
        names = sorted(oriented, key=lambda name: -oriented[name].value)
        estimates = [agreement.estimates[key][name] for name in names]
        arguments = {
            "title": visible(f"{agreement.ratings.dataset.name}: {key.aspect}"),
            "axis": f"{_COEFFICIENTS[key.coefficient]}, {key.level} level",
            "names": list(map(visible, names)),
            "values": [
                [each.value, *np.nan_to_num(each.interval(), nan=each.value).tolist()] for each in estimates
            ],
            "texts": [entries[name].text for name in names],
            "best": [entries[name].is_best for name in names],
        }
        if names:
            yield Chart(
                "mean-of-aspects" if key.aspect == MEAN else key.aspect, _measure(key), "intervals", arguments
            )


def write_correlations(agreement: Agreement, folder: Path) -> None:
    cited = [agreement.ratings.dataset.bibtex, *(metric.bibtex for metric in agreement.metrics.values())]
    entries = dict.fromkeys(entry.strip() for text in cited for entry in text.split("\n\n") if entry.strip())
    files = {
        "correlations.csv": csv_text(correlation_records(agreement)),
        "differences.csv": csv_text(difference_records(agreement)),
        "values.csv": csv_text(value_records(agreement)),
        "correlations.md": markdown_blocks(blocks(agreement)),
        "table.tex": latex(agreement),
        "references.bib": "\n\n".join(entries) + "\n",
    }
    for name, content in files.items():
        write_atomic(folder / name, content)
    charts = _charts(agreement) if agreement.settings.plots else ()
    write_plots([plot_of(chart, uncached) for chart in charts], folder / "plots")
