"""Whether the options fit a run: every name in them must be one that the run has."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from keybench.errors import InputError, unknown_name
from keybench.metrics.names import split_prefix
from keybench.parameters import configure
from keybench.report.options import Order, ReportOptions, arranged, listed, variants_of
from keybench.report.published import published_systems
from keybench.report.slices import breakdown_names
from keybench.runs.results import Results


def _methods(results: Results) -> list[str]:
    return list(dict.fromkeys(cell.method for cell in results.cells))


def _datasets(results: Results) -> list[str]:
    return [facts.name for facts in results.datasets]


def _metrics(results: Results) -> set[str]:
    return {score.metric for score in results.scores}.union(*(facts.metrics for facts in results.datasets))


def _breakdowns(results: Results) -> set[str]:
    return {name for facts in results.datasets for name in breakdown_names(facts)}


def _nameable(results: Results, options: ReportOptions) -> set[str]:
    """A table of present or absent phrases heads its columns without that prefix."""
    metrics = {name for metric in _metrics(results) for name in (metric, split_prefix(metric)[1])}
    return {
        *_methods(results),
        *_datasets(results),
        *metrics,
        *(published_systems() if options.published else ()),
    }


def _require(option: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if not variants_of(name, known):
            raise InputError(f"report.{option}: {unknown_name(kind, name, known)}")


def _require_distinct(options: ReportOptions, labels: Iterable[str]) -> None:
    """Two rows or columns of one name couldn't be told apart, and a CSV file would keep only one."""
    holders: dict[str, str] = {}
    for label in labels:
        if (other := holders.setdefault(options.name(label), label)) != label:
            raise InputError(
                f"report.names: {other} and {label} would both be called {options.name(label)!r}."
            )


def check_options(options: ReportOptions, results: Results) -> None:
    """`results` may be the outline of a run that hasn't started."""
    methods, metrics = _methods(results), _metrics(results)
    _require("baseline", "method", listed(options.baseline), methods)
    _require("rows", "method", listed(options.rows), methods)
    _require("datasets", "data set", listed(options.datasets), _datasets(results))
    _require("names", "method, data set or metric", options.names, _nameable(results, options))
    for labels in (methods, _datasets(results), sorted(metrics)):
        _require_distinct(options, labels)
    if isinstance(options.published, tuple):
        _require("published", "published system", options.published, published_systems())
    _require("by", "break-down or column", options.breakdowns, _breakdowns(results))
    for metric in options.metrics or ():
        if metric not in metrics:
            raise InputError(
                f"report.metrics: the run has no scores for {metric!r}. "
                f"Choose from: {', '.join(sorted(metrics)) or '(none)'}."
            )
    if options.baseline is None:
        if options.differences:
            raise InputError("report.differences needs report.baseline=NAME.")
    elif not variants_of(options.baseline, arranged(options.rows, methods)):
        raise InputError(f"report.rows leaves out the baseline, {options.baseline!r}. Add it.")


def _within(order: Order | None, known: Collection[str]) -> Any:
    if isinstance(order, Mapping):
        return {group: kept for group, names in order.items() if (kept := _within(names, known))} or None
    return tuple(name for name in order or () if variants_of(name, known)) or None


def saved_options(results: Results) -> ReportOptions:
    """A run's saved options without the names that it lacks, as one job of a sweep may."""
    options = configure(ReportOptions(), results.config.get("report", {}), "report")
    methods, nameable = _methods(results), _nameable(results, options)
    has_baseline = _within(tuple(listed(options.baseline)), methods) is not None
    return replace(
        options,
        baseline=options.baseline if has_baseline else None,
        differences=options.differences and has_baseline,
        metrics=_within(options.metrics, _metrics(results)),
        rows=_within(options.rows, methods),
        datasets=_within(options.datasets, _datasets(results)),
        names={label: name for label, name in options.names.items() if variants_of(label, nameable)},
        by=_within(tuple(options.breakdowns), _breakdowns(results)) or (),
    )
