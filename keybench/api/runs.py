"""Comparisons: from settings to a run folder with its report."""

import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.config.settings import settings_from
from keybench.data.catalog.named_sets import dataset_names
from keybench.data.model import Document
from keybench.data.read.user import is_columns
from keybench.engine.comparisons import Held, Plan, make_plan
from keybench.engine.runner import MAY_DIFFER, outline, run_plan
from keybench.errors import InputError
from keybench.methods.base import Method
from keybench.methods.registry import bundles, name_of
from keybench.parameters import configure
from keybench.report.options import ReportOptions
from keybench.runs import folder as run_folder
from keybench.runs.counts import per_document_table
from keybench.runs.merge import merge
from keybench.runs.results import Results
from keybench.runs.scores import Score

if TYPE_CHECKING:
    from pandas import DataFrame


class Run:
    """A finished comparison."""

    def __init__(self, results: Results, folder: Path, keep_alive: object = None) -> None:
        self.results, self.folder, self._keep_alive = results, folder, keep_alive

    @cached_property
    def scores(self) -> "DataFrame":
        """Columns: dataset, method, metric, value, ci_low, ci_high, n, signature."""
        from pandas import DataFrame

        return DataFrame(self.results.scores, columns=list(Score._fields))

    @cached_property
    def per_document(self) -> "DataFrame":
        """Columns: dataset, method, id, metric, value."""
        return per_document_table(self.results.counts).to_pandas()

    @property
    def failures(self) -> dict[tuple[str, str], str]:
        """The error of each data set and method that failed."""
        return {(cell.dataset, cell.method): str(cell.failure) for cell in self.results.failures}

    def options(self, **changes: Any) -> ReportOptions:
        return report_options(self.results, changes)

    def to_latex(self, **options: Any) -> str:
        from keybench.report.latex import latex

        return latex(self.results, self.options(**options))

    def to_markdown(self, **options: Any) -> str:
        from keybench.report.markdown import markdown

        return markdown(self.results, self.options(**options))

    def write_report(self, folder: str | PathLike[str] | None = None, **options: Any) -> None:
        """Write the tables, plots and HTML page, by default into the run's own folder."""
        from keybench.report.write import write_report

        write_report(self.results, Path(folder or self.folder), self.options(**options))

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return self.to_markdown()


def load_run(folder: str | PathLike[str]) -> Run:
    return Run(run_folder.load(Path(folder)), Path(folder))


def report_options(results: Results, changes: Mapping[str, Any]) -> ReportOptions:
    """The run's own options, fitted to what it holds (a sweep's job may lack a name), with `changes`."""
    saved = configure(ReportOptions(), results.config.get("report", {}), "report")
    labels, metrics = _names(results)
    kept = tuple(metric for metric in saved.metrics or () if metric in metrics)
    fitted = replace(saved, baseline=_baseline(saved.baseline, labels), metrics=kept or None)
    return configure(fitted, changes, "report")


def _names(results: Results) -> tuple[list[str], set[str]]:
    labels = list(dict.fromkeys(cell.method for cell in results.cells))
    return labels, {metric for facts in results.datasets for metric in facts.metrics}


def _baseline(name: str | None, labels: Sequence[str]) -> str | None:
    """A label that a sweep has split, as into singlerank[window=2] and others, stands for the first of them."""
    if name in labels:
        return name
    return next((label for label in labels if label.startswith(f"{name}[")), None) if name else None


def _check_report(values: Mapping[str, Any], labels: Sequence[str], metrics: Collection[str]) -> None:
    options = configure(ReportOptions(), values, "report")
    replace(options, baseline=_baseline(options.baseline, labels) or options.baseline).check(labels, metrics)


def plan_run(values: Mapping[str, Any], held: Held = Held({}, {})) -> Plan:  # noqa: B008
    settings = settings_from(values)
    configure(ReportOptions(), settings.report, "report")  # before any data is read
    plan = make_plan(settings, held)
    labels = [
        label
        for each in plan.comparisons
        for label in (*(system.label for system in each.outside), *(one.label for one in each.contenders))
    ]
    metrics = {metric for each in plan.comparisons for metric in each.evaluator.metrics}
    _check_report(settings.report, list(dict.fromkeys(labels)), metrics)
    return plan


def run_into(plan: Plan, folder: Path) -> Run:
    return Run(run_plan(plan, folder), folder)


def sweep(jobs: Sequence[Mapping[str, Any]], out: Callable[[], Path]) -> Run:
    """One run for each job, in numbered sub-folders of `out()`, joined as one."""
    # Whatever can be refused is, before any job has run. Plans hold their data, so they are not kept.
    settings = list(map(settings_from, jobs))
    outlines = [outline(make_plan(each)) for each in settings]
    names = _names(merge(outlines))
    for each in settings:
        _check_report(each.report, *names)
    folder = out()
    folders = [folder / str(number) for number in range(len(jobs))]
    run_folder.require_free(folder, {"sweep": len(jobs)}, ())
    for job, own in zip(outlines, folders, strict=True):
        run_folder.require_free(own, job.config, MAY_DIFFER)
    run_folder.claim(folder, {"sweep": len(jobs)}, ())
    results = merge([run_plan(make_plan(each), own) for each, own in zip(settings, folders, strict=True)])
    run_folder.save(results, folder)
    return Run(results, folder)


def compare(
    methods: Iterable[Any] | Mapping[str, Any] | None = None,
    datasets: Any = None,
    *,
    predictions: Mapping[str, Iterable[Any]] | None = None,
    train: Any = None,
    background: Any = None,
    out: str | PathLike[str] | None = None,
    **settings: Any,
) -> Run:
    """Score methods on data sets.

    A method is a name, a bundle's name, a method object, or a function of the text. A mapping gives each a label,
    and there a method may also be `{"method": name, parameter: value}`. A data set is a name, a path, a DataFrame, an
    iterable of dicts or a dict of columns; a mapping labels those too. `predictions` are outside systems' outputs,
    in order or by id.
    Other keywords are the command line's settings: `metrics=["F1@5"]`, `protocol="padded"`, `language="de"`.
    With `out`, the run folder and its report are kept there.
    """
    if not isinstance(predictions, Mapping | None):
        raise InputError('predictions names each system, as in predictions={"mine": outputs}.')
    named, own = _datasets(datasets)
    values = {"methods": _methods(methods), "datasets": named, **settings}
    sources = {"train": train, "background": background}
    values |= {key: str(given) for key, given in sources.items() if isinstance(given, str | PathLike)}
    held = {key: given for key, given in sources.items() if key not in values}
    plan = plan_run(values, Held(own, predictions or {}, **held))
    if out is not None:
        run = run_into(plan, Path(out))
        run.write_report()
        return run
    temporary = tempfile.TemporaryDirectory(prefix="keybench-")
    return Run(run_plan(plan, Path(temporary.name)), Path(temporary.name), temporary)


def _labelled(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Later holders of a label get a number, unless they are the same."""
    labelled: dict[str, Any] = {}
    for label, value in pairs:
        unique, number = label, 1
        while unique in labelled and not (
            isinstance(value, str) and isinstance(labelled[unique], str) and labelled[unique] == value
        ):
            number += 1
            unique = f"{label} {number}"
        labelled[unique] = value
    return labelled


def _methods(methods: Iterable[Any] | Mapping[str, Any] | None) -> dict[str, Mapping[str, Any]]:
    if not isinstance(methods, Mapping):
        listed = [methods] if isinstance(methods, str | Method) or callable(methods) else list(methods or ())
        expanded = [
            each
            for method in listed
            for each in (bundles().get(method, [method]) if isinstance(method, str) else [method])
        ]
        methods = _labelled((_method_label(method), method) for method in expanded)
    return {str(label): _method_entry(str(label), method) for label, method in methods.items()}


def _method_label(method: str | Method | Mapping[str, Any] | Callable[..., Any]) -> str:
    if isinstance(method, Mapping):
        return str(method.get("method"))
    if isinstance(method, Method):
        return name_of(method) or type(method).__name__
    return method if isinstance(method, str) else getattr(method, "__name__", type(method).__name__)


def _method_entry(label: str, method: Any) -> Mapping[str, Any]:
    if isinstance(method, str | Mapping):
        return {"method": method} if isinstance(method, str) else {"method": label, **method}
    if isinstance(method, type) and issubclass(method, Method):
        method = method()
    if not (isinstance(method, Method) or callable(method)):
        raise InputError(
            f"{method!r:.60} is not a method. Give a name, a method object, or a function of the text."
        )
    return {"object": method}


def _is_table(value: Any) -> bool:
    """Whether it is {column: cells}. {"abstracts": records} has that shape too, but labels a data set."""
    return is_columns(value) and not all(
        isinstance(cell, Mapping | Document) for cells in value.values() for cell in cells
    )


def _datasets(datasets: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that have a name, as entries of the configuration, and the caller's own."""
    if datasets is None:
        return {}, {}
    if not isinstance(datasets, Mapping) or _is_table(datasets):
        is_one = not isinstance(datasets, list | tuple) or all(
            isinstance(each, Mapping) and not _is_table(each) for each in datasets
        )
        listed = [datasets] if is_one else datasets
        datasets = _labelled(
            (Path(each).stem if isinstance(each, str | PathLike) else "data", each) for each in listed
        )
    named, own = {}, {}
    for label, given in datasets.items():
        if isinstance(given, Mapping) and not _is_table(given):
            named[label] = {"dataset": label, **given}
        elif isinstance(given, str) and (
            given in dataset_names() or (given.isidentifier() and not Path(given).exists())
        ):
            named[label] = {"dataset": given}
        else:
            own[label] = Path(given) if isinstance(given, PathLike) else given
    return named, own
